// Explaining a convolution, in any form that pc_match_conv() knows.
#include "check/explain/analysis.h"
#include "check/explain/mutations.h"
#include "fuzz/families/conv/explain_names.h"
#include "fuzz/families/family.h"
#include "interp/ops/arith.h"
#include "interp/ops/loop_nest.h"

#include <inttypes.h>
#include <math.h>

enum { FEWEST_TERMS_CACHED = 1 << 12 };

typedef struct conv_node {
  pc_node node;
  pc_conv_form form;
  const pc_node *filter;
  double cached_tolerance;

  // Set by mutations.
  unsigned flipped;             // A bit for each dim of the image.
  int64_t dropped[PC_MAX_RANK]; // Terms left off the end of each dim of the image.
  int64_t dropped_terms;        // And off the end of the whole sum.
  bool overwrites_outs, is_unsigned;
} conv_node;

static bool is_summed(const pc_conv_axis *axis) {
  return axis->role == PC_ROLE_CHANNEL || axis->role == PC_ROLE_SPATIAL;
}

static int64_t tap_count(const conv_node *conv, const pc_conv_axis *axis) {
  return is_summed(axis) ? conv->filter->type.shape[axis->dims[PC_CONV_FILTER]] : 1;
}

static int64_t term_count(const conv_node *conv) {
  int64_t terms = 1;
  for (int i = 0; i < conv->form.axis_count; i++)
    terms *= tap_count(conv, &conv->form.axes[i]);
  return terms;
}

// `taps` has an entry for each axis.
static void locate(const conv_node *conv, const int64_t *position, const int64_t *taps,
                   int64_t *in_image, int64_t *in_filter) {
  for (int i = 0; i < conv->form.axis_count; i++) {
    const pc_conv_axis *axis = &conv->form.axes[i];
    int64_t at = axis->dims[PC_CONV_OUTPUT] < 0 ? 0 : position[axis->dims[PC_CONV_OUTPUT]];
    if (axis->dims[PC_CONV_IMAGE] >= 0)
      in_image[axis->dims[PC_CONV_IMAGE]] = at * axis->stride + taps[i] * axis->dilation;
    if (axis->dims[PC_CONV_FILTER] >= 0)
      in_filter[axis->dims[PC_CONV_FILTER]] = is_summed(axis) ? taps[i] : at;
  }
}

// Where the first or last tap of the window at `position` lies in the image.
static void locate_corner(const conv_node *conv, const int64_t *position, bool is_last,
                          int64_t *corner) {
  int64_t taps[2 * PC_MAX_RANK] = {0}, unused[PC_MAX_RANK];
  for (int i = 0; is_last && i < conv->form.axis_count; i++)
    taps[i] = tap_count(conv, &conv->form.axes[i]) - 1;
  locate(conv, position, taps, corner, unused);
}

// The sides are those on which the window takes in padding.
static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const conv_node *conv = (const conv_node *)node;
  const pc_node *pad = node->source;
  for (int end = 0; end < 2 && pad->class->only_pads && term_count(conv) > 0; end++) {
    int64_t corner[PC_MAX_RANK] = {0};
    locate_corner(conv, position, end, corner);
    for (int d = 0; d < pad->type.rank; d++)
      corner[d] -= pad->low[d];
    step->sides |= pc_sides_beyond(&pad->source->type, corner);
  }
  step->region = step->sides ? PC_REGION_BORDER : PC_REGION_INTERIOR;
}

// A term that is dropped has the weight 0. Terms count in the filter's order.
static pc_prediction weight_at(const conv_node *conv, const int64_t *in_filter) {
  const pc_view *filter = &conv->filter->type;
  int64_t at[PC_MAX_RANK] = {0}, term = 0, terms = 1;
  for (int d = 0; d < filter->rank; d++) {
    at[d] = in_filter[d];
    for (int i = 0; i < conv->node.source->type.rank; i++) {
      if (conv->form.axes[i].dims[PC_CONV_FILTER] != d || !is_summed(&conv->form.axes[i]))
        continue;
      if (in_filter[d] >= filter->shape[d] - conv->dropped[i])
        return (pc_prediction){0};
      if (conv->flipped >> i & 1)
        at[d] = filter->shape[d] - 1 - in_filter[d];
      term = term * filter->shape[d] + in_filter[d];
      terms *= filter->shape[d];
    }
  }
  return term < terms - conv->dropped_terms ? pc_predict(conv->filter, at) : (pc_prediction){0};
}

static pc_prediction start_at(const conv_node *conv, const int64_t *position) {
  return conv->overwrites_outs ? (pc_prediction){0} : pc_predict(conv->node.destination, position);
}

// Casts an element of the image or the filter to the output's type.
static pc_prediction widen(const conv_node *conv, int input, pc_prediction element) {
  const pc_op *cast = conv->node.op->structured->casts[input];
  if (cast) {
    pc_arith arith = pc_arith_of(cast);
    arith.kind = conv->is_unsigned && arith.kind == PC_OP_EXTSI ? PC_OP_EXTUI : arith.kind;
    pc_arith_apply(&arith, element.value, element.value, &element.value);
  }
  return element;
}

static pc_prediction sum_terms(const conv_node *conv, const int64_t *position) {
  pc_dtype dtype = conv->node.type.dtype;
  bool is_float = pc_dtype_is_float(dtype);
  pc_prediction sum = start_at(conv, position);
  double real = is_float ? pc_float_decode(dtype, sum.value.bits) : 0, squares = real * real;
  int64_t taps[2 * PC_MAX_RANK] = {0}, counts[2 * PC_MAX_RANK] = {0}, terms = term_count(conv);
  int64_t in_image[PC_MAX_RANK] = {0}, in_filter[PC_MAX_RANK] = {0};
  for (int i = 0; i < conv->form.axis_count; i++)
    counts[i] = tap_count(conv, &conv->form.axes[i]);
  for (int64_t term = 0; term < terms; term++) {
    locate(conv, position, taps, in_image, in_filter);
    pc_prediction left = widen(conv, conv->form.image,
                               pc_predict_anywhere(conv->node.source, in_image)),
                  right = widen(conv, conv->form.filter, weight_at(conv, in_filter));
    sum.is_guess |= left.is_guess || right.is_guess;
    sum.value.is_undefined |= left.value.is_undefined || right.value.is_undefined;
    sum.value.bits += left.value.bits * right.value.bits;
    if (is_float) {
      double product =
          pc_float_decode(dtype, left.value.bits) * pc_float_decode(dtype, right.value.bits);
      real += product;
      squares += product * product;
    }
    pc_next_position(taps, counts, conv->form.axis_count);
  }
  sum.value.bits = is_float ? pc_float_encode(dtype, isnan(real) ? NAN : real)
                            : pc_truncate(dtype, sum.value.bits);
  // What rounding does in practice, in f32 or better. A sure bound would let wrong causes fit.
  if (is_float)
    sum.tolerance +=
        ldexp((3 * sqrt((double)terms + 1) + (double)terms / 8) * (sqrt(squares) + fabs(real)),
              dtype == PC_F64 ? -52 : -24) +
        ldexp(fabs(real), 1 - pc_dtype_precision(dtype));
  return sum;
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const conv_node *conv = (const conv_node *)node;
  if (!node->held.storage)
    return sum_terms(conv, position);
  return (pc_prediction){pc_tensor_get(&node->held, pc_view_offset(&node->type, position)), false,
                         conv->cached_tolerance};
}

// The loops of the mutated op, with the image as the first input.
static void derive_loops(pc_arena *arena, const conv_node *conv, pc_structured *loops) {
  char letters[3][PC_MAX_RANK + 1] = {0}, layout[sizeof letters];
  int64_t strides[PC_MAX_RANK], dilations[PC_MAX_RANK];
  for (int i = 0, windows = 0; i < conv->form.axis_count; i++) {
    const pc_conv_axis *axis = &conv->form.axes[i];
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

static pc_status make_operand(const conv_node *conv, int operand, const pc_view *shape,
                              pc_tensor *tensor, pc_diag *diag) {
  PC_TRY(pc_tensor_create(conv->node.type.dtype, shape->rank, shape->shape, tensor, diag));
  int64_t index = 0;
  PC_FOR_EACH_POSITION (at, shape) {
    pc_prediction element =
        operand == PC_CONV_OUTPUT ? start_at(conv, at)
        : operand == PC_CONV_FILTER
            ? widen(conv, conv->form.filter, weight_at(conv, at))
            : widen(conv, conv->form.image, pc_predict_anywhere(conv->node.source, at));
    PC_TRY(pc_tensor_set(tensor, index++, element.value, diag));
  }
  return PC_OK;
}

// Guesses count as what they guess.
static pc_status cache(pc_arena *arena, pc_node *node, pc_diag *diag) {
  conv_node *conv = (conv_node *)node;
  if (node->cost * (double)pc_view_count(&node->type) < FEWEST_TERMS_CACHED ||
      term_count(conv) == 0)
    return PC_OK;
  pc_structured loops;
  derive_loops(arena, conv, &loops);
  int64_t last[PC_MAX_RANK] = {0};
  for (int d = 0; d < conv->node.type.rank; d++)
    last[d] = conv->node.type.shape[d] - 1;
  pc_view read = conv->node.source->type;
  locate_corner(conv, last, true, read.shape);
  for (int d = 0; d < read.rank; d++)
    read.shape[d]++;

  PC_SCOPED pc_tensor image = {0};
  PC_SCOPED pc_tensor filter = {0};
  PC_SCOPED pc_tensor result = {0};
  PC_TRY(make_operand(conv, PC_CONV_IMAGE, &read, &image, diag));
  PC_TRY(make_operand(conv, PC_CONV_FILTER, &conv->filter->type, &filter, diag));
  PC_TRY(make_operand(conv, PC_CONV_OUTPUT, &conv->node.type, &result, diag));
  pc_loop_nest nest = {&loops, .tensors = {&image, &filter, &result}};
  PC_TRY(pc_structured_trip_counts(
      &loops, (const int64_t *[]){image.view.shape, filter.view.shape, result.view.shape},
      nest.counts, diag));
  PC_TRY(pc_contract(
      &(pc_exec){.options = &(pc_run_options){0}, .report = &(pc_run_report){0}, .diag = diag},
      conv->node.op, &nest));
  conv->cached_tolerance = sum_terms(conv, last).tolerance;
  conv->node.held = pc_tensor_share(&result);
  return PC_OK;
}

static bool matches(const pc_op *op) {
  pc_conv_form form;
  return op->structured && op->results.count == 1 && pc_match_conv(op->structured, &form) &&
         op->structured->operands[0]->type->kind == PC_TENSOR &&
         op->structured->operands[1]->type->kind == PC_TENSOR;
}

static pc_node *build(pc_graph *graph, const pc_op *op) {
  static const char *const roles[] = {"batch", "group", "feature", NULL, "spatial"};
  pc_value *const *operands = op->structured->operands;
  pc_conv_form form;
  pc_match_conv(op->structured, &form);
  const pc_node *image = pc_graph_node_of(graph, operands[form.image]),
                *filter = pc_graph_node_of(graph, operands[form.filter]),
                *outs = pc_graph_node_of(graph, operands[2]);
  conv_node *conv = pc_graph_add(graph, &pc_conv_nodes, op, &outs->type, image);
  pc_node *node = &conv->node;
  conv->form = form;
  conv->filter = filter;
  node->destination = outs;
  node->features = PC_HAS_WINDOWS;
  node->has_border = image->class->only_pads;
  node->cost =
      fmax(image->cost, outs->cost) + (double)term_count(conv) * (image->cost + filter->cost);
  for (int i = 0; i < form.axis_count; i++) {
    pc_conv_axis *axis = &conv->form.axes[i];
    int dim = axis->dims[PC_CONV_OUTPUT];
    if (dim >= 0)
      node->roles[dim] = roles[axis->role];
    if (axis->role != PC_ROLE_SPATIAL)
      continue;
    node->is_spatial[dim] = true;
    node->windows[i] = (pc_window){&axis->stride, &axis->dilation, tap_count(conv, axis)};
    // A weight gradient sums over the output positions and has a result for each tap.
    if (op->kind == PC_OP_GENERIC && node->windows[i].taps > node->type.shape[dim])
      node->window_note = " (in a weight gradient, read stride and dilation for each other)";
  }
  pc_name_conv_dims(&form, node);
  return node;
}

static bool put_as_problem(const pc_node *node, pc_problem *problem) {
  const conv_node *conv = (const conv_node *)node;
  return pc_put_conv_as_problem(&conv->form, node, conv->filter, problem);
}

static const char *say_formula(pc_analysis *analysis, const pc_node *node) {
  return pc_say(analysis, "a sum of %" PRId64 " products", term_count((const conv_node *)node));
}

// ---- Mutations

static conv_node *edited(const pc_edit *edit) { return (conv_node *)edit->node; }

static int64_t taps_in(const pc_edit *edit, pc_conv_role role) {
  const pc_conv_axis *axis = &edited(edit)->form.axes[edit->dim];
  return edit->dim < edit->node->source->type.rank && axis->role == role
             ? tap_count(edited(edit), axis)
             : 0;
}

static bool flip_filter(const pc_edit *edit) {
  bool has_order = taps_in(edit, PC_ROLE_SPATIAL) > 1;
  edited(edit)->flipped |= (unsigned)has_order << edit->dim;
  return has_order;
}

// What lies after the last whole tile; or, for a tile of 1, the last one.
static int64_t tail_of(int64_t count, int tile) {
  return count <= tile ? 0 : tile == 1 ? 1 : count % tile;
}

static bool drop_last_tap(const pc_edit *edit) {
  return pc_set_parameter(&edited(edit)->dropped[edit->dim],
                          tail_of(taps_in(edit, PC_ROLE_SPATIAL), 1));
}

static bool drop_last_channels(const pc_edit *edit) {
  return pc_set_parameter(&edited(edit)->dropped[edit->dim],
                          tail_of(taps_in(edit, PC_ROLE_CHANNEL), edit->amount));
}

static bool drop_last_terms(const pc_edit *edit) {
  return pc_set_parameter(&edited(edit)->dropped_terms,
                          tail_of(term_count(edited(edit)), edit->amount));
}

static bool overwrite_outs(const pc_edit *edit) { return edited(edit)->overwrites_outs = true; }

static bool extend_unsigned(const pc_edit *edit) {
  return edited(edit)->is_unsigned = !pc_dtype_is_float(edit->node->type.dtype);
}

#define TILE(size)                                                                                 \
  PC_OTHER_FORM(0, ONE_DIM, drop_last_channels, size,                                              \
                "the sum leaves out the channels after the last whole tile of " #size),            \
      PC_OTHER_FORM(0, WHOLE_OP, drop_last_terms, size,                                            \
                    "the sum leaves out the last tile of its terms, in tiles of " #size)

static const pc_mutation mutations[] = {
    PC_MUTATION("filter_flipped", VALUES, pc_has_two_taps, 0, ONE_DIM_OR_ALL, flip_filter, 0,
                "filter flipped"),
    PC_MUTATION("outs_overwritten", VALUES, NULL, 0, WHOLE_OP, overwrite_outs, 0,
                "outs overwritten, not added to"),
    PC_MUTATION("extended_unsigned", VALUES, NULL, 0, WHOLE_OP, extend_unsigned, 0,
                "operands extended as unsigned"),
    PC_MUTATION("sum_cut_short", VALUES, NULL, 0, ONE_DIM, drop_last_tap, 0,
                "the sum leaves out the last filter tap"),
    PC_OTHER_FORM(0, ONE_DIM, drop_last_channels, 1, "the sum leaves out the last channel"),
    PC_OTHER_FORM(0, WHOLE_OP, drop_last_terms, 1, "the sum leaves out its last term"),
    TILE(4),
    TILE(8),
    TILE(16),
    TILE(32),
    TILE(64),
    {0},
};

const pc_node_class pc_conv_nodes = {
    .size = sizeof(conv_node),
    .matches = matches,
    .build = build,
    .step_back = step_back,
    .put_as_problem = put_as_problem,
    .name = "convolution",
    .predict = predict,
    .cache = cache,
    .say_formula = say_formula,
    .mutations = mutations,
};
