// Fuzzing a subject on generated cases.
#ifndef PADCHECK_FUZZ_H
#define PADCHECK_FUZZ_H

#include "padcheck/check.h"

PC_BEGIN_API

typedef struct pc_fuzz_report {
  int64_t cases, elements; // Judged, the failing one included; and compared.
  int64_t declined;        // Cases in place of which the backend took no other either.
  // Of a failure: the shrunk program, what is wrong, and the likely cause. Else null. The caller
  // frees it with free().
  char *text;
} pc_fuzz_report;

// Runs the first `cases` cases that `padcheck fuzz --seed=SEED` would give this backend, on the
// calling thread and without isolation. It stops at the first that fails, shrinks it, and answers
// PC_WRONG. If the backend declined most cases, that is PC_UNSUPPORTED. If it has stopped working,
// so that it declines a case that it took before, that is PC_SYSTEM.
pc_status pc_fuzz(const pc_backend *backend, uint64_t seed, int64_t cases, pc_fuzz_report *report,
                  pc_diag *diag);

typedef struct pc_fuzz_options {
  const char *ops; // Some of "im2col,pad,transfer,conv,pool,col2im"; null for the usual ones.
  uint64_t seed;
  const char *space; // As --space takes it; may be null.
} pc_fuzz_options;

// The same for any subject. Only a failure has a text, and JSON: that of a finding.json.
pc_status pc_fuzz_subject(const pc_subject *subject, const pc_fuzz_options *options, int64_t cases,
                          pc_report *report, pc_diag *diag);

// ---- Campaigns

// The options of `padcheck fuzz`. Texts are as the command line takes them, and may be null.
typedef struct pc_campaign_options {
  // What is tested: a table of kernels in this process, or else what pc_load_subject() would open.
  // The campaign takes the table. It calls it from one thread of its own, and closes it there. If
  // an op hangs, the campaign ends without it, and that thread outlives the call.
  const pc_backend *backend;
  pc_subject_kind kind;
  const char *name, *host;
  const char *const *host_command; // Or, with `name`, what pc_host_subject() would open.

  uint64_t seed;
  int64_t cases;         // 0 for 30,000; or with `seconds`, for no limit.
  double seconds;        // 0 for no limit.
  int64_t most_failures; // 0 for no limit.
  double timeout;        // For one op or command; 0 for 20 seconds.
  int jobs;              // Threads that make and judge cases; 0 for one.
  int shard, shard_count;
  unsigned math; // As pc_math bits.
  const char *ops, *space;
  const char *const *avoided;
  int avoided_count;
  int64_t elements; // About how many a result has; 0 for a mix of sizes.
  int shrink_runs;  // 0 for the usual number, and below 0 for none.

  const char *out;    // The folder for findings. With null, nothing is written.
  bool resumes;       // Whether an interrupted run in `out` goes on.
  const char *known;  // A folder of findings that do not count.
  const char *junit;  // A file for the summary.
  const char *replay; // The command that findings name, with {} for the folder; or padcheck's own.

  // Another thread or a signal handler may set it, which ends the campaign. It may be null.
  const volatile bool *interrupt;
} pc_campaign_options;

// Goes on after a failure, groups the failures by cause, and shrinks and saves one of each. The
// answer is PC_WRONG if there is a new finding. It is PC_OK only if the run was whole and most of
// its cases were judged. Once a run has begun the report has its summary, whatever the status.
pc_status pc_fuzz_campaign(const pc_campaign_options *options, pc_report *report, pc_diag *diag);

// Judges the subject on the case in a finding's folder, laid out in memory as it was then.
pc_status pc_replay_finding(const char *folder, const pc_subject *subject, pc_report *report,
                            pc_diag *diag);

// ---- One case at a time

typedef struct pc_case pc_case;

// The case that pc_fuzz_subject() would first give this subject as number `index`. The subject is
// not run. The caller frees the case.
pc_status pc_generate_case(const pc_subject *subject, const pc_fuzz_options *options, int64_t index,
                           pc_case **generated, pc_diag *diag);
// Its function and inputs, which live as long as it does.
pc_request pc_case_request(const pc_case *generated);
// Takes null.
void pc_case_free(pc_case *generated);

// Judges the subject on the case. If it fails, that is PC_WRONG, and `*smallest` gets a shrunk case
// that fails in the same way, for the caller to free. It is null otherwise, and if the failure did
// not come back.
pc_status pc_shrink_case(const pc_subject *subject, const pc_case *generated, pc_case **smallest,
                         pc_report *report, pc_diag *diag);

PC_END_API

#endif
