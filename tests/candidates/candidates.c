// pc_check(): what passes without a reference tensor, and what must not.
#include "interp/exec/run.h"
#include "padcheck/check.h"
#include "tests/support/programs.h"

#include <sys/mman.h>
#include <sys/resource.h>

SUITE(candidates);

static pc_check_report report;

static pc_status check(const pc_function *function, const pc_tensors *inputs,
                       const pc_tensors *actual) {
  return pc_check(function, inputs->items, inputs->count, actual->items, actual->count, &report,
                  &diag);
}

static void check_each_element_wrong(const pc_case *generated, const pc_tensors *actual,
                                     int output) {
  const pc_view *view = &actual->items[output].view;
  PC_FOR_EACH_POSITION (position, view) {
    int64_t offset = pc_view_offset(view, position);
    uint8_t *byte = (uint8_t *)view->data + (size_t)offset * pc_dtype_size(view->dtype);
    *byte ^= 1;
    CHECK_EQUAL(check(generated->function, &generated->inputs, actual), PC_WRONG);
    CHECK(report.mismatches == 1 && report.output == output);
    CHECK_EQUAL(pc_view_offset(view, report.first), offset);
    *byte ^= 1;
  }
}

Test(candidates, each_single_wrong_element_of_a_random_program_is_found_and_located) {
  int64_t tried = 0;
  for (int i = 0; tried < 30000; i++) {
    pc_case generated =
        generate_case(7, i, 1U << PC_FAMILY_IM2COL | 1U << PC_FAMILY_PAD, PC_FOR_RUNTIMES);
    pc_tensors actual = run_function(generated.function, NULL, &generated.inputs, NULL);
    int64_t count = pc_tensor_count(actual.items);
    if (count > 0 && count < 500 && !pc_tensor_may_be_undefined(actual.items)) {
      CHECK_OK(check(generated.function, &generated.inputs, &actual));
      check_each_element_wrong(&generated, &actual, 0);
      tried += count;
    }
    pc_tensors_release(&actual);
    pc_case_release(&generated);
  }
}

// `%padded` is the input and one element more.
static const char padded_input[] = "func.func @main(%x: tensor<3xi8>) -> (RESULTS) {\n"
                                   "  %nine = arith.constant 9 : i8\n"
                                   "  %zero = arith.constant 0 : index\n"
                                   "  %padded = tensor.pad %x low[1] high[0] {\n"
                                   "  ^bb0(%i: index):\n"
                                   "    tensor.yield %nine : i8\n"
                                   "  } : tensor<3xi8> to tensor<4xi8>\n"
                                   "  REST : RESULTS\n}";

static const char *program_with(const char *rest, const char *results) {
  return replaced(replaced(padded_input, "REST", rest), "RESULTS", results);
}

static pc_tensor bytes(const int8_t *elements, int64_t count) {
  return (pc_tensor){.view = {(void *)elements, PC_I8, 1, {count}, {1}}};
}

// Read-only, so that a change in place would crash.
static const int8_t input[] = {1, 2, 3}, right[] = {9, 1, 2, 3}, changed[] = {2, 1, 2, 3};

static pc_status check_text_on(const char *text, pc_tensor given, pc_tensor *actual, int count) {
  pc_program *program = parse_program(text);
  pc_status status =
      check(main_function(program), &(pc_tensors){1, &given}, &(pc_tensors){count, actual});
  pc_program_free(program);
  return status;
}

static pc_status check_one(const char *text, pc_tensor actual) {
  return check_text_on(text, bytes(input, 3), &actual, 1);
}

static pc_status check_two(const char *text, const int8_t *first, const int8_t *second) {
  return check_text_on(text, bytes(input, 3), (pc_tensor[]){bytes(first, 4), bytes(second, 4)}, 2);
}

Test(candidates, a_value_returned_twice_is_held_against_both_candidates) {
  const char *text = program_with("return %padded, %padded", "tensor<4xi8>, tensor<4xi8>");
  CHECK_OK(check_two(text, right, right));
  CHECK_EQUAL(report.elements, 8);
  CHECK_FAILS(check_two(text, right, changed), PC_WRONG, "output 1 at [0] should be 9");
  CHECK_FAILS(check_two(text, changed, right), PC_WRONG, "output 0 at [0] should be 9");
}

Test(candidates, a_confirmed_candidate_is_not_changed_in_place) {
  const char *text = program_with("%two = arith.constant 2 : i8\n"
                                  "%later = tensor.insert %two into %padded[%zero] : tensor<4xi8>\n"
                                  "return %padded, %later",
                                  "tensor<4xi8>, tensor<4xi8>");
  CHECK_OK(check_two(text, right, changed));
  CHECK_FAILS(check_two(text, right, right), PC_WRONG, "output 1 at [0] should be 2");
}

Test(candidates, a_candidate_may_lie_on_the_input) {
  const char *text = program_with("return %padded", "tensor<4xi8>");
  CHECK_OK(check_text_on(text, bytes(right + 1, 3), (pc_tensor[]){bytes(right, 4)}, 1));
  CHECK_FAILS(check_text_on(text, bytes(right, 3), (pc_tensor[]){bytes(right, 4)}, 1), PC_WRONG,
              "3 of 4 elements differ");
}

Test(candidates, padding_that_depends_on_the_position_is_not_taken_for_a_constant) {
  const char *text = replaced(program_with("return %padded", "tensor<4xi8>"), "tensor.yield %nine",
                              "%at = arith.index_cast %i : index to i8\n"
                              "%sum = arith.addi %at, %nine : i8\n"
                              "tensor.yield %sum");
  CHECK_OK(check_one(text, bytes(right, 4)));
  // What the padding is before the region has run, and what it gives for the result's shape.
  CHECK_EQUAL(check_one(text, bytes((int8_t[]){0, 1, 2, 3}, 4)), PC_WRONG);
  CHECK_EQUAL(check_one(text, bytes((int8_t[]){13, 1, 2, 3}, 4)), PC_WRONG);
}

Test(candidates, undefined_elements_do_not_count_as_compared) {
  const char *text = program_with("return %padded", "tensor<4xi8>");
  pc_tensor zeros = bytes((int8_t[]){0, 1, 2, 3}, 4), undefined;
  CHECK_OK(check_one(replaced(text, "arith.constant 9", "ub.poison"), zeros));
  CHECK_EQUAL(report.elements, 3);

  CHECK_OK(pc_tensor_clone((pc_tensor[]){bytes(input, 3)}, &undefined, &diag));
  CHECK_OK(pc_tensor_set(&undefined, 1, (pc_scalar){2, true}, &diag));
  CHECK_OK(check_text_on(text, undefined, (pc_tensor[]){bytes(right, 4)}, 1));
  CHECK_EQUAL(report.elements, 3);
  pc_tensor_release(&undefined);
}

Test(candidates, an_undefined_element_of_a_candidate_is_wrong_whatever_its_bits) {
  pc_tensor candidate;
  CHECK_OK(pc_tensor_clone((pc_tensor[]){bytes(right, 4)}, &candidate, &diag));
  CHECK_OK(pc_tensor_set(&candidate, 2, (pc_scalar){2, true}, &diag));
  CHECK_FAILS(check_one(program_with("return %padded", "tensor<4xi8>"), candidate), PC_WRONG,
              "is an undefined value");
  pc_tensor_release(&candidate);
}

Test(candidates, the_right_elements_in_another_shape_or_type_are_wrong) {
  const char *text = program_with("return %padded", "tensor<4xi8>");
  pc_tensor square = {.view = {(void *)right, PC_I8, 2, {2, 2}, {2, 1}}}, floats = bytes(right, 4);
  floats.view.dtype = PC_F8E5M2;
  CHECK_FAILS(check_one(text, square), PC_WRONG, "should be 4xi8, but is 2x2xi8");
  CHECK_FAILS(check_one(text, floats), PC_WRONG, "should be 4xi8");
  CHECK_FAILS(check_one(text, bytes(right, 3)), PC_WRONG, "should be 4xi8");
}

Test(candidates, a_candidate_is_borrowed_through_a_reshape) {
  const char *text =
      program_with("%square = tensor.expand_shape %padded [[0, 1]] output_shape [2, 2]\n"
                   "    : tensor<4xi8> into tensor<2x2xi8>\n"
                   "return %square",
                   "tensor<2x2xi8>");
  pc_tensor square = {.view = {(void *)right, PC_I8, 2, {2, 2}, {2, 1}}}, output;
  pc_program *program = parse_program(text);
  CHECK_OK(pc_run_with(main_function(program), NULL, (pc_tensor[]){bytes(input, 3)}, 1,
                       &(pc_run_options){.candidates = &square}, &output, NULL, &diag));
  CHECK(output.view.data == right && pc_view_same_shape(&output.view, &square.view));
  pc_program_free(program);
  square.view.strides[0] = 1;
  square.view.strides[1] = 2;
  CHECK_FAILS(check_one(text, square), PC_WRONG, "2 of 4 elements differ");
}

static long peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

// The candidate is untouched memory, which reads as zeros and takes no room.
Test(candidates, over_two_billion_elements_are_checked_without_a_reference) {
  const int64_t rows = 32769, columns = 65536;
  pc_program *program = parse_program(replaced(
      "func.func @main(%x: tensor<98304xi8>) -> T {\n"
      "  %empty = tensor.empty() : T\n"
      "  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [65536]\n"
      "      offsets = [0, 0] output_sizes = [[32769], [65536]] batch_pos = [] m_pos = [0]\n"
      "      k_pos = [] input_k_perm = [0] output_perm = [0, 1]\n"
      "      ins(%x : tensor<98304xi8>) outs(%empty : T) -> T\n"
      "  return %0 : T\n}",
      "T", "tensor<32769x65536xi8>"));
  size_t count = (size_t)(rows * columns);
  int8_t *offered =
      mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(offered != MAP_FAILED);
  madvise(offered, count, MADV_HUGEPAGE);
  static int8_t image[98304];
  image[98303] = offered[count - 1] = 5;
  pc_tensor given = bytes(image, 98304),
            candidate = {.view = {offered, PC_I8, 2, {rows, columns}, {columns, 1}}};
  long before = peak_kilobytes();
  CHECK_OK(check(main_function(program), &(pc_tensors){1, &given}, &(pc_tensors){1, &candidate}));
  CHECK_EQUAL(report.elements, count);
  CHECK(peak_kilobytes() - before < 64 << 10);
  munmap(offered, count);
  pc_program_free(program);
}

Test(candidates, an_empty_tensor_that_is_never_read_is_not_allocated) {
  pc_tensors outputs;
  CHECK_OK(run_text("func.func @main() -> index {\n"
                    "  %zero = arith.constant 0 : index\n"
                    "  %empty = tensor.empty() : tensor<68719476736xi8>\n"
                    "  %size = tensor.dim %empty, %zero : tensor<68719476736xi8>\n"
                    "  return %size : index\n}",
                    &(pc_tensors){0}, &outputs));
  CHECK_EQUAL(pc_tensor_get(outputs.items, 0).bits, PC_DEFAULT_TENSOR_BYTES);
  pc_tensors_release(&outputs);
}

Test(candidates, an_empty_tensor_that_is_read_stays_undefined) {
  pc_tensors outputs;
  CHECK_OK(run_text(
      replaced("func.func @main() -> T {\n"
               "  %empty = tensor.empty() : T\n"
               "  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [1]\n"
               "      offsets = [0, 0] output_sizes = [[200], [1, 200]] batch_pos = []\n"
               "      m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]\n"
               "      ins(%empty : T) outs(%empty : T) -> T\n"
               "  return %0 : T\n}",
               "T", "tensor<200x200xi8>"),
      &(pc_tensors){0}, &outputs));
  CHECK_EQUAL(pc_tensor_count_undefined(outputs.items, NULL), 40000);
  pc_tensors_release(&outputs);
}
