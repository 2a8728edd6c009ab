// A finding's issue.md
#include "tests/campaign/support.h"

SCRATCH_SUITE(issue);

Test(issue, a_command_with_backticks_stays_in_its_block_and_runs_alone) {
  shell(1, "padcheck fuzz --ops=pad --cases=1 --shrink=30 --out=out "
           "--opt=$'sed s/-77/-78/ \"$(: \\'\\n```\\n\\'; echo -)\"'");
  const char *text = shell(0, "cat out/seed-*/issue.md").out;
  CHECK_CONTAINS(text, "# pad: wrong value\n");
  CHECK_CONTAINS(text, "````sh\n(sed s/-77/-78/");
  CHECK_CONTAINS(text, "\ninput0 = ");
  CHECK_CONTAINS(text, "should be -77");
  shell(0, "cp out/seed-*/case.mlir .");
  shell(0,
        "sed -n '/^````sh/,/^````$/{p;/^````$/q}' out/seed-*/issue.md | sed '1d;$d' > command && "
        "sh command | cmp - out/seed-*/after.mlir");
}
