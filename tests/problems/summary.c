// What a campaign says of the sizes that it reached.
#include "tests/support/shell.h"

SCRATCH_SUITE(summary);

#define FUZZ "padcheck fuzz --cases=60 --space='conv1d dtype=f16,f32 window=2..4 batch=3' "

Test(summary, gives_the_range_of_each_parameter_however_the_cases_were_shared) {
  const char *text = shell(0, FUZZ "--jobs=1").out;
  CHECK_CONTAINS(text, "reached    conv1d direction=forward dtype=f16,f32 ");
  CHECK_CONTAINS(text, " window=2..4");
  CHECK_CONTAINS(text, " batch=3");
  json_t *whole = shell_json(0, FUZZ "--json");
  shell(0, FUZZ "--shard=1/2 --out=o && " FUZZ "--shard=2/2 --out=o");
  CHECK(json_equal(json_object_get(shell_json(0, "padcheck report o --json"), "ranges"),
                   json_object_get(whole, "ranges")));
}

Test(summary, a_bad_space_is_an_error) {
  CHECK_CONTAINS(shell(2, "padcheck fuzz --space='conv2d windows=3'").err,
                 "--space: conv2d has no parameter 'windows'");
  CHECK_CONTAINS(shell(2, "padcheck fuzz --space=max_pool2d").err, "sim has no kernel");
}

Test(summary, conv_prints_a_problem) {
  CHECK_CONTAINS(shell(0, "padcheck conv conv1d size=5 relu=true batch=9 --batch=2").out,
                 "@main(%image: tensor<2x1x5xf32>");
}
