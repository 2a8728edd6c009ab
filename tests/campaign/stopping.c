// --time and Ctrl-C end with a summary, whatever the subject is doing.
#include "tests/campaign/support.h"

SCRATCH_SUITE(stopping);

#define STUCK "'touch hanging; sleep 1000 #'"
#define FUZZ "padcheck fuzz --ops=pad --elements=100 --jobs=1 --timeout=1000 "

typedef struct stuck_subject {
  const char *moods, *option;
  int code;
  const char *summary;
} stuck_subject;

// The plugin of the last row hangs on a small draft of a failure.
static const stuck_subject subjects[] = {
    {"hang", "--backend=" MOODY, 2, " was cut off"},
    {"", "--exec=" STUCK, 2, "; case 0 was cut off"},
    {"", "--opt=" STUCK, 2, "; the batch from case 0 was cut off"},
    {"", "--compile=" STUCK, 2, "; case 0 was cut off"},
    {"zero,stall", "--backend=" MOODY, 1, "shrinking it was cut off"}};

static void check_summary(const stuck_subject *subject, int index, const char *reason) {
  const char *text = shell(0, text_of("cat %d/out", index)).out;
  CHECK_CONTAINS(text, text_of("not whole  %s", reason));
  CHECK_CONTAINS(text, subject->summary);
  CHECK_CONTAINS(text, text_of("exit %d\n", subject->code));
}

// They wait side by side, each in a folder of its own.
Test(stopping, the_time_cuts_off_a_hang_and_that_is_no_pass) {
  const char *script = "";
  for (int i = 0; i < PC_COUNT_OF(subjects); i++)
    script =
        text_of("%s (mkdir %d; cd %d; MOOD=%s " FUZZ "%s --time=1 > out; echo exit $? >> out) &",
                script, i, i, subjects[i].moods, subjects[i].option);
  shell(0, text_of("%s wait", script));
  for (int i = 0; i < PC_COUNT_OF(subjects); i++)
    check_summary(&subjects[i], i, "the time was up");
}

static const char *interrupted(const char *command) {
  return text_of("(%s > out & while [ ! -e hanging ] && kill -0 $!; do sleep 0.01; done; "
                 "kill -TERM $!; wait $!; echo exit $? >> out)",
                 command);
}

Test(stopping, a_signal_cuts_off_a_hang) {
  for (int i = 0; i < PC_COUNT_OF(subjects); i++) {
    const char *command = text_of("MOOD=%s " FUZZ "%s", subjects[i].moods, subjects[i].option);
    shell(0, text_of("mkdir %d && cd %d && %s", i, i, interrupted(command)));
    check_summary(&subjects[i], i, "interrupted");
  }
}

Test(stopping, a_signal_cuts_off_the_replay_of_a_known_finding) {
  shell(1, fuzz_moody("abort", "--cases=5 --out=known"));
  shell(0, interrupted("MOOD=hang " FUZZ "--backend=" MOODY " --known=known"));
  CHECK_CONTAINS(shell(0, "cat out").out,
                 "not whole  interrupted before the run was complete\nexit 2");
}
