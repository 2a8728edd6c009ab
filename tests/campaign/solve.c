// Plugins that take whole problems.
#include "check/problem/program.h"
#include "tests/campaign/support.h"

SCRATCH_SUITE(solve);

#define LAYER "batch=2 in_channels=5 out_channels=3 size=6x7 window=3x2 padding=1 layout=NHWC"

static void write_problem(const char *text) {
  pc_problem problem;
  CHECK_OK(pc_problem_parse(text, &problem, &diag));
  FILE *file = fopen("case.mlir", "w");
  pc_write_problem(&problem, "main", file);
  CHECK_EQUAL(fclose(file), 0);
}

static output diff(int code, const char *moods, const char *options) {
  return shell(code, text_of("MOOD=%s padcheck diff case.mlir --backend='" LIBRARY_FOLDER
                             "/solving.so' %s",
                             moods, options));
}

Test(solve, a_problem_goes_to_it_whole) {
  write_problem("conv2d dtype=bf16 bias=true relu=true " LAYER);
  diff(0, "", "");
  shell(0, "padcheck run case.mlir --output=@reference.npy --input=2x6x7x5xbf16=1 "
           "--input=3x3x2x5xbf16=2 --input=3xbf16=-25");
  CHECK_CONTAINS(shell(0, "padcheck run case.mlir --output=@plugin.npy --input=2x6x7x5xbf16=1 "
                          "--input=3x3x2x5xbf16=2 --input=3xbf16=-25 --backend='" LIBRARY_FOLDER
                          "/conv_bf16.so' && cmp reference.npy plugin.npy")
                     .err,
                 "1 ops ran on");
  CHECK_CONTAINS(diff(1, "past_bias", "").out, "a stray access at byte 6 of the bias");
}

Test(solve, it_gets_only_its_space) {
  write_problem("conv2d dtype=f16 " LAYER);
  CHECK_CONTAINS(diff(2, "", "").err, "dtype");
  CHECK_CONTAINS(diff(2, "spaceless", "").err, "needs a `space`");
}

Test(solve, placed_views_have_gaps_but_keep_their_layout) {
  write_problem("conv2d dtype=bf16 " LAYER);
  diff(0, "dense", "");
  CHECK_CONTAINS(shell(0, "for p in $(seq 20); do MOOD=dense padcheck diff case.mlir "
                          "--placement=$p --backend='" LIBRARY_FOLDER "/solving.so'; done; true")
                     .out,
                 "differ");
  for (int placement = 1; placement <= 20; placement++)
    diff(0, "nhwc", text_of("--placement=%d", placement));
}

Test(solve, the_old_output_must_not_matter) {
  write_problem("conv2d dtype=bf16 " LAYER);
  diff(1, "adds", "");
  CHECK_CONTAINS(diff(1, "beta", "").out, "in the second of two runs");
  // Which run gets the NaNs depends on the size.
  write_problem("conv2d dtype=bf16 size=2x1 window=1");
  CHECK(!strstr(diff(1, "beta", "").out, "in the second of two runs"));
}

Test(solve, the_example_passes_and_a_finding_has_its_problem) {
  shell(0, "padcheck fuzz --backend='" LIBRARY_FOLDER "/conv_bf16.so' --cases=60 --elements=200");
  json_t *finding = first_finding("MOOD=adds padcheck fuzz --backend='" LIBRARY_FOLDER
                                  "/solving.so' --elements=20 --max-failures=1 --json");
  shell(0, text_of("grep -q in_channels %s/problem.json", json_text_field(finding, "folder")));
}

Test(solve, a_plan_that_is_kept_for_another_dilation_shows_within_one_case) {
  write_problem("conv2d dtype=bf16 " LAYER);
  diff(0, "planned", "");
  write_problem("conv2d dtype=bf16 size=5 window=2 dilation=2");
  diff(0, "", "");
  diff(1, "planned", "");
}

Test(solve, a_crash_on_the_neighbour_names_it) {
  write_problem("conv2d dtype=bf16 size=5 window=2 dilation=2");
  CHECK_CONTAINS(diff(1, "undilated", "").out,
                 "in a call before this one, on conv2d dtype=bf16 batch=1 in_channels=1 "
                 "out_channels=1 size=5x5 window=2x2\n");
}
