// The fast paths against the plain definitions.
#include "interp/exec/rounding/bound.h"
#include "tests/interp/agreement.h"

SUITE(plain);

static pc_status run(const pc_function *function, const pc_tensors *inputs, pc_run_options options,
                     pc_tensors *outputs) {
  *outputs = (pc_tensors){0};
  CHECK_OK(pc_tensors_grow(outputs, pc_function_output_count(function), &diag));
  return pc_run_with(function, NULL, inputs->items, inputs->count, &options, outputs->items, NULL,
                     &diag);
}

static void ignore_access(void *state, const pc_access *access) {
  (void)state;
  (void)access;
}

void check_plain_run_agrees(const pc_function *function, const pc_tensors *inputs) {
  pc_tensors plain, fast;
  pc_status status = run(function, inputs, (pc_run_options){.plain = true}, &plain);
  bool is_defined = status == PC_OK;
  for (int i = 0; i < plain.count && is_defined; i++)
    is_defined = !pc_tensor_count_undefined(&plain.items[i], NULL);
  const pc_run_options ways[] = {{0},
                                 {.observer = &(pc_run_observer){.access = ignore_access}},
                                 {.candidates = is_defined ? plain.items : NULL}};
  for (int way = 0; way < PC_COUNT_OF(ways); way++) {
    CHECK_EQUAL(run(function, inputs, ways[way], &fast), status);
    if (status == PC_OK)
      check_same_tensors(&fast, &plain);
    pc_tensors_release(&fast);
  }
  pc_tensors_release(&plain);
}

Test(plain, generated_programs_agree) {
  for (int i = 0; i < 600; i++) {
    pc_case generated =
        generate_case(12, i, PC_ALL_FAMILIES, i % 4 ? PC_FOR_PASSES : PC_FOR_KERNELS);
    check_plain_run_agrees(generated.function, &generated.inputs);
    pc_case_release(&generated);
  }
}

// The image is large enough to be padded in slabs. The insert must not reach it.
static const char fused[] =
    "func.func @main(%x: tensor<5x512x420xf32>, %w: tensor<2x420x8xf32>) -> tensor<5x33x8xbf16> {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %one = arith.constant 1.0 : f32\n"
    "  %image = arith.negf %x : tensor<5x512x420xf32>\n"
    "  %padded = tensor.pad %image low[0, 1, 0] high[0, 1, 0] {\n"
    "  ^bb0(%i: index, %j: index, %k: index):\n"
    "    tensor.yield %one : f32\n"
    "  } : tensor<5x512x420xf32> to tensor<5x514x420xf32>\n"
    "  %changed = tensor.insert %one into %image[%c0, %c0, %c0] : tensor<5x512x420xf32>\n"
    "  %empty = tensor.empty() : tensor<5x33x8xf32>\n"
    "  %start = linalg.fill ins(%one : f32) outs(%empty : tensor<5x33x8xf32>) -> "
    "tensor<5x33x8xf32>\n"
    "  %sums = linalg.conv_1d_nwc_wcf {strides = dense<16> : tensor<1xi64>}\n"
    "    ins(%padded, %w : tensor<5x514x420xf32>, tensor<2x420x8xf32>)\n"
    "    outs(%start : tensor<5x33x8xf32>) -> tensor<5x33x8xf32>\n"
    "  %result = arith.truncf %sums : tensor<5x33x8xf32> to tensor<5x33x8xbf16>\n"
    "  return %result : tensor<5x33x8xbf16>\n}";

Test(plain, a_fused_convolution_agrees) {
  pc_program *program = parse_program(fused);
  const pc_function *function = main_function(program);
  pc_random random = pc_random_for(13, 0);
  pc_tensors inputs = {0};
  CHECK_OK(pc_tensors_grow(&inputs, 2, &diag));
  for (int i = 0; i < inputs.count; i++) {
    const pc_type *type = function->body->arguments.items[i]->type;
    CHECK_OK(pc_tensor_create(PC_F32, type->rank, type->shape, &inputs.items[i], &diag));
    for (int64_t at = pc_tensor_count(&inputs.items[i]); at-- > 0;)
      ((float *)inputs.items[i].view.data)[at] = (float)pc_between(&random, -3, 3);
  }
  check_plain_run_agrees(function, &inputs);
  pc_tensors_release(&inputs);
  pc_program_free(program);
}

// Doubles hold these sums exactly and f16 does not.
Test(plain, sums_that_round_have_the_same_bounds) {
  pc_program *program = parse_program(
      "func.func @main(%a: tensor<2x3xf16>, %b: tensor<3x2xf16>, %c: tensor<2x2xf16>)\n"
      "    -> tensor<2x2xf16> {\n"
      "  %r = linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x2xf16>)\n"
      "    outs(%c : tensor<2x2xf16>) -> tensor<2x2xf16>\n"
      "  return %r : tensor<2x2xf16>\n}");
  const pc_function *function = main_function(program);
  pc_tensors inputs =
      parse_inputs(function, (const char *[]){"2x3xf16=101 -53 7 0.25 99 31",
                                              "3x2xf16=97 3 -11 61 0.5 45", "2x2xf16=1 2 3 4"});
  const char *before = "";
  for (pc_bound_mode mode = PC_LOWEST; mode <= PC_MARK_INEXACT; mode++) {
    pc_tensors plain, fast;
    pc_sum_bounds bounds = {.mode = mode, .seed = 0x1234567};
    CHECK_OK(run(function, &inputs, (pc_run_options){.bounds = &bounds, .plain = true}, &plain));
    CHECK_OK(run(function, &inputs, (pc_run_options){.bounds = &bounds}, &fast));
    check_same_tensors(&fast, &plain);
    CHECK(mode == PC_SAMPLED || strcmp(tensor_text(plain.items), before) != 0);
    before = tensor_text(plain.items);
    pc_tensors_release(&plain);
    pc_tensors_release(&fast);
  }
  pc_tensors_release(&inputs);
  pc_program_free(program);
}
