// Writing a golden set, from a user's programs and driver lines or from the generator.
#ifndef PADCHECK_GOLDEN_MAKE_H
#define PADCHECK_GOLDEN_MAKE_H

#include "check/support/json.h"

#include <stdatomic.h>

typedef struct pc_golden_request {
  const char *folder;
  bool may_replace;
  uint64_t seed;
  // How many cases to generate, or the most for each function or direction. With 0 it is as many
  // as cover the classes; or one, but several for a function with open sizes.
  int64_t cases;
  unsigned families; // Of generated cases.

  int file_count; // With none, cases are generated.
  const char *const *files;
  const char *function; // Null for all; or with inputs, for the only one or main.
  int input_count;
  const char *const *inputs;
  int assumption_count;
  const char *const *assumptions;
  int64_t most_batch; // For driver lines; 0 leaves the batch alone.

  const atomic_bool *abandon; // May be null. Once it is set, nothing is written: PC_SYSTEM.
} pc_golden_request;

// The set appears whole or not at all. `*manifest` is the caller's to release; whatever the status,
// its "left_out" says what was passed over and why.
pc_status pc_golden_make(const pc_golden_request *request, json_t **manifest, pc_diag *diag);

#endif
