// Which failures count as one sort, for shrinking and for grouping.
#include "fuzz/shrink/shrink.h"
#include "tests/support/check.h"

SUITE(signatures);

static const char *signature_of(pc_failure failure, const char *message) {
  pc_trial trial = {.verdict.failure = failure};
  pc_diag_set(&trial.verdict.detail, "%s", message);
  return text_of("%s", pc_failure_signature(PC_SUBJECT_OPT, &trial).text);
}

Test(signatures, have_every_plain_word_of_the_first_line) {
  CHECK_TEXT(signature_of(PC_CRASH, "the command died of SIGABRT: rank 3 of tensor<2xf32> is bad"),
             "crash the command died of SIGABRT rank of is bad");
  CHECK_TEXT(signature_of(PC_CRASH, "the command died of SIGSEGV"),
             "crash the command died of SIGSEGV");
  CHECK_TEXT(signature_of(PC_INVALID_OUTPUT, "<output>:3:8: a mask is too short\n  its line"),
             "invalid output a mask is too short");
}
