// An im2col or a contraction says what shape its operands need, and that demand goes back through
// any pads to an input. Every other shape follows forwards.
#include "fuzz/families/spec.h"

#include <ctype.h>

pc_step *pc_spec_append(pc_case_spec *spec, pc_step_kind kind, int source) {
  pc_step *step = &spec->steps[spec->count++];
  memset(step, 0, sizeof *step);
  step->kind = kind;
  step->source = source;
  if (source != PC_NO_STEP) {
    step->dtype = spec->steps[source].dtype;
    step->shape = pc_numbers_of(spec->steps[source].shape.at, spec->steps[source].shape.count);
    step->is_memref = spec->steps[source].is_memref && kind == PC_STEP_WRITE;
  }
  return step;
}

size_t pc_spec_bytes(const pc_case_spec *spec) {
  return offsetof(pc_case_spec, steps) + (size_t)spec->count * sizeof(pc_step);
}

void pc_spec_copy(pc_case_spec *target, const pc_case_spec *source) {
  memcpy(target, source, pc_spec_bytes(source));
}

// Sizes that are too large for any program stay too large, and do not overflow.
static int64_t bounded(__int128 value) {
  return value > PC_INDEX_LIMIT    ? PC_INDEX_LIMIT
         : value < -PC_INDEX_LIMIT ? -PC_INDEX_LIMIT
                                   : (int64_t)value;
}

static int64_t window_reach(int64_t positions, int64_t stride, int64_t taps, int64_t dilation) {
  return bounded((__int128)pc_max(positions - 1, 0) * stride +
                 (__int128)pc_max(taps - 1, 0) * dilation + 1);
}

// Entry i of m_pos or k_pos takes its digit from the i-th lowest dim of that list.
int pc_inner_digit(const pc_im2col_spec *op, int dim) {
  int batch = pc_numbers_find(&op->batch_pos, dim);
  if (batch >= 0)
    return batch;
  const pc_numbers *list = pc_numbers_find(&op->m_pos, dim) >= 0 ? &op->m_pos : &op->k_pos;
  int remaining = pc_numbers_find(list, dim), entry = 0;
  for (int d = 0; pc_numbers_find(list, d) < 0 || remaining-- > 0; d++)
    entry += pc_numbers_find(&op->batch_pos, d) < 0;
  return op->batch_pos.count + op->m_pos.count + pc_numbers_find(&op->k_perm, entry);
}

int64_t pc_im2col_reach(const pc_im2col_spec *op, int dim) {
  int64_t inner = op->sizes.at[pc_inner_digit(op, dim)];
  int m = pc_numbers_find(&op->m_pos, dim);
  return m < 0 ? inner
               : window_reach(op->sizes.at[op->batch_pos.count + m], op->strides.at[m], inner,
                              op->dilations.at[m]);
}

void pc_im2col_tile(const pc_im2col_spec *op, int dim, int64_t *start, int64_t *count) {
  int64_t first = pc_sum_of(op->digit_counts.at, dim), total = 1;
  *start = 0;
  for (int64_t i = first; i < first + op->digit_counts.at[dim]; i++) {
    *start = bounded((__int128)*start * op->sizes.at[i] + op->starts.at[i]);
    total = bounded((__int128)total * op->sizes.at[i]);
  }
  *count = pc_min(op->lengths.at[dim], total - *start);
  // A tile that reads nothing may lie anywhere.
  if (op->lengths.at[dim] < 1)
    *start += total;
}

pc_numbers pc_contraction_shape(const pc_contraction_spec *op, int operand) {
  const char *letter = op->layout;
  for (int i = 0; i < operand; i++)
    letter = strchr(letter, ' ') + 1;
  pc_numbers shape = {0};
  for (; *letter && *letter != ' '; letter++) {
    ptrdiff_t i = strchr(op->letters, *letter) - op->letters;
    int64_t extent = op->extents.at[i];
    if (operand == 0 && isupper((unsigned char)*letter)) {
      ptrdiff_t output = strchr(op->letters, tolower((unsigned char)*letter)) - op->letters;
      extent = op->slack.at[i] +
               window_reach(op->extents.at[output], op->strides.at[i], extent, op->dilations.at[i]);
    }
    pc_numbers_append(&shape, extent, PC_STATIC);
  }
  return shape;
}

// What padding leaves of `padded` positions. Only a source that was empty may become so.
static int64_t unpad(int64_t padded, int64_t *low, int64_t *high, int64_t former) {
  int64_t excess = *low + *high + (former > 0 && padded > 0) - padded;
  int64_t *sides[] = {*low > *high ? low : high, *low > *high ? high : low};
  for (int i = 0; i < 2; i++) {
    int64_t cut = pc_clamp(excess, 0, pc_max(*sides[i], 0));
    *sides[i] -= cut;
    excess -= cut;
  }
  return padded - *low - *high;
}

static bool demand(pc_case_spec *spec, int index, const pc_numbers *shape) {
  pc_step *step = &spec->steps[index];
  if (step->shape.count != shape->count)
    return false;
  if (step->kind > PC_STEP_PAD)
    return memcmp(step->shape.at, shape->at, (size_t)shape->count * sizeof *shape->at) == 0;
  memcpy(step->shape.at, shape->at, sizeof shape->at);
  if (step->kind != PC_STEP_PAD)
    return true;
  pc_numbers inner = *shape;
  for (int d = 0; d < shape->count; d++)
    inner.at[d] = unpad(shape->at[d], &step->pad.low.at[d], &step->pad.high.at[d],
                        spec->steps[step->source].shape.at[d]);
  return demand(spec, step->source, &inner);
}

static bool infer_im2col(pc_case_spec *spec, pc_step *step) {
  pc_im2col_spec *op = &step->im2col;
  for (int i = 0; i < op->sizes.count; i++)
    op->starts.at[i] = pc_min(op->starts.at[i], pc_max(op->sizes.at[i] - 1, 0));
  for (int m = 0; m < op->m_pos.count; m++)
    op->kernel_size.at[m] = op->sizes.at[pc_inner_digit(op, (int)op->m_pos.at[m])];
  for (int a = 0; a < step->shape.count; a++) {
    int64_t c = op->output_perm.at[a], start, count;
    pc_im2col_tile(op, (int)c, &start, &count);
    step->shape.at[a] = op->output_low.at[c] + count + op->output_high.at[c];
  }
  pc_numbers input = op->slack;
  for (int d = 0; d < input.count; d++)
    input.at[d] = unpad(pc_im2col_reach(op, d) + op->slack.at[d], &op->input_low.at[d],
                        &op->input_high.at[d], spec->steps[step->source].shape.at[d]);
  return demand(spec, step->source, &input);
}

static bool infer_contraction(pc_case_spec *spec, pc_step *step) {
  const int operands[] = {step->source, step->contraction.filter, step->contraction.start};
  for (int i = 0; i < PC_COUNT_OF(operands); i++) {
    step->shape = pc_contraction_shape(&step->contraction, i);
    if (!demand(spec, operands[i], &step->shape))
      return false;
  }
  return true;
}

static bool infer_transfer(const pc_case_spec *spec, pc_step *step) {
  pc_transfer_spec *op = &step->transfer;
  step->shape = spec->steps[step->source].shape;
  if (op->vector != PC_NO_STEP)
    op->lanes = spec->steps[op->vector].transfer.lanes;
  for (int j = 0; j < op->memory_dims.count && op->mask >= PC_DENSE_MASK; j++)
    if (op->memory_dims.at[j] != PC_BROADCAST &&
        op->lanes.at[j] > op->scattered.shape[op->memory_dims.at[j]])
      return false;
  return op->lanes.count == op->memory_dims.count && op->starts.count == step->shape.count;
}

static bool infer_step(pc_case_spec *spec, pc_step *step) {
  switch (step->kind) {
  case PC_STEP_PAD:
    for (int d = 0; d < step->shape.count; d++)
      step->shape.at[d] =
          step->pad.low.at[d] + spec->steps[step->source].shape.at[d] + step->pad.high.at[d];
    return step->shape.count == spec->steps[step->source].shape.count;
  case PC_STEP_IM2COL:
    return infer_im2col(spec, step);
  case PC_STEP_CONTRACTION:
    return infer_contraction(spec, step);
  case PC_STEP_READ:
  case PC_STEP_WRITE:
    return infer_transfer(spec, step);
  default:
    return true;
  }
}

bool pc_infer_shapes(pc_case_spec *spec) {
  for (pc_step *step = spec->steps; step < spec->steps + spec->count; step++)
    if (!infer_step(spec, step))
      return false;
  for (const pc_step *step = spec->steps; step < spec->steps + spec->count; step++)
    for (int d = 0; d < step->shape.count; d++)
      if (step->shape.at[d] < 0 || step->shape.at[d] >= PC_INDEX_LIMIT)
        return false;
  return true;
}
