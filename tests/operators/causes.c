// Reports name the cause of each fault where the case shows it, and never another.
#include "tests/operators/problems.h"

SUITE(causes);

#define IMAGE "batch=2 in_channels=6 size=11x14 "
#define WINDOWS IMAGE "window=3x4 stride=3x2 padding=1x2 "
#define OVERHANG IMAGE "window=4x5 stride=3x4 padding=1x0 ceil_mode=true "
#define DILATED IMAGE "window=3x4 stride=2x1 dilation=3x2 padding=1x1 "
#define PAD "pad2d " IMAGE "padding=2x3 padding_high=4x2 "

static const struct {
  const char *problem;
  pc_fill_style style;
} triggers[VARIANT_COUNT] = {
    [pool_ignores_ceil_mode] = {"max_pool2d " OVERHANG, PC_FILL_FINITE_BITS},
    [pool_swaps_strides] = {"avg_pool2d count_include_pad=true " WINDOWS, PC_FILL_SMALL},
    [pool_swaps_paddings] = {"max_pool2d " IMAGE "window=5x5 padding=1x4 padding_high=3x2",
                             PC_FILL_FINITE_BITS},
    [pool_drops_channel_tail] = {"max_pool2d in_channels=70 size=3x3 window=2",
                                 PC_FILL_FINITE_BITS},
    [max_starts_from_zero] = {"max_pool2d " IMAGE "window=1x2 padding=0x1", PC_FILL_SMALL},
    [max_pads_with_zero] = {"max_pool2d " WINDOWS, PC_FILL_NEGATIVE},
    [max_starts_from_finite] = {"max_pool2d " WINDOWS, PC_FILL_LOWEST},
    [max_drops_nan] = {"max_pool2d " DILATED, PC_FILL_SPECIAL},
    [max_ignores_dilation] = {"max_pool2d " DILATED, PC_FILL_FINITE_BITS},
    [max_clamps_dilated_start] = {"max_pool2d " DILATED, PC_FILL_FINITE_BITS},
    [max_reads_next_row] = {"max_pool2d " OVERHANG, PC_FILL_FINITE_BITS},
    [max_compares_float_bits] = {"max_pool2d dtype=f16 " WINDOWS, PC_FILL_NEGATIVE},
    [max_compares_unsigned] = {"max_pool2d dtype=i8 " WINDOWS, PC_FILL_FINITE_BITS},
    [avg_counts_padding] = {"avg_pool2d " WINDOWS, PC_FILL_SMALL},
    [avg_never_counts_padding] = {"avg_pool2d count_include_pad=true " WINDOWS, PC_FILL_SMALL},
    [avg_counts_overhang] = {"avg_pool2d count_include_pad=true " OVERHANG, PC_FILL_SMALL},
    [avg_sums_in_16_bits] = {"avg_pool2d dtype=bf16 " WINDOWS, PC_FILL_PRECISE},
    [avg_has_f16_reciprocal] = {"avg_pool2d " WINDOWS, PC_FILL_SMALL},
    [avg_masks_by_multiplying] = {"avg_pool2d batch=40 size=9x9 window=3 padding=1",
                                  PC_FILL_SPECIAL},
    [col2im_overwrites] = {"col2im2d " WINDOWS, PC_FILL_SMALL},
    [col2im_skips_zeroing] = {"col2im2d " WINDOWS, PC_FILL_SMALL},
    [col2im_has_channels_inside] = {"col2im2d " WINDOWS, PC_FILL_SMALL},
    [col2im_ignores_dilation] = {"col2im2d " DILATED, PC_FILL_SMALL},
    [col2im_truncates_division] = {"col2im2d " WINDOWS, PC_FILL_SMALL},
    [pad_is_symmetric] = {PAD "mode=reflect", PC_FILL_COUNTING},
    [pad_leaves_corners] = {PAD "mode=replicate", PC_FILL_COUNTING},
    [pad_wraps_by_remainder] = {PAD "mode=circular", PC_FILL_COUNTING},
    [pad_ignores_value] = {PAD "pad_value=-5", PC_FILL_COUNTING},
    [pad_goes_through_f64] = {PAD "mode=reflect dtype=f16", PC_FILL_ANY_BITS},
};

// Null if none is named.
static const char *cause_of(const pc_problem *problem, pc_fill_style style, variant kind,
                            uint64_t seed) {
  pc_tensors inputs = fill_input(problem, style, 0, seed);
  pc_causes causes;
  judge_naive_loops(problem, &inputs, kind, 0, &causes);
  pc_tensors_release(&inputs);
  return causes.is_named ? causes.candidates->id : NULL;
}

Test(causes, are_named) {
  for (variant kind = plain_loops; kind < VARIANT_COUNT; kind++) {
    if (!variants[kind].cause)
      continue;
    pc_problem problem = parse_problem(triggers[kind].problem);
    const char *cause = cause_of(&problem, triggers[kind].style, kind, 1);
    test_subject = variants[kind].name;
    CHECK_TEXT(cause ? cause : "none", variants[kind].cause);
  }
}

Test(causes, are_never_wrong) {
  int named = 0;
  for (variant kind = plain_loops; kind < VARIANT_COUNT; kind++) {
    for (int i = 0; variants[kind].cause && i < 40; i++) {
      pc_random random = pc_random_for(kind, (uint64_t)i);
      pc_problem problem = draw_problem(&random, parse_problem(triggers[kind].problem).op);
      const pc_operator_table *table = pc_operators[problem.op];
      const char *cause =
          cause_of(&problem, table->styles[i % table->style_count], kind, (uint64_t)i);
      CHECK_THAT(!cause || !strcmp(cause, variants[kind].cause), "%s is taken for %s",
                 variants[kind].name, cause);
      named += cause != NULL;
    }
  }
  CHECK_THAT(named > 200, "only %d are named", named);
}
