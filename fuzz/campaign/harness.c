#include "fuzz/campaign/issue.h"
#include "interp/tensor/scalar.h"

#include <inttypes.h>

enum { MOST_ELEMENTS = 4096 };

static bool is_plain(const pc_type *type) {
  return type->kind != PC_MEMREF && type->dtype < PC_F8E5M2;
}

bool pc_has_harness(const pc_trial *trial) {
  const pc_function *function = trial->generated.function;
  // MLIR 22 bufferizes a masked write wrongly, so a harness would print what memory held.
  bool has_one = trial->verdict.failure == PC_WRONG_VALUE &&
                 !pc_has_edge(&trial->classes, PC_ENTRY_transfer_write, PC_MASKS) &&
                 pc_tensors_count(&trial->generated.inputs) <= MOST_ELEMENTS;
  for (int i = 0; i < pc_function_input_count(function); i++)
    has_one &= is_plain(function->body->arguments.items[i]->type);
  for (int i = 0; i < pc_function_output_count(function); i++)
    has_one &= is_plain(pc_function_output_type(function, i));
  return has_one;
}

// Floats go as their bits, which keeps NaN payloads.
static void print_elements(const pc_tensor *tensor, int dim, int64_t *next, FILE *stream) {
  const pc_view *view = &tensor->view;
  if (dim < view->rank) {
    for (int64_t i = 0; i < view->shape[dim]; i++) {
      fputs(i ? ", " : "[", stream);
      print_elements(tensor, dim + 1, next, stream);
    }
    fputc(']', stream);
    return;
  }
  uint64_t bits = pc_tensor_get(tensor, (*next)++).bits;
  if (pc_dtype_is_float(view->dtype))
    fprintf(stream, "0x%" PRIX64, bits);
  else if (view->dtype == PC_I1)
    fputs(bits ? "true" : "false", stream);
  else
    fputs(pc_scalar_format(view->dtype, bits).text, stream);
}

static void print_input(int index, const pc_type *type, const pc_tensor *tensor, FILE *stream) {
  bool is_scalar = type->kind == PC_SCALAR, is_dynamic = pc_count_dynamic(type->shape, type->rank);
  pc_type fixed = *type;
  memcpy(fixed.shape, tensor->view.shape, sizeof fixed.shape);
  fprintf(stream, "  %%%s%d = arith.constant %s", is_dynamic ? "data" : "input", index,
          is_scalar ? "" : "dense<");
  if (pc_tensor_count(tensor))
    print_elements(tensor, 0, &(int64_t){0}, stream);
  if (!is_scalar || type->dtype != PC_I1)
    fprintf(stream, "%s : %s", is_scalar ? "" : ">", pc_type_format(&fixed).text);
  fputc('\n', stream);
  if (is_dynamic)
    fprintf(stream, "  %%input%d = tensor.cast %%data%d : %s to %s\n", index, index,
            pc_type_format(&fixed).text, pc_type_format(type).text);
}

static void print_call(const pc_function *function, FILE *stream) {
  const pc_values *arguments = &function->body->arguments;
  fprintf(stream, "  %%output:%d = call @main(", pc_function_output_count(function));
  for (int i = 0; i < arguments->count; i++)
    fprintf(stream, "%s%%input%d", i ? ", " : "", i);
  fputs(") : (", stream);
  for (int i = 0; i < arguments->count; i++)
    fprintf(stream, "%s%s", i ? ", " : "", pc_type_format(arguments->items[i]->type).text);
  fputs(") -> (", stream);
  for (int i = 0; i < pc_function_output_count(function); i++)
    fprintf(stream, "%s%s", i ? ", " : "",
            pc_type_format(pc_function_output_type(function, i)).text);
  fputs(")\n", stream);
}

static void print_first_wrong(const pc_type *type, const pc_verdict *verdict, FILE *stream) {
  const char *dtype = pc_dtype_name(type->dtype);
  if (type->kind == PC_SCALAR) {
    fprintf(stream, "  vector.print %%output#%d : %s\n", verdict->output, dtype);
    return;
  }
  bool is_tensor = type->kind == PC_TENSOR;
  for (int d = 0; d < type->rank && is_tensor; d++)
    fprintf(stream, "  %%i%d = arith.constant %" PRId64 " : index\n", d, verdict->first[d]);
  fprintf(stream, "  %%element = %s.extract %%output#%d[", is_tensor ? "tensor" : "vector",
          verdict->output);
  for (int d = 0; d < type->rank; d++)
    fprintf(stream, "%s%s%" PRId64, d ? ", " : "", is_tensor ? "%i" : "",
            is_tensor ? d : verdict->first[d]);
  fprintf(stream, "] : %s%s%s\n", is_tensor ? "" : dtype, is_tensor ? "" : " from ",
          pc_type_format(type).text);
  fprintf(stream, "  vector.print %%element : %s\n", dtype);
}

void pc_print_harness(const void *context, FILE *stream) {
  const pc_trial *trial = context;
  const pc_function *function = trial->generated.function;
  fputs("func.func @run() {\n", stream);
  for (int i = 0; i < trial->generated.inputs.count; i++)
    print_input(i, function->body->arguments.items[i]->type, &trial->generated.inputs.items[i],
                stream);
  print_call(function, stream);
  print_first_wrong(pc_function_output_type(function, trial->verdict.output), &trial->verdict,
                    stream);
  fputs("  return\n}\n", stream);
}
