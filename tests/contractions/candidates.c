// The Freivalds check of a candidate output: every wrong element is counted, and the first located.
#include "check/compare/judge.h"
#include "interp/fast/contraction.h"
#include "tests/contractions/problems.h"

#include <math.h>

SUITE(candidates);

// Returns whether the candidate was confirmed without a reference tensor.
static bool check_candidate(const problem *conv, const pc_tensors *candidate,
                            const pc_tensors *right) {
  const pc_view *view = &candidate->items[0].view;
  int64_t wrong = 0, first = -1;
  for (int64_t i = pc_view_count(view) - 1; i >= 0; i--) {
    if (pc_tensor_get(candidate->items, i).bits != pc_tensor_get(right->items, i).bits) {
      wrong++;
      first = i;
    }
  }
  pc_reference reference = {0};
  pc_verdict verdict;
  CHECK_OK(pc_judge_candidate(main_function(conv->program), &conv->inputs, candidate, &reference,
                              &verdict, &diag));
  CHECK_EQUAL(verdict.elements, pc_view_count(view));
  CHECK_EQUAL(verdict.mismatches, wrong);
  if (wrong) {
    CHECK_EQUAL(pc_view_offset(view, verdict.first), first);
    check_same_tensors(&reference.outputs, right);
  }
  bool is_borrowed = reference.outputs.items[0].view.data == view->data;
  pc_reference_release(&reference);
  return is_borrowed;
}

static void add_to(const pc_view *view, int64_t index, double change) {
  size_t size = pc_dtype_size(view->dtype);
  uint64_t bits = pc_load_bits(view->data, size, index);
  pc_store_bits(view->data, size, index,
                pc_dtype_is_float(view->dtype)
                    ? pc_float_encode(view->dtype, pc_float_decode(view->dtype, bits) + change)
                    : bits + (uint64_t)(int64_t)change);
}

// Faults that an equal weight for each channel, or a check that rounds, would not see.
static void spoil(const problem *conv, const pc_view *view, int kind, pc_random *random) {
  int64_t count = pc_view_count(view), index = pc_between(random, 0, count - 1), neighbour = index;
  size_t size = pc_dtype_size(view->dtype);
  bool is_float = pc_dtype_is_float(view->dtype);
  for (int d = 0; d < view->rank; d++)
    if (conv->orders[2][d] == FEATURE && view->shape[d] > 1)
      neighbour += index / view->strides[d] % view->shape[d] ? -view->strides[d] : view->strides[d];
  if (kind == 0) {
    add_to(view, index, 1);
    add_to(view, neighbour, -1);
  } else if (kind == 1) {
    pc_store_bits(view->data, size, index, pc_load_bits(view->data, size, index) ^ 1);
  } else if (kind == 2) {
    add_to(view, index, is_float ? NAN : 0x1p30);
    add_to(view, neighbour, 1);
  } else if (kind == 3) {
    while (index < count - 1 && pc_load_bits(view->data, size, index))
      index++;
    pc_store_bits(view->data, size, index, is_float ? pc_float_encode(view->dtype, -0.0) : 1);
  } else {
    for (int64_t i = 0; i < count; i += 7)
      add_to(view, i, 2);
  }
}

Test(candidates, freivalds_finds_what_comparing_would) {
  for (int i = 0; i < 40; i++) {
    pc_random random = pc_random_for(6, (uint64_t)i);
    problem conv = draw_problem(&random, 1 << 7);
    conv.counts[FEATURE] = pc_max(conv.counts[FEATURE], pc_between(&random, 16, 40));
    while (pc_shape_count(conv.counts, LOOPS) < 1 << 18 ||
           conv.counts[ROW] * conv.counts[COLUMN] < 16)
      conv.counts[i % 4 ? ROW + pc_below(&random, 2) : FEATURE + pc_below(&random, 2)]++;
    conv.scale = i % 2 ? 1 : 0.25;
    set_up(&conv, &random);
    pc_tensors right = plain_sums(&conv, false), candidate = {0};
    CHECK_OK(pc_tensors_grow(&candidate, 1, &diag));
    // A few sums that wrap disagree with the check, and are made again in a copy.
    CHECK(check_candidate(&conv, &right, &right) || pc_dtype_size(conv.result) < 4);
    for (int kind = 0; kind < 5; kind++) {
      CHECK_OK(pc_tensor_clone(right.items, candidate.items, &diag));
      spoil(&conv, &candidate.items[0].view, kind, &random);
      check_candidate(&conv, &candidate, &right);
      pc_tensor_release(candidate.items);
    }
    pc_tensors_release(&candidate);
    pc_tensors_release(&right);
    tear_down(&conv);
  }
}

Test(candidates, freivalds_finds_the_same_among_rounded_sums) {
  for (int i = 0; i < 6; i++) {
    pc_random random = pc_random_for(13, (uint64_t)i);
    problem conv = draw_problem(&random, 1);
    memcpy(conv.counts, (int64_t[LOOPS]){2, 1 + i % 2, 24, 9, 11, 16, 3, 3}, sizeof conv.counts);
    conv.given = conv.result = PC_BF16;
    conv.sum = PC_F32;
    conv.magnitude = 4; // Sums spread by 80 quanta, so about 1 in 700 is past 256.
    conv.scale = 0.5;   // Integers would be multiplied out sooner than settled one by one.
    set_up(&conv, &random);
    pc_tensors right = plain_sums(&conv, false), candidate = {0};
    CHECK_OK(pc_tensors_grow(&candidate, 1, &diag));
    CHECK(check_candidate(&conv, &right, &right));
    int large = 0;
    for (int64_t k = 0; k < pc_tensor_count(right.items) && large < 8; k++) {
      if (fabs(pc_float_decode(PC_BF16, pc_tensor_get(right.items, k).bits)) < 64)
        continue;
      CHECK_OK(pc_tensor_clone(right.items, candidate.items, &diag));
      if (large++ % 2)
        ((uint16_t *)candidate.items[0].view.data)[k] ^= 1;
      else
        spoil(&conv, &candidate.items[0].view, 0, &random);
      check_candidate(&conv, &candidate, &right);
      pc_tensor_release(candidate.items);
    }
    CHECK(large >= 2);
    pc_tensors_release(&candidate);
    pc_tensors_release(&right);
    tear_down(&conv);
  }
}

// In doubles the sums and the candidate would both lose the 1 that tells them apart.
Test(candidates, integers_too_large_for_doubles_get_no_freivalds_check) {
  pc_random random = pc_random_for(7, 0);
  problem conv = {{1, 1, 32, 16, 16, 32, 1, 1},
                  1,
                  1,
                  0,
                  {{0, 1, 2, 3, 4}, {0, 1, 2, 3, 4}, {0, 1, 2, 3, 4}},
                  PC_I64,
                  PC_I64,
                  PC_I64,
                  .magnitude = 1,
                  .fills = true};
  set_up(&conv, &random);
  for (int64_t i = 0; i < pc_tensor_count(conv.inputs.items); i++)
    ((int64_t *)conv.inputs.items[0].view.data)[i] = ((int64_t)1 << 56) + 1;
  pc_tensors right = plain_sums(&conv, false), candidate = plain_sums(&conv, false);
  for (int64_t i = 0; i < pc_tensor_count(candidate.items); i++)
    ((int64_t *)candidate.items[0].view.data)[i] =
        ((int64_t *)candidate.items[0].view.data)[i] / ((int64_t)1 << 56) * ((int64_t)1 << 56);
  CHECK(!check_candidate(&conv, &candidate, &right));
  pc_tensors_release(&candidate);
  pc_tensors_release(&right);
  tear_down(&conv);
}

// The image takes over 4 MiB, so it is padded in three slabs, of which the last is short.
static problem large_image(pc_random *random, pc_dtype result, double scale) {
  problem conv = {{8, 1, 20, 24, 24, 4, 1, 3},
                  8,
                  1,
                  1,
                  {{0, 3, 4, 1, 2}, {0, 3, 4, 1, 2}, {0, 1, 2, 3, 4}},
                  PC_F32,
                  PC_F32,
                  result,
                  .magnitude = 7,
                  .scale = scale,
                  .fills = result != PC_F32};
  set_up(&conv, random);
  return conv;
}

Test(candidates, a_large_image_is_padded_and_checked_slab_by_slab) {
  for (int i = 0; i < 2; i++) {
    pc_random random = pc_random_for(9, (uint64_t)i);
    problem conv = large_image(&random, i ? PC_F16 : PC_F32, 1);
    pc_tensors right = plain_sums(&conv, false),
               candidate = run_function(main_function(conv.program), NULL, &conv.inputs, NULL);
    check_same_tensors(&candidate, &right);
    CHECK(check_candidate(&conv, &candidate, &right));
    for (int kind = 0; kind < 9; kind++) {
      pc_tensor_release(candidate.items);
      CHECK_OK(pc_tensor_clone(right.items, candidate.items, &diag));
      spoil(&conv, &candidate.items[0].view, kind % 3, &random);
      spoil(&conv, &candidate.items[0].view, kind / 3, &random);
      check_candidate(&conv, &candidate, &right);
    }
    pc_tensors_release(&candidate);
    pc_tensors_release(&right);
    tear_down(&conv);
  }
}

Test(candidates, a_sum_that_may_be_anything_is_marked_in_its_own_slab) {
  pc_random random = pc_random_for(10, 0);
  problem conv = large_image(&random, PC_F32, 1);
  const pc_view *image = &conv.inputs.items[0].view;
  float *pair = (float *)image->data + pc_view_offset(image, (int64_t[]){7, 7, 7, 0, 0});
  pair[0] = pair[1] = 3e38F;
  for (int64_t i = 0; i < pc_tensor_count(&conv.inputs.items[1]); i++)
    ((float *)conv.inputs.items[1].view.data)[i] = i % 2 ? 2 : -2;
  pc_reference reference = {0};
  CHECK_OK(pc_run_reference(main_function(conv.program), &conv.inputs, &reference, &diag));
  const pc_view *output = &reference.outputs.items[0].view;
  PC_FOR_EACH_POSITION (at, output)
    CHECK_EQUAL(pc_allowed_for(&reference, 0, pc_view_offset(output, at)).kind,
                at[0] == 7 && at[3] == 1 && at[4] == 1 ? PC_UNBOUNDED : PC_SAME_BITS);
  pc_reference_release(&reference);
  tear_down(&conv);
}

Test(candidates, sums_without_a_freivalds_check_are_compared_in_place) {
  for (int i = 0; i < 60; i++) {
    pc_random random = pc_random_for(11, (uint64_t)i);
    problem conv = draw_problem(&random, 16 << i % 14);
    conv.result = conv.sum;
    set_up(&conv, &random);
    pc_tensors right = plain_sums(&conv, false), candidate = plain_sums(&conv, false);
    CHECK(check_candidate(&conv, &candidate, &right));
    spoil(&conv, &candidate.items[0].view, 1, &random);
    CHECK(!check_candidate(&conv, &candidate, &right));
    pc_tensors_release(&candidate);
    pc_tensors_release(&right);
    tear_down(&conv);
  }
}

// The elements are multiples of 2^30, so only the padding makes a sum round.
Test(candidates, padding_that_is_put_off_still_counts_as_data) {
  pc_random random = pc_random_for(12, 0);
  problem conv = large_image(&random, PC_F16, 0x1p30);
  pc_run_report report;
  pc_tensors outputs = run_function(main_function(conv.program), NULL, &conv.inputs, &report);
  CHECK_EQUAL(report.inexact_sums, 1);
  pc_tensors_release(&outputs);
  tear_down(&conv);
}

// The verdicts above would be the same if the Freivalds check never ran.
Test(candidates, freivalds_confirms_a_matrix_product_and_repairs_a_row) {
  enum { SIDE = 64, COUNT = SIDE * SIDE };
  static float ones[COUNT], candidate[COUNT];
  for (int i = 0; i < COUNT; i++) {
    ones[i] = 1;
    candidate[i] = SIDE;
  }
  pc_contraction sums = {PC_FLOATS,
                         3,
                         {{SIDE, {SIDE, 0, SIDE, SIDE}}, {SIDE, {0, 1, 1, 1}}, {SIDE, {1, SIDE}}},
                         {ones, ones, candidate, candidate},
                         {PC_F32, PC_F32, PC_F32, PC_F32},
                         PC_F32,
                         .starts_at_zero = true};
  for (int is_wrong = 0; is_wrong < 2; is_wrong++) {
    candidate[777] = (float)(SIDE + is_wrong);
    pc_tensor result = {.view = {candidate, PC_F32, 1, {COUNT}, {1}}};
    bool is_done = false;
    CHECK_OK(pc_confirm_contraction(&sums, COUNT, SIDE, 1, &result, &is_done, &diag));
    CHECK(is_done && ((float *)result.view.data)[777] == SIDE);
    CHECK_EQUAL(result.view.data != candidate, is_wrong);
    pc_tensor_release(&result);
  }
}

// Every sum is 63, but for one of 257, which bf16 rounds to 256.
Test(candidates, freivalds_allows_rounded_sums_and_nothing_near_them) {
  enum { SIDE = 64, COUNT = SIDE * SIDE, LARGE = 5 * SIDE + 9 };
  static float left[COUNT], right[COUNT];
  static uint16_t candidate[COUNT];
  for (int i = 0; i < COUNT; i++) {
    left[i] = i % SIDE || i / SIDE == LARGE / SIDE ? 1 : 0;
    right[i] = i / SIDE ? 1 : i == LARGE % SIDE ? 194.0F : 0;
  }
  pc_contraction sums = {PC_FLOATS,
                         3,
                         {{SIDE, {SIDE, 0, SIDE, SIDE}}, {SIDE, {0, 1, 1, 1}}, {SIDE, {1, SIDE}}},
                         {left, right, candidate, candidate},
                         {PC_F32, PC_F32, PC_F32, PC_BF16},
                         PC_F32,
                         .starts_at_zero = true};
  // The second leaves the plain total of its row as it should be.
  const double large_and_next[][2] = {{256, 63}, {256, 64}, {258, 63}, {255, 63}, {256, 256}};
  for (int kind = 0; kind < PC_COUNT_OF(large_and_next); kind++) {
    for (int i = 0; i < COUNT; i++)
      candidate[i] = (uint16_t)pc_float_encode(
          PC_BF16, i == LARGE || i == LARGE + 1 ? large_and_next[kind][i - LARGE] : 63);
    pc_tensor result = {.view = {candidate, PC_BF16, 1, {COUNT}, {1}}};
    bool is_done = false;
    CHECK_OK(pc_confirm_contraction(&sums, COUNT, 257, 1, &result, &is_done, &diag));
    const uint16_t *made = result.view.data;
    CHECK(is_done);
    CHECK_EQUAL(made != candidate, kind > 0);
    CHECK_EQUAL(made[LARGE], pc_float_encode(PC_BF16, 256));
    CHECK_EQUAL(made[LARGE + 1], pc_float_encode(PC_BF16, 63));
    pc_tensor_release(&result);
  }
}
