// The naive loops as a plugin. OPERATOR_VARIANT may name a row of variants.def, whose space it then
// has.
#include "padcheck/backend.h"
#include "tests/operators/kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#define ANY " dtype=any layout=any padding_high=any;"
#define EACH_RANK(op) op "1d" ANY op "2d" ANY op "3d" ANY
#define EVERYTHING EACH_RANK("max_pool") EACH_RANK("avg_pool") EACH_RANK("col2im") EACH_RANK("pad")

static variant chosen;

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *diag) {
  (void)state;
  (void)diag;
  naive_solve(op, chosen);
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  static pc_backend table = {.version = PC_BACKEND_VERSION,
                             .name = "naive pooling, col2im and pad",
                             .device = "the CPU",
                             .solve = solve};
  const char *name = getenv("OPERATOR_VARIANT");
  for (chosen = plain_loops; chosen < VARIANT_COUNT; chosen++) {
    table.space = chosen == plain_loops ? EVERYTHING : variants[chosen].space;
    if (!name || !strcmp(name, variants[chosen].name))
      return &table;
  }
  snprintf(diag->message, sizeof diag->message, "OPERATOR_VARIANT cannot be '%s'", name);
  return NULL;
}
