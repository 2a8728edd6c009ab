// Programs of im2col. The op is drawn whole and untiled, the input is sized to fit it, and then a
// tile is cut from it.
#include "fuzz/families/im2col/im2col.h"
#include "fuzz/families/pad/pad.h"

static bool has_focus(const pc_generator *generator, pc_trait first, pc_trait second) {
  return generator->focus == first || generator->focus == second;
}

static void sort(pc_numbers *numbers) {
  for (int i = 1; i < numbers->count; i++)
    for (int j = i; j > 0 && numbers->at[j - 1] > numbers->at[j]; j--)
      pc_numbers_swap(numbers, j - 1, j);
}

static pc_numbers draw_order(pc_generator *generator, int count, bool is_shuffled, bool is_cycle) {
  pc_numbers order = pc_numbers_from(0, count);
  pc_numbers shuffled = is_shuffled || is_cycle ? pc_draw_permutation(generator, count) : order;
  for (int i = 0; i < 3 && is_cycle && count >= 3; i++)
    order.at[shuffled.at[i]] = shuffled.at[(i + 1) % 3];
  return is_cycle ? order : shuffled;
}

static int draw_spatial_count(pc_generator *generator, bool is_model_like) {
  pc_random *random = generator->random;
  if (pc_draw_corner_trait(generator, PC_SPATIAL_OTHER, is_model_like ? 0 : 4))
    return pc_chance(random, 50) ? 4 : 0;
  uint64_t counts = ~generator->recipe->support.lacks >> PC_SPATIAL_1D & 7;
  if (generator->focus >= PC_SPATIAL_1D && generator->focus <= PC_SPATIAL_3D)
    return 1 + (int)(generator->focus - PC_SPATIAL_1D);
  if (generator->focus == PC_LONG_DIMS && counts > 1)
    counts &= ~(uint64_t)1;
  return counts ? 1 + pc_pick_bit(random, counts) : 0;
}

static void draw_positions(pc_generator *generator, pc_im2col_spec *op, bool is_model_like) {
  pc_random *random = generator->random;
  int batches = pc_draw_trait(generator, PC_NO_BATCH_DIM, 30) ? 0
                : is_model_like                               ? 1
                                                              : 1 + pc_below(random, 2);
  int spatial = draw_spatial_count(generator, is_model_like);
  int channels = is_model_like                                     ? 1
                 : pc_draw_trait(generator, PC_SEVERAL_K_DIMS, 45) ? 2
                                                                   : !pc_draw_corner(generator, 8);
  int rank = batches + spatial + channels;
  pc_numbers dims = draw_order(generator, rank, !is_model_like, false);
  if (is_model_like && generator->focus != PC_CHANNELS_LAST &&
      pc_draw_trait(generator, PC_CHANNELS_FIRST,
                    pc_allows(generator, PC_CHANNELS_LAST) ? 40 : 100))
    for (int i = batches; i < rank; i++)
      dims.at[i] = i + 1 < rank ? i + 1 : batches;
  op->batch_pos = pc_numbers_of(dims.at, batches);
  op->m_pos = pc_numbers_of(dims.at + batches, spatial);
  op->k_pos = pc_numbers_of(dims.at + batches + spatial, channels);
  if (!pc_draw_trait(generator, PC_UNSORTED_DIMS, 60)) {
    sort(&op->m_pos);
    sort(&op->k_pos);
  }
  if (!pc_allows(generator, PC_UNSORTED_DIMS))
    sort(&op->batch_pos);
  op->slack = op->input_low = op->input_high = pc_numbers_filled(0, rank);
  op->k_perm = draw_order(generator, spatial + channels,
                          pc_draw_trait(generator, PC_PERMUTED_K, is_model_like ? 15 : 70),
                          pc_allows(generator, PC_PERMUTED_K) && generator->focus == PC_CYCLED_K);
}

static void draw_windows(pc_generator *generator, pc_im2col_spec *op, int64_t *taps) {
  pc_random *random = generator->random;
  for (int i = 0; i < op->m_pos.count; i++) {
    taps[i] = pc_between(random, 1, pc_chance(random, 15) ? 7 : 3);
    pc_numbers_append(&op->strides, pc_draw_step(generator, PC_STRIDES, 30), PC_STATIC);
    pc_numbers_append(&op->dilations, pc_draw_step(generator, PC_DILATIONS, 35), PC_STATIC);
    if (pc_draw_corner_trait(generator, PC_NEGATIVE_AMOUNTS, 1) && pc_chance(random, 30))
      (pc_chance(random, 50) ? &op->strides : &op->dilations)->at[i] = 0;
  }
}

static int long_entry(const pc_generator *generator, const pc_im2col_spec *op) {
  if (generator->long_dim == PC_LONG_CHANNEL && op->k_pos.count > 0)
    return pc_inner_entry(op, (int)op->k_pos.at[0]);
  return generator->long_dim == PC_LONG_BATCH
             ? 0
             : op->batch_pos.count + pc_long_entry(generator, op->m_pos.count);
}

static void draw_sizes(pc_generator *generator, pc_im2col_spec *op, pc_dtype dtype) {
  pc_random *random = generator->random;
  int batches = op->batch_pos.count, spatial = op->m_pos.count, rank = op->slack.count;
  int64_t taps[PC_MAX_RANK] = {0}, *sizes = op->sizes.at;
  int windows[PC_MAX_RANK] = {0};
  op->starts = pc_numbers_filled(0, op->sizes.count = rank + spatial);
  for (int i = 0; i < op->sizes.count; i++)
    sizes[i] = i < batches ? pc_between(random, 1, 3) : pc_draw_extent(generator, dtype);
  draw_windows(generator, op, taps);
  for (int i = 0; i < spatial; i++)
    sizes[windows[i] = pc_inner_entry(op, (int)op->m_pos.at[i])] = taps[i];
  bool has_channel_rows = rank > 0 && pc_numbers_find(&op->m_pos, rank - 1) < 0;
  pc_fit_budget(generator, dtype, generator->budget, sizes, op->sizes.count,
                has_channel_rows ? pc_inner_entry(op, rank - 1) : -1);
  if (pc_maybe_draw_many_taps(generator, taps, spatial)) {
    for (int i = 0; i < op->sizes.count; i++)
      sizes[i] = 1 + pc_chance(random, 30);
    for (int i = 0; i < spatial; i++)
      sizes[windows[i]] = taps[i];
  }
  for (int i = 0; i < spatial; i++) {
    if (pc_draw_trait(generator, PC_FULL_WINDOWS, 0) && (i == 0 || pc_chance(random, 50)))
      sizes[batches + i] = 1;
    if (!pc_allows(generator, PC_OBLONG_WINDOWS))
      sizes[windows[i]] = sizes[windows[0]];
  }
  pc_maybe_make_extreme(generator, sizes, op->sizes.count, long_entry(generator, op));
  for (int i = 0; i < batches && !pc_allows(generator, PC_BATCHES); i++)
    sizes[i] = 1;
  op->kernel_size.count = spatial;
}

// Splits so many entries into result dims, at most `room` of them.
static void draw_grouping(pc_generator *generator, pc_numbers *counts, int entries, int room) {
  int percent = !pc_draw_trait(generator, PC_EXPANDED_DIMS, 50) ? 0
                : pc_chance(generator->random, 50)              ? 50
                                                                : 100;
  int most = counts->count + room;
  pc_numbers_append(counts, 0, PC_STATIC);
  for (int i = 0; i < entries; i++) {
    if (i > 0 && counts->count < most && pc_chance(generator->random, percent))
      pc_numbers_append(counts, 0, PC_STATIC);
    counts->at[counts->count - 1]++;
  }
}

static void draw_result_dims(pc_generator *generator, pc_im2col_spec *op, bool is_model_like) {
  pc_numbers *counts = &op->size_counts;
  *counts = pc_numbers_filled(1, op->batch_pos.count);
  draw_grouping(generator, counts, op->m_pos.count, PC_MAX_DRAWN_RANK - 1 - counts->count);
  if (op->k_perm.count > 0)
    draw_grouping(generator, counts, op->k_perm.count, PC_MAX_DRAWN_RANK - counts->count);
  op->output_perm =
      draw_order(generator, counts->count,
                 pc_draw_trait(generator, PC_PERMUTED_OUTPUT, is_model_like ? 25 : 60),
                 pc_allows(generator, PC_PERMUTED_OUTPUT) && generator->focus == PC_CYCLED_OUTPUT);
  op->lengths = pc_numbers_filled(PC_TO_THE_END, counts->count);
  op->output_low = op->output_high = pc_numbers_filled(0, counts->count);
}

// Divides what the op reaches in each input dim between the input and its padding.
static pc_numbers size_input(pc_generator *generator, pc_im2col_spec *op) {
  pc_numbers shape = op->slack;
  bool pads_channels = pc_draw_trait(generator, PC_CHANNEL_PADDING, 35);
  for (int d = 0; d < shape.count; d++) {
    int m = pc_numbers_find(&op->m_pos, d);
    op->slack.at[d] = pc_draw_slack(generator, m < 0 ? 1 : op->strides.at[m]);
    shape.at[d] = pc_im2col_reach(op, d) + op->slack.at[d];
    if (op->has_input_padding && (m >= 0 || pads_channels))
      pc_draw_sides(generator, shape.at[d], &op->input_low.at[d], &op->input_high.at[d]);
    shape.at[d] -= op->input_low.at[d] + op->input_high.at[d];
  }
  return shape;
}

static void cut_tile(pc_generator *generator, pc_im2col_spec *op) {
  pc_random *random = generator->random;
  bool is_tiled = pc_draw_trait(generator, PC_TILES, generator->quantum ? 60 : 40);
  int64_t growth = 1;
  for (int c = 0, first = 0; c < op->lengths.count; first += (int)op->size_counts.at[c++]) {
    int entries = (int)op->size_counts.at[c];
    int64_t total = pc_shape_count(op->sizes.at + first, entries), count = total;
    if (is_tiled && total > 1 && pc_chance(random, 50)) {
      count = pc_between(random, pc_chance(random, 30) ? 1 : total / 2, total - 1);
      // A short tile lies in one row or two, by its offset.
      count = pc_chance(random, 25) ? pc_min(count, 2 + count % 7) : count;
      op->lengths.at[c] = count = pc_draw_rounding(generator, count);
      pc_position_at(pc_between(random, 0, total - count), op->sizes.at + first, entries,
                     op->starts.at + first);
    }
    if (!op->has_output_padding || growth >= 4 || !pc_chance(random, 60))
      continue;
    int64_t low = 0, high = 0;
    if (pc_draw_trait(generator, PC_LOW_OUTPUT_PADDING, 50))
      low = pc_draw_padding(generator);
    if (pc_allows(generator, PC_HIGH_OUTPUT_PADDING))
      high = pc_chance(random, 30) ? -(low + count) & 7 : pc_draw_padding(generator);
    growth *= (low + count + high) / pc_max(count, 1);
    op->output_low.at[c] = low;
    op->output_high.at[c] = high;
  }
  if (op->has_output_padding && pc_allows(generator, PC_TILES) &&
      pc_draw_trait(generator, PC_VOID_TILES, 3)) {
    int c = pc_below(random, op->lengths.count);
    // With a length of -1 the two sides overlap.
    op->lengths.at[c] = -pc_draw_corner(generator, 50);
    op->output_high.at[c] += pc_between(random, 2, 5);
  }
}

// Puts about 2^31 or 2^32 more positions, all of them input padding, before the first M position.
static void move_far_away(pc_generator *generator, pc_im2col_spec *op) {
  int c = op->batch_pos.count;
  int64_t inner = pc_shape_count(op->sizes.at + c + 1, (int)op->size_counts.at[c] - 1);
  int64_t edge = (int64_t)1 << pc_between(generator->random, 31, 33);
  int64_t distance = edge / (pc_chance(generator->random, 50) ? pc_max(inner, 1) : 1);
  distance -= pc_between(generator->random, 0, op->sizes.at[c]);
  op->sizes.at[c] += distance;
  op->starts.at[c] += distance;
  op->input_low.at[op->m_pos.at[0]] += distance * op->strides.at[0];
}

// Makes a stride or a dilation about 2^31 or 2^32. All that it steps to is high input padding.
static void step_far_away(pc_generator *generator, pc_im2col_spec *op) {
  int m = pc_below(generator->random, op->m_pos.count), d = (int)op->m_pos.at[m];
  int64_t *step = &(pc_chance(generator->random, 50) ? &op->strides : &op->dilations)->at[m];
  int64_t reach = pc_im2col_reach(op, d);
  *step += (int64_t)1 << pc_between(generator->random, 31, 33);
  op->input_high.at[d] += pc_im2col_reach(op, d) - reach;
}

static pc_numbers draw_op(pc_generator *generator, pc_im2col_spec *op, pc_dtype dtype) {
  pc_trait focus = generator->focus;
  bool is_model_like =
      has_focus(generator, PC_CHANNELS_FIRST, PC_CHANNELS_LAST) ||
      !pc_draw_trait(generator, PC_OTHER_LAYOUTS,
                     has_focus(generator, PC_SEVERAL_K_DIMS, PC_UNSORTED_DIMS) ? 100 : 55);
  op->has_input_padding = (focus >= PC_NONZERO_PADDING && focus <= PC_CHANNEL_PADDING) ||
                          has_focus(generator, PC_HUGE_INDICES, PC_NEGATIVE_AMOUNTS) ||
                          pc_chance(generator->random, 60);
  op->has_output_padding = (focus >= PC_LOW_OUTPUT_PADDING && focus <= PC_VOID_TILES) ||
                           pc_chance(generator->random, 45);
  op->has_pad_value = pc_chance(generator->random, 10);
  draw_positions(generator, op, is_model_like);
  draw_sizes(generator, op, dtype);
  draw_result_dims(generator, op, is_model_like);
  pc_numbers input = size_input(generator, op);
  cut_tile(generator, op);
  if (op->has_input_padding && op->m_pos.count > 0 && pc_numbers_find(&op->sizes, 0) < 0 &&
      pc_allows(generator, PC_TILES) && pc_draw_corner_trait(generator, PC_HUGE_INDICES, 10))
    (pc_chance(generator->random, 50) ? move_far_away : step_far_away)(generator, op);
  pc_draw_list_forms(generator, pc_im2col_dynamic_lists(op));
  return input;
}

static pc_pad_value same_or_other(pc_generator *generator, pc_dtype dtype, pc_pad_value padding) {
  return pc_chance(generator->random, 30) ? pc_draw_pad_value(generator, dtype) : padding;
}

void pc_draw_im2col(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_case_spec *spec = generator->spec;
  pc_dtype dtype = pc_draw_dtype(generator);
  pc_im2col_spec op = {0};
  pc_numbers shape = draw_op(generator, &op, dtype);
  pc_pad_value padding = pc_draw_pad_value(generator, dtype);
  int input = pc_may_add_pad(generator) && pc_chance(random, op.has_input_padding ? 35 : 20)
                  ? pc_add_padded_input(generator, dtype, &shape, ~0U,
                                        same_or_other(generator, dtype, padding))
                  : pc_add_input(generator, dtype, &shape);
  pc_step *step = pc_spec_append(spec, &pc_im2col_family, input);
  *pc_im2col_of(step) = op;
  step->padding = padding;
  step->shape.count = op.lengths.count;
  pc_draw_forms(generator, &step->shape);
  step->is_result = true;
  if (!pc_may_add_pad(generator) || generator->focus == PC_LONG_DIMS || !pc_chance(random, 20))
    return;

  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  for (int i = 0; i < 3; i++) {
    int64_t *side = pc_chance(random, 35) ? low : high;
    side += pc_below(random, step->shape.count);
    *side = 1 + pc_chance(random, 30);
  }
  step->is_result = pc_chance(random, 10);
  int padded =
      pc_add_pad(generator, spec->count - 1, low, high, same_or_other(generator, dtype, padding));
  spec->steps[padded].is_result = true;
}
