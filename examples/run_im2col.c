// Runs im2col.mlir through the C API on an image in the caller's own memory, and prints the result.
// Usage: run_im2col examples/im2col.mlir
#include "padcheck/padcheck.h"

#include <stdio.h>

static pc_status run(const pc_program *program, pc_diag *diag) {
  const pc_function *function;
  pc_status status = pc_program_function(program, NULL, &function, diag);
  if (status != PC_OK)
    return status;
  if (pc_function_output_count(function) != 1) {
    snprintf(diag->message, sizeof diag->message, "the function must have one output");
    return PC_INVALID;
  }

  float pixels[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  pc_tensor image = {.view = {pixels, PC_F32, 4, .shape = {1, 3, 3, 1}, .strides = {9, 3, 1, 1}}};
  pc_tensor columns;
  status = pc_run(function, NULL, &image, 1, &columns, NULL, diag);
  if (status != PC_OK)
    return status;

  // Undefined elements are legal in a result, so a caller has to ask.
  const pc_view *view = &columns.view;
  if (view->dtype != PC_F32 || view->rank == 0 || pc_tensor_count_undefined(&columns, NULL) > 0) {
    snprintf(diag->message, sizeof diag->message, "the output must be a tensor of defined f32s");
    status = PC_INVALID;
  }
  const float *elements = view->data;
  for (int64_t i = 0; status == PC_OK && i < pc_tensor_count(&columns); i++)
    printf("%g%c", elements[i], (i + 1) % view->shape[view->rank - 1] ? ' ' : '\n');
  pc_tensor_release(&columns);
  return status;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: run_im2col examples/im2col.mlir\n", stderr);
    return 2;
  }
  pc_diag diag;
  pc_program *program;
  pc_status status = pc_program_load(argv[1], &program, &diag);
  if (status == PC_OK)
    status = run(program, &diag);
  pc_program_free(program);
  if (status != PC_OK)
    fprintf(stderr, "%s\n", diag.message);
  return status == PC_OK ? 0 : 2;
}
