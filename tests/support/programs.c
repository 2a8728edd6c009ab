#include "tests/support/programs.h"

#include "check/inputs/inputs.h"
#include "interp/base/file.h"
#include "interp/exec/run.h"
#include "interp/tensor/tensor_file.h"
#include "interp/tensor/tensor_text.h"

pc_program *parse_program(const char *text) {
  pc_program *program;
  test_subject = text;
  CHECK_OK(pc_program_parse("test.mlir", text, strlen(text), &program, &diag));
  return program;
}

const pc_function *main_function(const pc_program *program) {
  const pc_function *function;
  CHECK_OK(pc_program_function(program, NULL, &function, &diag));
  return function;
}

const char *program_text(const pc_program *program, pc_syntax_form form) {
  char *text;
  CHECK_OK(pc_program_print(program, form, &text, &diag));
  return keep(text);
}

const char *file_text(const char *path) {
  char *text;
  size_t length;
  CHECK_OK(pc_file_read(path, SIZE_MAX, &text, &length, &diag));
  return keep(text);
}

pc_case generate_case(uint64_t seed, int index, unsigned families, pc_audience audience) {
  pc_random random = pc_random_for(seed, (uint64_t)index);
  pc_case generated;
  test_subject = text_of("case %d of seed %" PRIu64, index, seed);
  CHECK_OK(pc_generate(&random,
                       &(pc_recipe){families, .audience = audience, .keeps_sums_exact = true},
                       &generated, &diag));
  return generated;
}

pc_tensors run_function(const pc_function *function, const pc_backend *backend,
                        const pc_tensors *inputs, pc_run_report *report) {
  pc_tensors outputs;
  CHECK_OK(pc_run_into(function, backend, inputs, &outputs, report, &diag));
  return outputs;
}

pc_status run_text(const char *text, const pc_tensors *inputs, pc_tensors *outputs) {
  pc_program *program = parse_program(text);
  pc_status status = pc_run_into(main_function(program), NULL, inputs, outputs, NULL, &diag);
  pc_program_free(program);
  return status;
}

static void print_tensor(const void *tensor, FILE *stream) { pc_tensor_print(tensor, stream); }

const char *tensor_text(const pc_tensor *tensor) {
  char *text;
  CHECK_OK(pc_capture(print_tensor, tensor, &text, &diag));
  return keep(text);
}

static void append_file(pc_tensors *tensors, const char *folder, const char *stem, pc_dtype dtype) {
  int index = tensors->count;
  CHECK_OK(pc_tensors_grow(tensors, index + 1, &diag));
  CHECK_OK(pc_npy_load(text_of("%s/%s%d.npy", folder, stem, index), dtype, &tensors->items[index],
                       &diag));
}

pc_tensors load_tensors(const char *folder, const char *stem, const pc_tensors *like) {
  pc_tensors tensors = {0};
  for (int i = 0; i < like->count; i++)
    append_file(&tensors, folder, stem, like->items[i].view.dtype);
  return tensors;
}

pc_tensors load_inputs(const char *folder, const pc_function *function) {
  pc_tensors tensors = {0};
  for (int i = 0; i < pc_function_input_count(function); i++)
    append_file(&tensors, folder, "input", pc_function_input_dtype(function, i));
  return tensors;
}

pc_tensors parse_inputs(const pc_function *function, const char *const *values) {
  pc_tensors inputs;
  CHECK_OK(
      pc_read_given_inputs(function, values, pc_function_input_count(function), &inputs, &diag));
  return inputs;
}

static const char *element_text(pc_scalar element) {
  return element.is_undefined ? "undefined" : text_of("0x%" PRIx64, element.bits);
}

void check_same_element(pc_scalar actual, pc_scalar expected, const int64_t *position, int rank) {
  CHECK_THAT(actual.is_undefined == expected.is_undefined &&
                 (actual.is_undefined || actual.bits == expected.bits),
             "the element at %s is %s, not %s", pc_format_list(position, rank).text,
             element_text(actual), element_text(expected));
}

void check_same_tensors(const pc_tensors *actual, const pc_tensors *expected) {
  CHECK_EQUAL(actual->count, expected->count);
  for (int i = 0; i < actual->count; i++) {
    const pc_tensor *got = &actual->items[i], *want = &expected->items[i];
    CHECK_TEXT(pc_view_format_type(&got->view).text, pc_view_format_type(&want->view).text);
    PC_FOR_EACH_POSITION (position, &want->view)
      check_same_element(pc_tensor_get(got, pc_view_offset(&got->view, position)),
                         pc_tensor_get(want, pc_view_offset(&want->view, position)), position,
                         want->view.rank);
  }
}
