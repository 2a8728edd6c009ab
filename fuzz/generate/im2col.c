// Programs of im2col. The op is drawn whole and untiled, the input is sized to fit it, and then a
// tile is cut from it. The attributes are gathered in a backend descriptor.
#include "fuzz/generate/generator.h"

typedef struct draft {
  pc_im2col_desc op;
  bool is_model_like, has_input_padding, has_output_padding;
  int digit_count;                // Entries of output_sizes.
  int window_digit[PC_MAX_RANK];  // For each m_pos entry.
  int channel_digit[PC_MAX_RANK]; // For each k_pos entry.
} draft;

static void identity(int *items, int count) {
  for (int i = 0; i < count; i++)
    items[i] = i;
}

static void sort(int *items, int count) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && items[j - 1] > items[j]; j--) {
      int larger = items[j - 1];
      items[j - 1] = items[j];
      items[j] = larger;
    }
}

static void draw_positions(pc_generator *generator, draft *plan) {
  pc_random *random = generator->random;
  pc_im2col_desc *op = &plan->op;
  bool is_odd = !plan->is_model_like && pc_draw_corner(generator, 15);
  op->batch_count = pc_below(random, plan->is_model_like ? 2 : 3);
  op->m_count = is_odd ? pc_below(random, 5) : 1 + pc_below(random, 3);
  op->k_count = plan->is_model_like ? 1 : is_odd ? pc_below(random, 3) : 1 + pc_below(random, 2);
  int rank = op->input.rank = op->batch_count + op->m_count + op->k_count, dims[PC_MAX_RANK];

  identity(dims, rank);
  if (!plan->is_model_like) {
    pc_shuffled(random, dims, rank);
  } else if (pc_chance(random, 40)) { // Channels first.
    for (int i = op->batch_count; i < rank; i++)
      dims[i] = i + 1 < rank ? i + 1 : op->batch_count;
  }
  memcpy(op->batch_pos, dims, (size_t)op->batch_count * sizeof *dims);
  memcpy(op->m_pos, dims + op->batch_count, (size_t)op->m_count * sizeof *dims);
  memcpy(op->k_pos, dims + rank - op->k_count, (size_t)op->k_count * sizeof *dims);
  if (!pc_draw_corner(generator, 60)) {
    sort(op->m_pos, op->m_count);
    sort(op->k_pos, op->k_count);
  }
}

// Works out which entry of output_sizes each window offset and channel is.
static void draw_k_order(pc_generator *generator, draft *plan) {
  pc_im2col_desc *op = &plan->op;
  int k_digits = op->m_count + op->k_count, first = op->batch_count + op->m_count,
      digit_of_entry[PC_MAX_RANK] = {0};
  identity(op->input_k_perm, k_digits);
  if (pc_chance(generator->random, plan->is_model_like ? 15 : 70))
    pc_shuffled(generator->random, op->input_k_perm, k_digits);
  for (int j = 0; j < k_digits; j++)
    digit_of_entry[op->input_k_perm[j]] = first + j;
  for (int d = 0, windows = 0, channels = 0; d < op->input.rank; d++) {
    int digit = digit_of_entry[windows + channels];
    for (int i = 0; i < op->m_count; i++)
      if (op->m_pos[i] == d)
        plan->window_digit[windows++] = digit;
    for (int i = 0; i < op->k_count; i++)
      if (op->k_pos[i] == d)
        plan->channel_digit[channels++] = digit;
  }
  plan->digit_count = first + k_digits;
}

// Splits `digits` entries into result dims, at most `room` of them.
static void draw_grouping(pc_generator *generator, pc_im2col_desc *op, int digits, int room) {
  static const int split_percents[] = {0, 0, 50, 100};
  int percent = PC_PICK(generator->random, split_percents), last = op->output.rank + room - 1;
  op->output.rank++;
  for (int i = 0; i < digits; i++) {
    if (i > 0 && op->output.rank <= last && pc_chance(generator->random, percent))
      op->output.rank++;
    op->output_size_counts[op->output.rank - 1]++;
  }
}

static void draw_sizes(pc_generator *generator, draft *plan) {
  pc_random *random = generator->random;
  pc_im2col_desc *op = &plan->op;
  for (int i = 0; i < plan->digit_count; i++)
    op->output_sizes[i] =
        i < op->batch_count ? pc_between(random, 1, 3) : pc_draw_extent(generator, op->input.dtype);
  for (int i = 0; i < op->m_count; i++) {
    op->output_sizes[plan->window_digit[i]] = pc_between(random, 1, pc_chance(random, 15) ? 7 : 3);
    op->strides[i] = pc_chance(random, 45) ? pc_between(random, 1, 3) : 1;
    op->dilations[i] = pc_chance(random, 35) ? pc_between(random, 1, 3) : 1;
    if (pc_draw_corner(generator, 1))
      *(pc_chance(random, 50) ? &op->strides[i] : &op->dilations[i]) = 0;
  }
  pc_fit_budget(generator, op->output_sizes, plan->digit_count,
                op->k_count ? plan->channel_digit[op->k_count - 1] : -1);
  pc_maybe_make_extreme(generator, op->output_sizes, plan->digit_count);
  for (int i = 0; i < op->m_count; i++)
    op->kernel_size[i] = op->output_sizes[plan->window_digit[i]];

  for (; op->output.rank < op->batch_count; op->output.rank++)
    op->output_size_counts[op->output.rank] = 1;
  draw_grouping(generator, op, op->m_count, PC_MAX_RANK - 1 - op->output.rank);
  if (op->m_count + op->k_count > 0)
    draw_grouping(generator, op, op->m_count + op->k_count, PC_MAX_RANK - op->output.rank);
  identity(op->output_perm, op->output.rank);
  if (pc_chance(random, plan->is_model_like ? 25 : 60))
    pc_shuffled(random, op->output_perm, op->output.rank);
}

// Divides what the op reaches in one input dim between the input and its padding.
static void size_input_dim(pc_generator *generator, draft *plan, int d, int64_t reach,
                           bool is_spatial) {
  pc_im2col_desc *op = &plan->op;
  int64_t padded = pc_max(reach, 0) +
                   (pc_chance(generator->random, 20) ? pc_between(generator->random, 1, 2) : 0);
  if (plan->has_input_padding && (is_spatial || pc_chance(generator->random, 25))) {
    int64_t room = pc_draw_corner(generator, 4) ? padded : pc_max(padded - 1, 0);
    op->input_pad_low[d] = pc_min(pc_draw_padding(generator), room);
    op->input_pad_high[d] = pc_min(pc_draw_padding(generator), room - op->input_pad_low[d]);
    if (pc_draw_corner(generator, 2))
      *(pc_chance(generator->random, 50) ? &op->input_pad_low[d] : &op->input_pad_high[d]) = -1;
  }
  op->input.shape[d] = padded - op->input_pad_low[d] - op->input_pad_high[d];
}

static void size_input(pc_generator *generator, draft *plan) {
  const pc_im2col_desc *op = &plan->op;
  const int64_t *sizes = op->output_sizes;
  for (int i = 0; i < op->batch_count; i++)
    size_input_dim(generator, plan, op->batch_pos[i], sizes[i], false);
  for (int i = 0; i < op->m_count; i++)
    size_input_dim(generator, plan, op->m_pos[i],
                   (sizes[op->batch_count + i] - 1) * op->strides[i] +
                       (op->kernel_size[i] - 1) * op->dilations[i] + 1,
                   true);
  for (int i = 0; i < op->k_count; i++)
    size_input_dim(generator, plan, op->k_pos[i], sizes[plan->channel_digit[i]], false);
}

static void cut_tile(pc_generator *generator, draft *plan) {
  pc_random *random = generator->random;
  pc_im2col_desc *op = &plan->op;
  bool is_tiled = pc_chance(random, 40);
  int64_t growth = 1;
  for (int a = 0; a < op->output.rank; a++) {
    int c = op->output_perm[a], first = 0;
    for (int earlier = 0; earlier < c; earlier++)
      first += op->output_size_counts[earlier];
    int64_t total = pc_shape_count(op->output_sizes + first, op->output_size_counts[c]), start = 0,
            count = total;
    if (is_tiled && total > 1 && pc_chance(random, 50)) {
      count = pc_between(random, pc_chance(random, 30) ? 1 : total / 2, total - 1);
      start = pc_between(random, 0, total - count);
    }
    int64_t low = 0, high = 0;
    if (plan->has_output_padding && growth < 4 && pc_chance(random, 60)) {
      low = pc_chance(random, 50) ? pc_draw_padding(generator) : 0;
      high = pc_chance(random, 30) ? -(low + count) & 7 : pc_draw_padding(generator);
      growth *= (low + count + high) / pc_max(count, 1);
    }
    op->offsets[c] = start - low;
    op->output.shape[a] = low + count + high;
    op->output_pad_low[a] = low;
    op->output_pad_high[a] = high;
  }
  // A tile that lies wholly in the padding may have any offsets.
  if (plan->has_output_padding && pc_chance(random, 4)) {
    int a = pc_below(random, op->output.rank);
    op->output_pad_high[a] =
        op->output.shape[a] - op->output_pad_low[a] + pc_draw_corner(generator, 50);
    op->offsets[op->output_perm[a]] += op->output.shape[a];
  }
}

// Puts about 2^31 or 2^32 more positions, all of them input padding, before the first M position.
static void move_far_away(pc_generator *generator, draft *plan) {
  pc_im2col_desc *op = &plan->op;
  int c = op->batch_count;
  int64_t inner = pc_shape_count(op->output_sizes + c + 1, op->output_size_counts[c] - 1);
  int64_t edge = (int64_t)1 << pc_between(generator->random, 31, 33);
  int64_t distance = edge / (pc_chance(generator->random, 50) ? pc_max(inner, 1) : 1);
  distance -= pc_between(generator->random, 0, op->output_sizes[c]);
  op->output_sizes[c] += distance;
  op->offsets[c] += distance * inner;
  op->input_pad_low[op->m_pos[0]] += distance * op->strides[0];
}

static void set_dims(pc_generator *generator, pc_op *op, const char *name, const int *dims,
                     int count) {
  int64_t wide[PC_MAX_RANK];
  for (int i = 0; i < count; i++)
    wide[i] = dims[i];
  pc_attrs_set(generator->arena, &op->attrs, name, pc_attr_ints(generator->arena, wide, count));
}

static void set_list(pc_generator *generator, pc_op *op, int group, const char *name,
                     const int64_t *values, int count) {
  pc_indices indices = pc_add_indices(generator, values, count);
  pc_op_set_indices(generator->arena, op, group, name, &indices);
}

static pc_shaped emit(pc_generator *generator, const draft *plan, pc_value *input,
                      pc_value *padding) {
  pc_arena *arena = generator->arena;
  const pc_im2col_desc *desc = &plan->op;
  pc_op *op = pc_op_create(arena, PC_OP_IM2COL, PC_NO_LOCATION);
  pc_shaped result =
      pc_add_empty(generator, desc->input.dtype, desc->output.rank, desc->output.shape);
  pc_values_append(arena, &op->operands[PC_IM2COL_INPUT], input);
  pc_values_append(arena, &op->operands[PC_IM2COL_OUTPUT], result.value);
  pc_attrs_set(arena, &op->attrs, "strides", pc_attr_ints(arena, desc->strides, desc->m_count));
  pc_attrs_set(arena, &op->attrs, "dilations", pc_attr_ints(arena, desc->dilations, desc->m_count));
  set_dims(generator, op, "batch_pos", desc->batch_pos, desc->batch_count);
  set_dims(generator, op, "m_pos", desc->m_pos, desc->m_count);
  set_dims(generator, op, "k_pos", desc->k_pos, desc->k_count);
  set_dims(generator, op, "input_k_perm", desc->input_k_perm, desc->m_count + desc->k_count);
  set_dims(generator, op, "output_perm", desc->output_perm, desc->output.rank);
  set_list(generator, op, PC_IM2COL_KERNEL_SIZE, "static_kernel_size", desc->kernel_size,
           desc->m_count);
  set_list(generator, op, PC_IM2COL_OFFSETS, "static_offsets", desc->offsets, desc->output.rank);
  pc_indices sizes = pc_add_indices(generator, desc->output_sizes, plan->digit_count);
  pc_op_set_nested_indices(arena, op, PC_IM2COL_OUTPUT_SIZES, "static_output_sizes", &sizes,
                           desc->output_size_counts, desc->output.rank);
  if (plan->has_input_padding) {
    set_list(generator, op, PC_IM2COL_INPUT_PAD_LOW, "static_input_pad_low", desc->input_pad_low,
             desc->input.rank);
    set_list(generator, op, PC_IM2COL_INPUT_PAD_HIGH, "static_input_pad_high", desc->input_pad_high,
             desc->input.rank);
  }
  if (plan->has_output_padding) {
    set_list(generator, op, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low", desc->output_pad_low,
             desc->output.rank);
    set_list(generator, op, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high",
             desc->output_pad_high, desc->output.rank);
  }
  if (plan->has_input_padding || plan->has_output_padding || pc_chance(generator->random, 10))
    pc_values_append(arena, &op->operands[PC_IM2COL_PAD_VALUE], padding);
  pc_block_insert(generator->builder.block, NULL, op);
  result.value = pc_op_add_result(arena, op, result.value->type);
  return result;
}

static pc_value *same_or_other(pc_generator *generator, pc_value *padding) {
  return pc_chance(generator->random, 20) ? pc_add_pad_value(generator, padding->type->dtype)
                                          : padding;
}

void pc_generate_im2col(pc_generator *generator) {
  pc_random *random = generator->random;
  draft plan = {.op.input.dtype = pc_draw_dtype(generator)};
  plan.is_model_like = pc_chance(random, 40);
  plan.has_input_padding = pc_chance(random, 65);
  plan.has_output_padding = pc_chance(random, 45);
  draw_positions(generator, &plan);
  draw_k_order(generator, &plan);
  draw_sizes(generator, &plan);
  size_input(generator, &plan);
  cut_tile(generator, &plan);
  if (plan.has_input_padding && plan.op.m_count > 0 && pc_draw_corner(generator, 6))
    move_far_away(generator, &plan);

  const pc_view *shape = &plan.op.input;
  pc_value *padding = pc_add_pad_value(generator, shape->dtype);
  pc_shaped input =
      pc_chance(random, 25)
          ? pc_add_padded_input(generator, shape->dtype, shape->rank, shape->shape, ~0U,
                                same_or_other(generator, padding))
          : pc_add_input(generator, PC_TENSOR, shape->dtype, shape->rank, shape->shape);
  pc_shaped result = emit(generator, &plan, input.value, padding);
  if (pc_chance(random, 20)) {
    int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
    for (int i = 0; i < 2; i++) {
      int a = pc_below(random, result.rank);
      int64_t *side = pc_chance(random, 35) ? low : high;
      side[a] = 1 + (result.shape[a] > 2 && pc_chance(random, 50));
    }
    if (pc_chance(random, 10))
      pc_add_result(generator, result.value);
    result = pc_add_pad(generator, &result, low, high, same_or_other(generator, padding));
  }
  pc_add_result(generator, result.value);
}
