// The reference against naive loops, and what it allows and refuses.
#include "tests/operators/problems.h"

SUITE(reference);

// Counts the elements that differ by rounding.
static int64_t check_agreement(pc_operator op, variant kind, int count) {
  const pc_operator_table *table = pc_operators[op];
  int64_t rounded_elements = 0;
  for (int i = 0; i < count; i++) {
    pc_random random = pc_random_for(kind, (uint64_t)i);
    pc_problem problem = draw_problem(&random, op);
    pc_fill_style style = table->styles[i % table->style_count];
    pc_tensors inputs = fill_input(&problem, style, 0, (uint64_t)i);
    pc_verdict verdict = judge_naive_loops(&problem, &inputs, kind, 0, NULL);
    CHECK_THAT(!verdict.failure, "on %s: %s", pc_fill_style_name(style), verdict.detail.message);
    rounded_elements += verdict.within_bound;
    pc_tensors_release(&inputs);
  }
  return rounded_elements;
}

Test(reference, max_pool_is_exact) {
  CHECK_EQUAL(check_agreement(PC_MAX_POOL, plain_loops, 400), 0);
  CHECK_EQUAL(check_agreement(PC_MAX_POOL, max_takes_last_tie, 100), 0);
}

Test(reference, avg_pool_is_exact) {
  CHECK_EQUAL(check_agreement(PC_AVG_POOL, plain_loops, 400), 0);
}

Test(reference, avg_pool_may_scale_in_other_ways) {
  for (variant kind = avg_by_reciprocal; kind <= avg_sums_in_f64; kind++)
    CHECK(check_agreement(PC_AVG_POOL, kind, 100) > 0);
}

Test(reference, col2im_is_exact) { CHECK_EQUAL(check_agreement(PC_COL2IM, plain_loops, 300), 0); }

Test(reference, col2im_may_sum_in_f32) {
  CHECK(check_agreement(PC_COL2IM, col2im_sums_in_f32, 200) > 0);
}

Test(reference, pad_is_exact) { CHECK_EQUAL(check_agreement(PC_PAD, plain_loops, 400), 0); }

static pc_verdict judge(const char *text, pc_fill_style style, variant kind, unsigned math) {
  pc_problem problem = parse_problem(text);
  pc_tensors inputs = fill_input(&problem, style, 0, 1);
  pc_verdict verdict = judge_naive_loops(&problem, &inputs, kind, math, NULL);
  pc_tensors_release(&inputs);
  return verdict;
}

Test(reference, an_average_gets_only_a_few_roundings) {
  const char *text = "avg_pool2d in_channels=8 size=9x9 window=3x3";
  pc_verdict verdict = judge(text, PC_FILL_SMALL, avg_scales_each_term, 0);
  CHECK(!verdict.failure && verdict.within_bound > 0 && verdict.width.relative < 1e-5);
  CHECK_EQUAL(judge(text, PC_FILL_SMALL, avg_has_f16_reciprocal, 0).failure, PC_WRONG_VALUE);
  CHECK_EQUAL(judge(text, PC_FILL_SMALL, avg_has_f16_reciprocal, PC_MATH_REASSOC).failure,
              PC_WRONG_VALUE);
}

Test(reference, an_average_in_16_bits_must_be_declared) {
  const char *text = "avg_pool2d dtype=bf16 in_channels=8 size=9x9 window=3x3";
  CHECK_EQUAL(judge(text, PC_FILL_PRECISE, avg_sums_in_16_bits, 0).failure, PC_WRONG_VALUE);
  CHECK(!judge(text, PC_FILL_PRECISE, avg_sums_in_16_bits, PC_MATH_PARTIAL16).failure);
}

Test(reference, ceil_mode_adds_a_window_unless_it_starts_in_the_padding) {
  static const struct {
    const char *words;
    int64_t floor, ceil;
  } rows[] = {
      {"size=5 window=2 stride=2", 2, 3},           {"size=4 window=2 stride=2", 2, 2},
      {"size=5 window=2 stride=2 padding=1", 3, 3}, {"size=4 window=3 stride=2 padding=1", 2, 3},
      {"size=5 window=1 stride=3", 2, 2},           {"size=8 window=3 stride=2 dilation=2", 2, 3}};
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    CHECK_EQUAL(parse_problem(text_of("max_pool1d %s", rows[i].words)).out_size[0], rows[i].floor);
    CHECK_EQUAL(parse_problem(text_of("max_pool1d ceil_mode=true %s", rows[i].words)).out_size[0],
                rows[i].ceil);
  }
  CHECK_EQUAL(parse_problem("max_pool1d size=2 window=3 stride=2 ceil_mode=true").out_size[0], 1);
}

Test(reference, problems_without_one_meaning_are_refused) {
  static const char *const rows[][2] = {
      {"max_pool1d size=4 window=2 padding=2 padding_high=0", "window 0 along W lies wholly in"},
      {"max_pool2d size=4x4 window=2x2 padding_high=2x0", "window 4 along H lies wholly in"},
      {"max_pool1d size=1 window=2 dilation=2 padding=2", "window 1 along W lies wholly in"},
      {"avg_pool1d size=4 window=2 padding=2", "no average without count_include_pad"},
      {"max_pool1d size=2 window=3 stride=2", "would be empty in W: the image has 2, the window"},
      {"col2im1d size=2 window=3", "would be empty in W"},
      {"pad1d size=3 padding_high=3 mode=reflect", "whose size is 3, is at most 2, not 3"},
      {"pad2d size=3x9 padding=4x4 mode=circular", "of H, whose size is 3, is at most 3, not 4"},
      {"pad1d size=3 mode=reflect pad_value=1", "pad_value=1 means nothing"}};
  for (int i = 0; i < PC_COUNT_OF(rows); i++)
    CHECK_FAILS(pc_problem_parse(rows[i][0], &(pc_problem){0}, &diag), PC_INVALID, rows[i][1]);
  CHECK_FAILS(pc_problem_parse("avg_pool2d size=5000 window=5000", &(pc_problem){0}, &diag),
              PC_LIMIT, "at most 16777216 elements");
  CHECK_FAILS(pc_problem_parse("max_pool1d size=1000000000 window=2 dilation=2000000000 "
                               "padding=2000000000 stride=2",
                               &(pc_problem){0}, &diag),
              PC_LIMIT, "with a dilation over its size");
}
