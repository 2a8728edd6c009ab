// Working out a convolution that may have been changed: one element, or all of them.
#include "check/explain/node.h"
#include "interp/ops/loop_nest.h"

#include <math.h>

static bool is_summed(const pc_conv_axis *axis) {
  return axis->role == PC_ROLE_CHANNEL || axis->role == PC_ROLE_SPATIAL;
}

static int64_t tap_count(const pc_node *conv, const pc_conv_axis *axis) {
  return is_summed(axis) ? conv->filter->type.shape[axis->dims[PC_CONV_FILTER]] : 1;
}

int64_t pc_conv_term_count(const pc_node *conv) {
  int64_t terms = 1;
  for (int i = 0; i < conv->conv.axis_count; i++)
    terms *= tap_count(conv, &conv->conv.axes[i]);
  return terms;
}

// `taps` has an entry for each axis.
static void locate(const pc_node *conv, const int64_t *position, const int64_t *taps,
                   int64_t *in_image, int64_t *in_filter) {
  for (int i = 0; i < conv->conv.axis_count; i++) {
    const pc_conv_axis *axis = &conv->conv.axes[i];
    int64_t at = axis->dims[PC_CONV_OUTPUT] < 0 ? 0 : position[axis->dims[PC_CONV_OUTPUT]];
    if (axis->dims[PC_CONV_IMAGE] >= 0)
      in_image[axis->dims[PC_CONV_IMAGE]] = at * axis->stride + taps[i] * axis->dilation;
    if (axis->dims[PC_CONV_FILTER] >= 0)
      in_filter[axis->dims[PC_CONV_FILTER]] = is_summed(axis) ? taps[i] : at;
  }
}

unsigned pc_conv_padded_sides(const pc_node *conv, const int64_t *position) {
  const pc_node *pad = conv->source;
  if (pad->kind != PC_NODE_PAD || pc_conv_term_count(conv) == 0)
    return 0;
  int64_t taps[2 * PC_MAX_RANK] = {0}, corner[PC_MAX_RANK] = {0}, unused[PC_MAX_RANK];
  unsigned sides = 0;
  for (int end = 0; end < 2; end++) {
    for (int i = 0; i < conv->conv.axis_count; i++)
      taps[i] = end * (tap_count(conv, &conv->conv.axes[i]) - 1);
    locate(conv, position, taps, corner, unused);
    for (int d = 0; d < pad->type.rank; d++)
      corner[d] -= pad->pad.low[d];
    sides |= pc_sides_beyond(&pad->source->type, corner);
  }
  return sides;
}

// A term that is dropped has the weight 0. Terms count in the filter's order.
static pc_prediction weight_at(const pc_node *conv, const int64_t *in_filter) {
  const pc_view *filter = &conv->filter->type;
  int64_t at[PC_MAX_RANK] = {0}, term = 0, terms = 1;
  for (int d = 0; d < filter->rank; d++) {
    at[d] = in_filter[d];
    for (int i = 0; i < conv->source->type.rank; i++) {
      if (conv->conv.axes[i].dims[PC_CONV_FILTER] != d || !is_summed(&conv->conv.axes[i]))
        continue;
      if (in_filter[d] >= filter->shape[d] - conv->quirks.dropped[i])
        return (pc_prediction){0};
      if (conv->quirks.flipped >> i & 1)
        at[d] = filter->shape[d] - 1 - in_filter[d];
      term = term * filter->shape[d] + in_filter[d];
      terms *= filter->shape[d];
    }
  }
  return term < terms - conv->quirks.dropped_terms ? pc_predict(conv->filter, at)
                                                   : (pc_prediction){0};
}

static pc_prediction start_at(const pc_node *conv, const int64_t *position) {
  return conv->quirks.overwrites_outs ? (pc_prediction){0} : pc_predict(conv->under, position);
}

// Casts an element of the image or the filter to the output's type.
static pc_prediction widen(const pc_node *conv, int input, pc_prediction element) {
  const pc_op *cast = conv->op->structured->casts[input];
  if (cast) {
    pc_arith arith = pc_arith_of(cast);
    arith.kind = conv->quirks.is_unsigned && arith.kind == PC_OP_EXTSI ? PC_OP_EXTUI : arith.kind;
    pc_arith_apply(&arith, element.value, element.value, &element.value);
  }
  return element;
}

static pc_prediction sum_terms(const pc_node *conv, const int64_t *position) {
  pc_dtype dtype = conv->type.dtype;
  bool is_float = pc_dtype_is_float(dtype);
  pc_prediction sum = start_at(conv, position);
  double real = is_float ? pc_float_decode(dtype, sum.value.bits) : 0, magnitude = fabs(real);
  int64_t taps[2 * PC_MAX_RANK] = {0}, counts[2 * PC_MAX_RANK] = {0},
                   terms = pc_conv_term_count(conv);
  int64_t in_image[PC_MAX_RANK] = {0}, in_filter[PC_MAX_RANK] = {0};
  for (int i = 0; i < conv->conv.axis_count; i++)
    counts[i] = tap_count(conv, &conv->conv.axes[i]);
  for (int64_t term = 0; term < terms; term++) {
    locate(conv, position, taps, in_image, in_filter);
    pc_prediction left = widen(conv, conv->conv.image, pc_predict_anywhere(conv->source, in_image)),
                  right = widen(conv, conv->conv.filter, weight_at(conv, in_filter));
    sum.is_guess |= left.is_guess || right.is_guess;
    sum.value.is_undefined |= left.value.is_undefined || right.value.is_undefined;
    sum.value.bits += left.value.bits * right.value.bits;
    if (is_float) {
      double product =
          pc_float_decode(dtype, left.value.bits) * pc_float_decode(dtype, right.value.bits);
      real += product;
      magnitude += fabs(product);
    }
    pc_next_position(taps, counts, conv->conv.axis_count);
  }
  sum.value.bits = is_float ? pc_float_encode(dtype, real) : pc_truncate(dtype, sum.value.bits);
  // What rounding does in practice, in f32 or better. A sure bound would let wrong causes fit.
  if (is_float)
    sum.slack += ldexp(sqrt((double)terms + 1) * magnitude, dtype == PC_F64 ? -52 : -23) +
                 ldexp(fabs(real), 1 - pc_dtype_precision(dtype));
  return sum;
}

pc_prediction pc_conv_predict(const pc_node *conv, const int64_t *position) {
  if (!conv->held.storage)
    return sum_terms(conv, position);
  return (pc_prediction){pc_tensor_get(&conv->held, pc_view_offset(&conv->type, position)), false,
                         conv->held_slack};
}

// The loops of the changed op, with the image as the first input.
static void derive_loops(pc_arena *arena, const pc_node *conv, pc_structured *loops) {
  char letters[3][PC_MAX_RANK + 1] = {0}, layout[sizeof letters];
  int64_t strides[PC_MAX_RANK], dilations[PC_MAX_RANK];
  for (int i = 0, windows = 0; i < conv->conv.axis_count; i++) {
    const pc_conv_axis *axis = &conv->conv.axes[i];
    bool slides = axis->role == PC_ROLE_SPATIAL;
    for (int operand = 0; operand < 3; operand++)
      if (axis->dims[operand] >= 0)
        letters[operand][axis->dims[operand]] =
            (char)((slides && operand != PC_CONV_OUTPUT ? 'A' : 'a') + i);
    if (slides) {
      strides[windows] = axis->stride;
      dilations[windows++] = axis->dilation;
    }
  }
  snprintf(layout, sizeof layout, "%.8s %.8s %.8s", letters[0], letters[1], letters[2]);
  *loops = (pc_structured){.input_count = 2, .operand_count = 3, .is_multiply_add = true};
  pc_derive_layout_maps(arena, layout, strides, dilations, loops);
}

static pc_status make_operand(const pc_node *conv, int operand, const pc_view *shape,
                              pc_tensor *tensor, pc_diag *diag) {
  PC_TRY(pc_tensor_create(conv->type.dtype, shape->rank, shape->shape, tensor, diag));
  int64_t index = 0;
  PC_FOR_EACH_POSITION (at, shape) {
    pc_prediction element =
        operand == PC_CONV_OUTPUT ? start_at(conv, at)
        : operand == PC_CONV_FILTER
            ? widen(conv, conv->conv.filter, weight_at(conv, at))
            : widen(conv, conv->conv.image, pc_predict_anywhere(conv->source, at));
    PC_TRY(pc_tensor_set(tensor, index++, element.value, diag));
  }
  return PC_OK;
}

pc_status pc_conv_keep_result(pc_arena *arena, pc_node *conv, pc_diag *diag) {
  if (pc_view_count(&conv->type) == 0 || pc_conv_term_count(conv) == 0)
    return PC_OK;
  pc_structured loops;
  derive_loops(arena, conv, &loops);
  int64_t last[PC_MAX_RANK] = {0}, taps[2 * PC_MAX_RANK] = {0}, unused[PC_MAX_RANK];
  for (int d = 0; d < conv->type.rank; d++)
    last[d] = conv->type.shape[d] - 1;
  for (int i = 0; i < conv->conv.axis_count; i++)
    taps[i] = tap_count(conv, &conv->conv.axes[i]) - 1;
  pc_view reach = conv->source->type;
  locate(conv, last, taps, reach.shape, unused);
  for (int d = 0; d < reach.rank; d++)
    reach.shape[d]++;

  PC_SCOPED pc_tensor image = {0};
  PC_SCOPED pc_tensor filter = {0};
  PC_SCOPED pc_tensor result = {0};
  PC_TRY(make_operand(conv, PC_CONV_IMAGE, &reach, &image, diag));
  PC_TRY(make_operand(conv, PC_CONV_FILTER, &conv->filter->type, &filter, diag));
  PC_TRY(make_operand(conv, PC_CONV_OUTPUT, &conv->type, &result, diag));
  pc_loop_nest nest = {&loops, .tensors = {&image, &filter, &result}};
  PC_TRY(pc_structured_trip_counts(
      &loops, (const int64_t *[]){image.view.shape, filter.view.shape, result.view.shape},
      nest.counts, diag));
  PC_TRY(pc_contract(
      &(pc_exec){.options = &(pc_run_options){0}, .report = &(pc_run_report){0}, .diag = diag},
      conv->op, &nest));
  conv->held_slack = sum_terms(conv, last).slack;
  conv->held = pc_tensor_share(&result);
  return PC_OK;
}
