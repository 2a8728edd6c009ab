// The evaluator of sums of products against running the op's body at every point of its loops.
#include "check/inputs/fill.h"
#include "interp/ir/structured.h"
#include "tests/interp/definitions.h"

#include <pthread.h>

DEFINITION_SUITE(fast_contractions);

// Returns the kind of the contraction, which the function must have.
static pc_op_kind check_against_its_body(const pc_function *function, const pc_tensors *inputs) {
  pc_run_report report;
  pc_tensors fast = run_function(function, NULL, inputs, &report);
  CHECK_EQUAL(report.inexact_sums, 0);
  const pc_op *contraction = NULL;
  PC_FOR_EACH_OP (op, function->body)
    if (op->structured && op->structured->is_multiply_add)
      contraction = op;
  CHECK(contraction);
  ((pc_structured *)contraction->structured)->is_multiply_add = false;
  pc_tensors plain = run_function(function, NULL, inputs, NULL);
  check_same_tensors(&fast, &plain);
  pc_tensors_release(&fast);
  pc_tensors_release(&plain);
  return contraction->kind;
}

Test(fast_contractions, every_named_op_and_generic_form_agrees_with_its_body) {
  bool was_seen[PC_OP_KIND_COUNT] = {0};
  for (int i = 0; i < 500; i++) {
    pc_case generated = generate_case(1, i, 1U << PC_FAMILY_CONV, PC_FOR_PASSES);
    pc_tensor *first = &generated.inputs.items[0];
    if (i % 4 == 0 && first->view.rank > 0)
      CHECK_OK(pc_tensor_set(first, i % pc_tensor_count(first), (pc_scalar){0, true}, &diag));
    was_seen[check_against_its_body(generated.function, &generated.inputs)] = true;
    pc_case_release(&generated);
  }
  CHECK(was_seen[PC_OP_GENERIC]);
  for (pc_op_kind kind = 0; kind < PC_OP_KIND_COUNT; kind++)
    CHECK_THAT(was_seen[kind] || !pc_op_is(kind, PC_CONTRACTION), "%s was never generated",
               pc_op_name(kind));
}

Test(fast_contractions, large_convolutions_agree_with_their_bodies) {
  for (int i = 0; i < 60; i++) {
    pc_case generated = generate_case(2, i, 1U << PC_FAMILY_CONV, PC_FOR_KERNELS);
    check_against_its_body(generated.function, &generated.inputs);
    pc_case_release(&generated);
  }
}

static const char matmul[] =
    "func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>)\n"
    "    -> tensor<?x?xf32> {\n"
    "  %0 = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)\n"
    "      outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>\n"
    "  return %0 : tensor<?x?xf32>\n}";

static void check_matmul(const char *text, pc_dtype dtype, int magnitude, int64_t m, int64_t n,
                         int64_t k) {
  const int64_t shapes[3][2] = {{m, k}, {k, n}, {m, n}};
  pc_filler filler = {PC_FILL_SMALL, .magnitude = magnitude};
  pc_tensors inputs = {0};
  CHECK_OK(pc_tensors_grow(&inputs, 3, &diag));
  for (int i = 0; i < 3; i++) {
    CHECK_OK(pc_tensor_create(dtype, 2, shapes[i], &inputs.items[i], &diag));
    pc_fill(&filler, &inputs.items[i].view);
  }
  pc_program *program = parse_program(text);
  check_against_its_body(main_function(program), &inputs);
  pc_program_free(program);
  pc_tensors_release(&inputs);
}

Test(fast_contractions, matmuls_of_several_blocks_and_threads) {
  check_matmul(matmul, PC_F32, 50, 517, 5, 7);
  check_matmul(matmul, PC_F32, 50, 4, 259, 3);
  check_matmul(matmul, PC_F32, 50, 6, 5, 771);
  check_matmul(matmul, PC_F32, 50, 270, 261, 31);
  check_matmul(matmul, PC_F32, 50, 700, 1, 400);
}

Test(fast_contractions, integer_sums_wrap_whether_or_not_doubles_hold_them) {
  check_matmul(replaced(matmul, "f32", "i32"), PC_I32, 1 << 20, 20, 21, 22);
  check_matmul(replaced(matmul, "f32", "i32"), PC_I32, 1 << 30, 20, 21, 22);
}

Test(fast_contractions, a_sum_of_negative_zeros_keeps_its_sign) {
  pc_program *program = parse_program(matmul);
  const char *values[] = {"16x16xf32=-0", "16x16xf32=1", "16x16xf32=-0"};
  pc_tensors inputs = parse_inputs(main_function(program), values);
  check_against_its_body(main_function(program), &inputs);
  pc_program_free(program);
  pc_tensors_release(&inputs);
}

static int64_t inexact_sums(const char *row, const char *column, const char *start) {
  pc_program *program = parse_program(matmul);
  const char *values[] = {text_of("1x2xf32=%s", row), text_of("2x1xf32=%s", column),
                          text_of("1x1xf32=%s", start)};
  pc_tensors inputs = parse_inputs(main_function(program), values);
  pc_run_report report;
  pc_tensors outputs = run_function(main_function(program), NULL, &inputs, &report);
  pc_tensors_release(&outputs);
  pc_tensors_release(&inputs);
  pc_program_free(program);
  return report.inexact_sums;
}

Test(fast_contractions, a_sum_counts_as_exact_only_if_no_order_can_round) {
  CHECK_EQUAL(inexact_sums("1 -2", "3 4", "5"), 0);
  CHECK_EQUAL(inexact_sums("0.5 0.25", "0.125 8", "0"), 0);
  CHECK_EQUAL(inexact_sums("0 0", "0.1 0.3", "0"), 0);
  CHECK_EQUAL(inexact_sums("1 1", "1 1", "16777214"), 0);
  CHECK_EQUAL(inexact_sums("1 1", "1 1", "16777215"), 1);
  CHECK_EQUAL(inexact_sums("0.1 0.2", "3 7", "0"), 1);
  // The whole sum is exact here, but a partial one is not.
  CHECK_EQUAL(inexact_sums("16777216 -16777216", "1 1", "1"), 1);
  CHECK_EQUAL(inexact_sums("0x1p100 0x1p100", "0x1p100 -0x1p100", "0"), 1);
  CHECK_EQUAL(inexact_sums("0x1p-100 0", "0x1p-100 0", "0"), 1);
  CHECK_EQUAL(inexact_sums("nan 1", "1 1", "0"), 1);
}

enum { RIVAL_THREADS = 4, RIVAL_RUNS = 1500, RIVAL_EXTENT = 16 };

typedef struct rival {
  const pc_function *function;
  float factor;
  int wrong_runs;
} rival;

// Each element of the product is RIVAL_EXTENT * factor^2, plus the factor that it starts from.
static void *multiply_constant_matrices(void *context) {
  rival *self = context;
  float elements[RIVAL_EXTENT * RIVAL_EXTENT];
  for (int i = 0; i < PC_COUNT_OF(elements); i++)
    elements[i] = self->factor;
  pc_tensor matrix =
                {.view = {elements, PC_F32, 2, {RIVAL_EXTENT, RIVAL_EXTENT}, {RIVAL_EXTENT, 1}}},
            product;
  for (int run = 0; run < RIVAL_RUNS; run++) {
    pc_diag own;
    bool is_right = pc_run(self->function, NULL, (pc_tensor[]){matrix, matrix, matrix}, 3, &product,
                           NULL, &own) == PC_OK;
    for (int i = 0; i < PC_COUNT_OF(elements) && is_right; i++)
      is_right = ((const float *)product.view.data)[i] ==
                 RIVAL_EXTENT * self->factor * self->factor + self->factor;
    self->wrong_runs += !is_right;
    pc_tensor_release(&product);
  }
  return NULL;
}

Test(fast_contractions, threads_do_not_share_the_matrix_library_s_buffers) {
  pc_program *program = parse_program(matmul);
  rival rivals[RIVAL_THREADS];
  pthread_t threads[RIVAL_THREADS];
  for (int i = 0; i < RIVAL_THREADS; i++) {
    rivals[i] = (rival){main_function(program), (float)i + 1, 0};
    CHECK(pthread_create(&threads[i], NULL, multiply_constant_matrices, &rivals[i]) == 0);
  }
  for (int i = 0; i < RIVAL_THREADS; i++) {
    pthread_join(threads[i], NULL);
    CHECK_EQUAL(rivals[i].wrong_runs, 0);
  }
  pc_program_free(program);
}
