// A Criterion test that fuzzes a kernel through the C API: no plugin, and no MLIR.
//
//   cc examples/criterion_test.c $(pkg-config --cflags --libs padcheck criterion) && ./a.out
#include "padcheck/fuzz.h"

#include <criterion/criterion.h>
#include <stdlib.h>

// The kernel under test pads a row of floats.
static void pad_row(const float *source, int64_t length, int64_t low, int64_t high, float *result) {
  for (int64_t i = 0; i < low + length + high; i++)
    result[i] = i >= low && i < low + length ? source[i - low] : 0;
}

static pc_status pad(void *state, const pc_pad_desc *op, pc_diag *diag) {
  (void)state;
  if (op->source.rank != 1) {
    *diag = (pc_diag){.message = "only rows"};
    return PC_UNSUPPORTED;
  }
  pad_row(op->source.data, op->source.shape[0], op->low[0], op->high[0], op->result.data);
  return PC_OK;
}

Test(kernels, pad_row_agrees_with_the_interpreter) {
  pc_backend kernels = {
      .version = PC_BACKEND_VERSION,
      .name = "pad_row",
      .pad = pad,
      .support = {PC_BIT(PC_F32), PC_UNUSUAL_OPERANDS | PC_BIT(PC_NONZERO_PADDING)},
  };
  pc_fuzz_report report;
  pc_diag diag;
  pc_status status = pc_fuzz(&kernels, 1, 1000, &report, &diag);
  cr_expect(status == PC_OK, "%s", report.text ? report.text : diag.message);
  cr_expect(report.declined == 0, "some cases were not judged");
  free(report.text);
}
