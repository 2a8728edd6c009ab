// Every fast way to a sum against plain loops, on convolutions that take several tiles.
#include "check/compare/judge.h"
#include "interp/base/parallel.h"
#include "interp/exec/rounding/bound.h"
#include "tests/contractions/problems.h"

#include <math.h>

SUITE(tiles);

// Both into new memory and into the caller's.
static void check_against_plain_loops(problem *conv) {
  const pc_function *function = main_function(conv->program);
  pc_tensors plain = plain_sums(conv, false);
  FOR_EACH_INSTRUCTION_SET() {
    pc_tensors fast = run_function(function, NULL, &conv->inputs, NULL);
    check_same_tensors(&fast, &plain);
    const pc_view *view = &fast.items[0].view;
    if (!pc_tensor_count_undefined(plain.items, NULL)) {
      memset(view->data, PC_POISON_BYTE, (size_t)pc_view_count(view) * pc_dtype_size(view->dtype));
      CHECK_OK(pc_run_to(function, NULL, conv->inputs.items, 3, view, 1, NULL, &diag));
      check_same_tensors(&fast, &plain);
    }
    pc_tensors_release(&fast);
  }
  pc_tensors_release(&plain);
  tear_down(conv);
}

Test(tiles, exact_sums_in_every_layout_and_type) {
  for (int i = 0; i < 240; i++) {
    pc_random random = pc_random_for(1, (uint64_t)i);
    problem conv = draw_problem(&random, 4 << i % 18);
    set_up(&conv, &random);
    check_against_plain_loops(&conv);
  }
}

// Doubles hold the real sums exactly and floats do not, so rounding twice would show.
Test(tiles, larger_values_round_or_wrap_once) {
  for (int i = 0; i < 90; i++) {
    pc_random random = pc_random_for(2, (uint64_t)i);
    problem conv = draw_problem(&random, 64 << i % 13);
    conv.magnitude = conv.sum == PC_I64 ? 1 << 30 : 1 << 13;
    conv.scale = 0x1p-12;
    set_up(&conv, &random);
    check_against_plain_loops(&conv);
  }
}

// Each factor is at or just past an end of i8 or i16, and the long sums pass those of i32.
Test(tiles, integers_at_the_limits_of_narrow_arithmetic) {
  const int64_t ends[] = {127, 128, 129, 32767, 32768, 32769};
  for (int i = 0; i < 200; i++) {
    pc_random random = pc_random_for(14, (uint64_t)i);
    problem conv = draw_problem(&random, 512 << i % 9);
    set_up(&conv, &random);
    for (int operand = 0; operand < 2; operand++) {
      const pc_view *view = &conv.inputs.items[operand].view;
      int64_t end = ends[pc_below(&random, i % 2 && conv.given != PC_F8E5M2 ? 6 : 3)];
      int negatives = 50 * pc_below(&random, 3);
      for (int64_t k = 0; k < pc_view_count(view); k++)
        pc_store_bits(view->data, pc_dtype_size(view->dtype), k,
                      pc_scalar_from_int(view->dtype, pc_chance(&random, negatives) ? -end : end));
    }
    check_against_plain_loops(&conv);
  }
}

// Groups of a few channels are merged, and a depthwise image with long rows is padded box by box.
Test(tiles, small_groups_side_by_side) {
  for (int i = 0; i < 60; i++) {
    pc_random random = pc_random_for(17, (uint64_t)i);
    problem conv = draw_problem(&random, 1);
    for (int operand = 0; operand < 3; operand++)
      memcpy(conv.orders[operand], (int[]){0, 3, 4, 1, 2}, sizeof conv.orders[0]);
    if (i % 3)
      pc_shuffled(&random, conv.orders[1], 5);
    int64_t most = i % 2 ? 9 : 1;
    const int64_t least[] = {1, i % 2 ? 2 : 24, 1, 8, 8, 1},
                  highest[] = {2, i % 2 ? 12 : 40, most, 11, 14, most};
    for (int loop = 0; loop < WINDOW_ROW; loop++)
      conv.counts[loop] = pc_between(&random, least[loop], highest[loop]);
    conv.counts[WINDOW_ROW] = 3;
    conv.pad = i % 5 % 3;
    set_up(&conv, &random);
    check_against_plain_loops(&conv);
  }
}

Test(tiles, a_sum_of_negative_zeros_keeps_its_sign) {
  for (int i = 0; i < 30; i++) {
    pc_random random = pc_random_for(15, (uint64_t)i);
    problem conv = draw_problem(&random, 512 << i % 9);
    conv.given = conv.sum = conv.result = PC_F32;
    conv.fills = false;
    set_up(&conv, &random);
    for (int operand = 0; operand < 3; operand++)
      for (int64_t k = 0; k < pc_tensor_count(&conv.inputs.items[operand]); k++)
        ((float *)conv.inputs.items[operand].view.data)[k] = operand ? -0.0F : 2;
    check_against_plain_loops(&conv);
  }
}

Test(tiles, the_processor_gets_the_widest_kernels_that_it_can_run) {
  FILE *file = fopen("/proc/cpuinfo", "r");
  CHECK(file);
  static char line[1 << 14];
  while (fgets(line, sizeof line, file) && strncmp(line, "flags", 5) != 0)
    continue;
  fclose(file);
  CHECK_TEXT(pc_instruction_set(), strstr(line, " avx512_vnni") ? "avx512"
                                   : strstr(line, " avx2")      ? "avx2"
                                                                : "portable");
}

Test(tiles, odd_elements_reach_only_their_own_sums) {
  const double odd[] = {NAN, INFINITY, -INFINITY, -0.0};
  for (int i = 0; i < 90; i++) {
    pc_random random = pc_random_for(3, (uint64_t)i);
    problem conv = draw_problem(&random, 64 << i % 12);
    set_up(&conv, &random);
    for (int operand = 0; operand < 3; operand++) {
      const pc_tensor *input = &conv.inputs.items[operand];
      pc_dtype dtype = input->view.dtype;
      pc_scalar element = {.is_undefined = !pc_dtype_is_float(dtype) || i % 3 == 0};
      element.bits = element.is_undefined ? 0 : pc_float_encode(dtype, PC_PICK(&random, odd));
      CHECK_OK(
          pc_tensor_set(input, pc_between(&random, 0, pc_tensor_count(input) - 1), element, &diag));
    }
    check_against_plain_loops(&conv);
  }
}

static problem draw_real_problem(pc_random *random, int64_t products, pc_dtype dtype) {
  problem conv = draw_problem(random, products);
  conv.given = conv.sum = conv.result = dtype;
  conv.magnitude = 1 << 30;
  conv.scale = 1e-9;
  set_up(&conv, random);
  return conv;
}

Test(tiles, the_bits_do_not_depend_on_the_threads) {
  enum { COUNT = 24 };
  problem convs[COUNT];
  pc_tensors shared[COUNT];
  for (int i = 0; i < COUNT; i++) {
    pc_random random = pc_random_for(4, (uint64_t)i);
    convs[i] = draw_real_problem(&random, 1 << 21, PC_F64);
    shared[i] = run_function(main_function(convs[i].program), NULL, &convs[i].inputs, NULL);
  }
  pc_parallel_opt_out();
  for (int i = 0; i < COUNT; i++) {
    pc_tensors alone = run_function(main_function(convs[i].program), NULL, &convs[i].inputs, NULL);
    check_same_tensors(&alone, &shared[i]);
    pc_tensors_release(&alone);
    pc_tensors_release(&shared[i]);
    tear_down(&convs[i]);
  }
}

// Runs the program in each mode, as the tolerance does, by the fast way and by the plain one.
static void check_pushed_runs(const pc_function *function, const pc_tensors *inputs, bool keeps) {
  static const pc_bound_mode modes[] = {PC_NEAREST,    PC_HIGHEST, PC_LIKELY_LOW,  PC_LIKELY_HIGH,
                                        PC_MARK_ZEROS, PC_LOWEST,  PC_MARK_INEXACT};
  pc_sum_bounds bounds[2] = {0};
  for (int i = 0; i < PC_COUNT_OF(modes); i++) {
    pc_tensors outputs[2] = {0};
    for (int way = 0; way < 2; way++) {
      bounds[way].mode = modes[i];
      bounds[way].kept.is_due = true;
      CHECK_OK(pc_tensors_grow(&outputs[way], 1, &diag));
      CHECK_OK(pc_run_with(function, NULL, inputs->items, inputs->count,
                           &(pc_run_options){.bounds = &bounds[way], .plain = way},
                           outputs[way].items, NULL, &diag));
    }
    check_same_tensors(&outputs[0], &outputs[1]);
    pc_tensors_release(&outputs[0]);
    pc_tensors_release(&outputs[1]);
  }
  CHECK_EQUAL(bounds[0].kept.measures[PC_SQUARES] != NULL, keeps);
  pc_sum_bounds_release(&bounds[0]);
  pc_sum_bounds_release(&bounds[1]);
}

// Doubles hold these sums and their squares exactly, and floats do not.
Test(tiles, kept_terms_give_each_run_the_plain_results) {
  for (int i = 0; i < 13; i++) {
    pc_random random = pc_random_for(16, (uint64_t)i);
    problem conv = draw_problem(&random, 16 << i);
    // The last is padded in three slabs.
    if (i == 12)
      conv = (problem){{3, 1, 5, 9, 9, 2, 2, 3},
                       60,
                       1,
                       1,
                       {{0, 3, 4, 1, 2}, {0, 3, 4, 1, 2}, {0, 1, 2, 3, 4}},
                       .fills = true};
    conv.given = conv.sum = PC_F32;
    conv.result = i % 2 ? PC_BF16 : PC_F32;
    conv.counts[CHANNEL] = pc_clamp(conv.counts[CHANNEL], 2, 400);
    conv.magnitude = 1 << 10;
    conv.scale = 1;
    set_up(&conv, &random);
    ((float *)conv.inputs.items[0].view.data)[0] = i % 3 ? 0x1p-6F : NAN;
    ((float *)conv.inputs.items[1].view.data)[0] = 1023;
    pc_use_kernels(pc_runnable_kernels(i % 4));
    check_pushed_runs(main_function(conv.program), &conv.inputs, true);
    tear_down(&conv);
  }
}

Test(tiles, terms_are_kept_only_where_no_result_before_them_is_pushed) {
  const char *text =
      "!t = tensor<1x1xf32>\nfunc.func @main(%a: !t, %b: !t) -> !t {\n"
      "  %zero = arith.constant 0 : index\n  %one = arith.constant 1 : index\n"
      "  %two = arith.constant 2 : index\n  %first = arith.divf %a, %b FLAGS : !t\n"
      "  %r = scf.for %i = %zero to %two step %one iter_args(%x = %first) -> !t {\n"
      "    %y = linalg.matmul ins(%x, %b : !t, !t) outs(%a : !t) -> !t\n    scf.yield %y : !t\n"
      "  }\n  return %r : !t\n}";
  for (int is_loose = 0; is_loose < 2; is_loose++) {
    pc_program *program = parse_program(replaced(text, "FLAGS", is_loose ? "fastmath<afn>" : ""));
    pc_tensors inputs =
        parse_inputs(main_function(program), (const char *[]){"1x1xf32=0.7", "1x1xf32=1.3"});
    check_pushed_runs(main_function(program), &inputs, !is_loose);
    pc_tensors_release(&inputs);
    pc_program_free(program);
  }
}

Test(tiles, each_range_is_as_wide_as_its_own_terms_make_it) {
  for (int i = 0; i < 40; i++) {
    pc_random random = pc_random_for(5, (uint64_t)i);
    problem conv = draw_real_problem(&random, 64 << i % 13, PC_F32);
    pc_tensors sums = plain_sums(&conv, false), sizes = plain_sums(&conv, true);
    pc_reference reference = {0};
    pc_use_kernels(pc_runnable_kernels(i % 3));
    CHECK_OK(pc_run_reference(main_function(conv.program), &conv.inputs, &reference, &diag));
    double growth = expm1(0x1p-23 * (double)(pc_shape_count(conv.counts + CHANNEL, 3) + 1));
    for (int64_t k = 0; k < pc_tensor_count(sums.items); k++) {
      pc_allowed allowed = pc_allowed_for(&reference, 0, k);
      double sum = ((float *)sums.items[0].view.data)[k],
             size = ((float *)sizes.items[0].view.data)[k];
      double slack = size * 0x1p-23 * (1 + growth);
      CHECK(fabs(pc_float_decode(PC_F32, allowed.low) - (sum - growth * size)) <= slack);
      CHECK(fabs(pc_float_decode(PC_F32, allowed.high) - (sum + growth * size)) <= slack);
    }
    pc_reference_release(&reference);
    pc_tensors_release(&sums);
    pc_tensors_release(&sizes);
    tear_down(&conv);
  }
}
