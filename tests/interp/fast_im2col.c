// The im2col evaluator against pc_im2col_origin().
#include "tests/interp/callers_memory.h"
#include "tests/interp/definitions.h"

DEFINITION_SUITE(fast_im2col);

static int wrong_candidates_tried;

static pc_origin origin_of(const void *op, const int64_t *position) {
  return pc_im2col_origin(op, position);
}

static int digit_count(const pc_im2col_desc *op) { return op->input.rank + op->m_count; }

static void add_result_dims(pc_random *random, pc_im2col_desc *op, int digits, int rank_limit) {
  op->output.rank++;
  for (int i = 0; i < digits; i++) {
    op->output.rank += i > 0 && op->output.rank < rank_limit && pc_chance(random, 35);
    op->output_size_counts[op->output.rank - 1]++;
  }
}

static void draw_layout(pc_random *random, pc_im2col_desc *op) {
  op->batch_count = pc_below(random, 3);
  op->m_count = pc_below(random, 4);
  op->k_count = pc_below(random, 3);
  op->input.rank = op->batch_count + op->m_count + op->k_count;
  int dims[2 * PC_MAX_RANK] = {0};
  pc_shuffled(random, dims, op->input.rank);
  memcpy(op->batch_pos, dims, sizeof op->batch_pos);
  memcpy(op->m_pos, dims + op->batch_count, sizeof op->m_pos);
  memcpy(op->k_pos, dims + op->batch_count + op->m_count, sizeof op->k_pos);
  pc_shuffled(random, op->input_k_perm, op->m_count + op->k_count);
  for (int i = 0; i < op->batch_count; i++)
    add_result_dims(random, op, 1, PC_MAX_RANK);
  add_result_dims(random, op, op->m_count, PC_MAX_RANK - 1);
  add_result_dims(random, op, op->m_count + op->k_count, PC_MAX_RANK);
  pc_shuffled(random, op->output_perm, op->output.rank);
  for (int i = 0; i < op->m_count; i++) {
    op->strides[i] = pc_between(random, !pc_chance(random, 10), 2);
    op->dilations[i] = pc_between(random, !pc_chance(random, 10), 2);
  }
}

static void draw_sizes(pc_random *random, pc_im2col_desc *op, int64_t elements) {
  int count = digit_count(op);
  for (int i = 0; i < count; i++)
    op->output_sizes[i] = 1;
  while (count > 0 && pc_shape_count(op->output_sizes, count) < elements) {
    int64_t *size = &op->output_sizes[pc_below(random, count)];
    *size += pc_between(random, 1, *size);
  }
}

// A tile, perhaps inside output padding.
static void draw_tile(pc_random *random, pc_im2col_desc *op, int64_t most_cut) {
  const int64_t *sizes = op->output_sizes;
  for (int c = 0; c < op->output.rank; sizes += op->output_size_counts[c++]) {
    int a = 0;
    while (op->output_perm[a] != c)
      a++;
    int64_t total = pc_shape_count(sizes, op->output_size_counts[c]);
    int64_t cut = pc_chance(random, 50) ? pc_between(random, 0, pc_min(total - 1, most_cut)) : 0;
    op->output_pad_low[a] = pc_chance(random, 10) ? pc_between(random, 1, 2) : 0;
    op->output_pad_high[a] = pc_chance(random, 10) ? pc_between(random, 1, 2) : 0;
    op->offsets[c] = pc_between(random, 0, cut) - op->output_pad_low[a];
    op->output.shape[a] = op->output_pad_low[a] + total - cut + op->output_pad_high[a];
  }
}

// The padded input is made exactly as large as the tile needs, so that any less is undefined.
static void fit_input(pc_random *random, pc_im2col_desc *op) {
  int64_t reach[PC_MAX_RANK] = {0};
  PC_FOR_EACH_POSITION (position, &op->output) {
    pc_origin origin = pc_im2col_origin(op, position);
    for (int d = 0; d < op->input.rank && origin.kind != PC_OUTPUT_PADDING; d++)
      reach[d] = pc_max(reach[d], origin.coordinate[d] + 1);
  }
  for (int d = 0; d < op->input.rank; d++) {
    int64_t most = pc_min(reach[d] / 2, 3);
    op->input_pad_low[d] = pc_chance(random, 40) ? pc_between(random, -1, most) : 0;
    op->input_pad_high[d] = pc_chance(random, 40) ? pc_between(random, -1, most) : 0;
    op->input.shape[d] = reach[d] - op->input_pad_low[d] - op->input_pad_high[d];
  }
}

static void perturb(pc_random *random, pc_im2col_desc *op) {
  const struct {
    int64_t *values;
    int count;
    bool may_be_negative;
  } lists[] = {
      {op->input.shape, op->input.rank, false},    {op->output.shape, op->output.rank, false},
      {op->output_sizes, digit_count(op), false},  {op->strides, op->m_count, false},
      {op->dilations, op->m_count, false},         {op->offsets, op->output.rank, true},
      {op->input_pad_low, op->input.rank, true},   {op->input_pad_high, op->input.rank, true},
      {op->output_pad_low, op->output.rank, true}, {op->output_pad_high, op->output.rank, true}};
  int list = pc_below(random, PC_COUNT_OF(lists));
  if (lists[list].count == 0)
    return;
  int64_t *value = &lists[list].values[pc_below(random, lists[list].count)];
  *value += pc_chance(random, 50) && (*value > 0 || lists[list].may_be_negative) ? -1 : 1;
}

static const char *program_of(const pc_im2col_desc *op) {
  const char *sizes = "", *input = type_text("tensor", &op->input),
             *output = type_text("tensor", &op->output), *dtype = pc_dtype_name(op->input.dtype);
  for (int c = 0, first = 0; c < op->output.rank; first += op->output_size_counts[c++])
    sizes = text_of("%s%s%s", sizes, c ? ", " : "",
                    list_text(op->output_sizes + first, op->output_size_counts[c]));
  int in_rank = op->input.rank, out_rank = op->output.rank;
  return text_of(
      "func.func @main(%%input: %s, %%pad: %s) -> %s {\n"
      "  %%init = tensor.empty() : %s\n"
      "  %%0 = iree_linalg_ext.im2col strides = %s dilations = %s kernel_size = %s\n"
      "      offsets = %s output_sizes = [%s]\n"
      "      batch_pos = %s m_pos = %s k_pos = %s input_k_perm = %s output_perm = %s\n"
      "      input_pad_low = %s input_pad_high = %s output_pad_low = %s output_pad_high = %s\n"
      "      pad_value(%%pad : %s) ins(%%input : %s) outs(%%init : %s) -> %s\n"
      "  return %%0 : %s\n}",
      input, dtype, output, output, list_text(op->strides, op->m_count),
      list_text(op->dilations, op->m_count), list_text(op->kernel_size, op->m_count),
      list_text(op->offsets, out_rank), sizes, dims_text(op->batch_pos, op->batch_count),
      dims_text(op->m_pos, op->m_count), dims_text(op->k_pos, op->k_count),
      dims_text(op->input_k_perm, op->m_count + op->k_count), dims_text(op->output_perm, out_rank),
      list_text(op->input_pad_low, in_rank), list_text(op->input_pad_high, in_rank),
      list_text(op->output_pad_low, out_rank), list_text(op->output_pad_high, out_rank), dtype,
      input, output, output, output);
}

static void check_op(pc_random *random, const pc_im2col_desc *op, outcomes *seen) {
  pc_tensors inputs = {0};
  add_input(random, &op->input, &inputs);
  add_input(random, &(pc_view){.dtype = op->input.dtype}, &inputs);
  const char *text = program_of(op);
  check_gather(text, &inputs, origin_of, op, &op->output, seen);
  wrong_candidates_tried += check_callers_memory(random, text, &inputs);
  pc_tensors_release(&inputs);
}

static pc_im2col_desc draw_op(pc_random *random, pc_dtype dtype, int64_t elements,
                              int64_t most_cut) {
  pc_im2col_desc op = {.input.dtype = dtype, .output.dtype = dtype};
  draw_layout(random, &op);
  draw_sizes(random, &op, elements);
  draw_tile(random, &op, most_cut);
  fit_input(random, &op);
  return op;
}

static outcomes check_small_ops(uint64_t seed, int count, int perturbations) {
  outcomes seen = {0};
  for (int i = 0; i < count; i++) {
    pc_random random = pc_random_for(seed, (uint64_t)i);
    pc_dtype dtype = draw_dtype(&random);
    pc_im2col_desc op = draw_op(&random, dtype, pc_between(&random, 1, 200), INT64_MAX);
    for (int done = 0; done < perturbations; done++)
      perturb(&random, &op);
    check_op(&random, &op, &seen);
  }
  return seen;
}

Test(fast_im2col, every_element_is_the_one_that_the_definition_names) {
  outcomes seen = check_small_ops(1, 1000, 0);
  CHECK_EQUAL(seen.undefined, 0);
  CHECK(seen.by_origin[PC_FROM_SOURCE] > 10000 && seen.by_origin[PC_INPUT_PADDING] > 10000 &&
        seen.by_origin[PC_OUTPUT_PADDING] > 10000);
  CHECK(wrong_candidates_tried > 10000);
}

Test(fast_im2col, undefined_behaviour_is_reported_exactly_when_some_position_has_it) {
  outcomes seen = check_small_ops(2, 2000, 2);
  CHECK(seen.defined > 400 && seen.undefined > 400);
  CHECK(seen.by_origin[PC_BAD_INDEX] > 1000 && seen.by_origin[PC_BAD_COORDINATE] > 1000);
}

Test(fast_im2col, large_results_are_shared_among_threads) {
  outcomes seen = {0};
  for (uint64_t i = 0; seen.defined < 10; i++) {
    pc_random random = pc_random_for(3, i);
    pc_im2col_desc op = draw_op(&random, PC_I64, LARGE_BYTES / 8, 1);
    if (pc_view_count(&op.output) >= LARGE_BYTES / 8 && pc_view_count(&op.output) < LARGE_BYTES / 4)
      check_op(&random, &op, &seen);
    CHECK_EQUAL(seen.undefined, 0);
  }
}

// [rows, window, length], from rows of an image that has one dim.
static pc_im2col_desc sliding_op(pc_dtype dtype, int64_t rows, int64_t window, int64_t length,
                                 int64_t stride, int64_t pad) {
  return (pc_im2col_desc){.input = {.dtype = dtype,
                                    .rank = 2,
                                    .shape = {rows, (length - 1) * stride + window - 2 * pad}},
                          .output = {.dtype = dtype, .rank = 3, .shape = {rows, window, length}},
                          .batch_count = 1,
                          .m_count = 1,
                          .m_pos = {1},
                          .strides = {stride},
                          .dilations = {1},
                          .output_perm = {0, 2, 1},
                          .output_size_counts = {1, 1, 1},
                          .output_sizes = {rows, length, window},
                          .input_pad_low = {0, pad},
                          .input_pad_high = {0, pad}};
}

Test(fast_im2col, runs_of_every_length_and_step_are_moved_whole) {
  static const pc_dtype dtypes[] = {PC_I8, PC_F16, PC_F32, PC_I64};
  pc_random random = pc_random_for(4, 0);
  outcomes seen = {0};
  for (int t = 0; t < PC_COUNT_OF(dtypes); t++) {
    int64_t size = (int64_t)pc_dtype_size(dtypes[t]);
    for (int64_t length = 1; length * size < 6000; length += length * size < 200 ? 1 : length / 2) {
      for (int64_t stride = 1; stride <= 3; stride++) {
        pc_im2col_desc op = sliding_op(dtypes[t], 1, 1, length, stride, 0);
        check_op(&random, &op, &seen);
      }
      pc_im2col_desc padding = sliding_op(dtypes[t], 1, 1, 2 * length + 1, 1, length);
      check_op(&random, &padding, &seen);
    }
  }
  CHECK_EQUAL(seen.undefined, 0);
  CHECK(wrong_candidates_tried > 50000);
}

Test(fast_im2col, a_wide_window_has_more_boxes_than_are_held_at_once) {
  pc_random random = pc_random_for(5, 0);
  outcomes seen = {0};
  for (int64_t stride = 1; stride <= 2; stride++) {
    pc_im2col_desc op = sliding_op(PC_I64, 2, 151, 290, stride, 75);
    check_op(&random, &op, &seen);
  }
  CHECK_EQUAL(seen.defined, 2);
}

Test(fast_im2col, results_of_several_blocks_may_be_any_tile) {
  outcomes seen = {0};
  for (uint64_t i = 0; seen.defined < 25; i++) {
    pc_random random = pc_random_for(6, i);
    pc_im2col_desc op = draw_op(&random, PC_I64, 40000, 40);
    if (pc_view_count(&op.output) >= 30000 && pc_view_count(&op.output) < 90000)
      check_op(&random, &op, &seen);
    CHECK_EQUAL(seen.undefined, 0);
  }
}

Test(fast_im2col, short_runs_that_recur_are_shuffled) {
  outcomes seen = {0};
  for (uint64_t i = 0; seen.defined < 60; i++) {
    pc_random random = pc_random_for(8, i);
    pc_dtype dtype = draw_dtype(&random);
    int64_t length = pc_between(&random, 5, 30), stride = pc_between(&random, 1, 3);
    pc_im2col_desc op = i % 2 ? draw_op(&random, dtype, 30000, (int64_t)(i % 4))
                              : sliding_op(dtype, 9000 / length, 3, length, stride, i % 4 > 0);
    if (pc_view_count(&op.output) >= 15000 && pc_view_count(&op.output) < 60000)
      check_op(&random, &op, &seen);
    CHECK_EQUAL(seen.undefined, 0);
  }
  CHECK(fewest_tiles_moved() > 10000);
}

Test(fast_im2col, steps_and_pads_near_the_index_limit_do_not_overflow) {
  pc_random random = pc_random_for(7, 0);
  outcomes seen = {0};
  for (int shift = 20; shift < 59; shift++) {
    int64_t far = (int64_t)1 << shift;
    pc_im2col_desc op = sliding_op(PC_F32, 2, 3, 3, far, far);
    op.input.shape[1] = 300;
    check_op(&random, &op, &seen);
    op.dilations[0] = far;
    op.input_pad_high[1] = 3 * far;
    check_op(&random, &op, &seen);
  }
  CHECK_EQUAL(seen.undefined, 0);
  CHECK(seen.by_origin[PC_FROM_SOURCE] > 300);
}
