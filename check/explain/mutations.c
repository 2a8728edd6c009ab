// The mutations that several op families share.
#include "check/explain/mutations.h"

bool pc_set_parameter(int64_t *parameter, int64_t value) {
  bool differs = parameter && *parameter != value;
  if (differs)
    *parameter = value;
  return differs;
}

bool pc_swap_parameters(int64_t *a, int64_t *b) {
  int64_t old = a ? *a : 0;
  return b && pc_set_parameter(a, *b) && pc_set_parameter(b, old);
}

bool pc_word_edit(const pc_edit *edit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(edit->text, PC_EDIT_TEXT_SIZE, format, arguments);
  va_end(arguments);
  return true;
}

bool pc_ignore_offset(const pc_edit *edit) {
  return pc_set_parameter(edit->node->offsets[edit->dim], 0);
}

bool pc_move_offset(const pc_edit *edit) {
  int64_t *offset = edit->node->offsets[edit->dim];
  return offset && pc_set_parameter(offset, *offset + edit->amount);
}

// ---- Windows

enum { STRIDE, DILATION };

static int64_t *step_in(const pc_node *node, int dim, int which) {
  return which == STRIDE ? node->windows[dim].stride : node->windows[dim].dilation;
}

static bool ignore_step(const pc_edit *edit) {
  return pc_set_parameter(step_in(edit->node, edit->dim, edit->amount), 1);
}

static bool swap_steps(const pc_edit *edit) {
  int64_t *next = NULL;
  for (int d = edit->dim + 1; d < PC_MAX_RANK && !next; d++)
    next = step_in(edit->node, d, edit->amount);
  return pc_swap_parameters(step_in(edit->node, edit->dim, edit->amount), next);
}

static bool swap_stride_and_dilation(const pc_edit *edit) {
  // With one tap, that is only another way to get the stride wrong.
  if (edit->graph->is_problem && edit->node->windows[edit->dim].taps == 1)
    return false;
  return pc_swap_parameters(step_in(edit->node, edit->dim, STRIDE),
                            step_in(edit->node, edit->dim, DILATION));
}

// ---- Padding

// The windows of col2im lie in its result, which has more dims than its source.
static bool has_dim(const pc_node *node, int dim) {
  return dim < node->source->type.rank || (dim < PC_MAX_RANK && node->windows[dim].stride);
}

static bool swap_sides(const pc_edit *edit) {
  return pc_swap_parameters(&edit->node->low[edit->dim], &edit->node->high[edit->dim]);
}

// The padded extent stays as it is.
static bool set_low(const pc_edit *edit, int64_t value) {
  int64_t *low = &edit->node->low[edit->dim];
  edit->node->high[edit->dim] += *low - value;
  return pc_set_parameter(low, value);
}

static bool ignore_low(const pc_edit *edit) { return set_low(edit, 0); }

static bool move_low(const pc_edit *edit) {
  int64_t low = edit->node->low[edit->dim];
  bool is_padded = low || edit->node->high[edit->dim];
  return has_dim(edit->node, edit->dim) && (is_padded || !edit->is_for_all_dims) &&
         set_low(edit, low + edit->amount);
}

static bool swap_low_pads(const pc_edit *edit) {
  int64_t *low = edit->node->low + edit->dim;
  return has_dim(edit->node, edit->dim + 1) && pc_swap_parameters(low, low + 1);
}

static bool pad_with_zero(const pc_edit *edit) {
  pc_scalar *padding = &edit->node->padding;
  if (!edit->node->has_padding || padding->is_undefined || padding->bits == 0)
    return false;
  padding->bits = 0;
  return true;
}

enum { LOW = 1, HIGH = 2, BOTH = 3 };

static bool add_sides(const pc_edit *edit, unsigned *sides) {
  const pc_view *bounds = edit->node->destination ? &edit->node->type : &edit->node->source->type;
  if (edit->dim >= bounds->rank || bounds->shape[edit->dim] == 0)
    return false;
  *sides |= (unsigned)edit->amount << 2 * edit->dim;
  return true;
}

static bool clamp(const pc_edit *edit) { return add_sides(edit, &edit->node->clamped); }
static bool uncheck(const pc_edit *edit) { return add_sides(edit, &edit->node->unchecked); }
static bool narrow(const pc_edit *edit) {
  return edit->node->has_padding && add_sides(edit, &edit->node->narrowed);
}

// ---- Ambiguity guards

// The second of two taps is reached wrongly in many ways.
bool pc_has_two_taps(const pc_edit *edit) {
  return edit->dim >= 0 && edit->node->windows[edit->dim].stride &&
         edit->node->windows[edit->dim].taps <= 2;
}

// With one index to read, to clamp, to shift and to ignore the coordinate are much the same.
static bool has_unit_source(const pc_edit *edit) {
  return edit->dim >= 0 && edit->node->source->type.shape[edit->dim] == 1;
}

// The zero may be another op's pad value, or the low half of this one.
static bool has_other_zero(const pc_edit *edit) {
  for (int i = 0; i < edit->graph->count; i++)
    if (pc_node_pads_with(edit->graph->nodes[i], edit->node->type.dtype, 0))
      return true;
  return (uint32_t)edit->node->padding.bits == 0;
}

// Low padding of the result, if it is mishandled, shifts the data as that of the source does. And a
// crop that is lost may have been cancelled by other padding.
static bool has_other_shift(const pc_edit *edit) {
  return edit->node->pads_result_low || (edit->dim >= 0 && edit->node->low[edit->dim] < 0);
}

static bool has_other_small_shift(const pc_edit *edit) {
  return has_other_shift(edit) || has_unit_source(edit);
}

const pc_mutation pc_shared_mutations[] = {
    PC_MUTATION("dilation_ignored", VALUES, pc_has_two_taps, PC_HAS_WINDOWS, ONE_DIM_OR_ALL,
                ignore_step, DILATION, "dilation ignored"),
    PC_MUTATION("stride_ignored", VALUES, NULL, PC_HAS_WINDOWS, ONE_DIM_OR_ALL, ignore_step, STRIDE,
                "stride ignored"),
    PC_MUTATION("dilations_swapped", VALUES, NULL, PC_HAS_WINDOWS, ONE_DIM, swap_steps, DILATION,
                "dilation swapped with the next dim's"),
    PC_MUTATION("strides_swapped", VALUES, NULL, PC_HAS_WINDOWS, ONE_DIM, swap_steps, STRIDE,
                "stride swapped with the next dim's"),
    PC_MUTATION("stride_and_dilation_swapped", VALUES, NULL, PC_HAS_WINDOWS, ONE_DIM_OR_ALL,
                swap_stride_and_dilation, 0, "stride and dilation swapped"),
    PC_MUTATION("low_and_high_swapped", VALUES, has_other_shift, PC_PADS_LOW, ONE_DIM_OR_ALL,
                swap_sides, 0, "low and high padding swapped"),
    PC_MUTATION("low_padding_ignored", VALUES, has_other_shift, PC_PADS_LOW, ONE_DIM_OR_ALL,
                ignore_low, 0, "low padding ignored"),
    PC_MUTATION("low_padding_off_by_one", A_RUN, has_other_small_shift, PC_PADS_LOW, ONE_DIM_OR_ALL,
                move_low, 1, "low padding off by one, too large"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM_OR_ALL, move_low, -1, "low padding off by one, too small"),
    PC_MUTATION("low_pads_swapped", VALUES, NULL, PC_PADS_LOW, ONE_DIM, swap_low_pads, 0,
                "low padding swapped with the next dim's"),
    PC_MUTATION("pad_value_zero", ZEROS, has_other_zero, PC_PADS_HIGH, WHOLE_OP, pad_with_zero, 0,
                "pad value 0 (or padding left unwritten in zeroed memory)"),
    PC_MUTATION("clamped_to_edge", VALUES, has_unit_source, PC_PADS_HIGH, ONE_DIM_OR_ALL, clamp,
                HIGH, "clamps to the edge instead of padding, on the high side"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM_OR_ALL, clamp, LOW,
                  "clamps to the edge instead of padding, on the low side"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM_OR_ALL, clamp, BOTH,
                  "clamps to the edge instead of padding"),
    PC_MUTATION("bounds_unchecked", VALUES, NULL, PC_CHECKS_BOUNDS, ONE_DIM_OR_ALL, uncheck, HIGH,
                "runs on into its neighbours, with no bounds check on the high side"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM_OR_ALL, uncheck, LOW,
                  "runs on into its neighbours, with no bounds check on the low side"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM_OR_ALL, uncheck, BOTH,
                  "runs on into its neighbours, with no bounds check"),
    PC_MUTATION("bounds_off_by_one", A_RUN, NULL, PC_PADS_HIGH, ONE_DIM, narrow, HIGH,
                "bounds check off by one, so the last index is padded"),
    PC_OTHER_FORM(PC_PADS_LOW, ONE_DIM, narrow, LOW,
                  "bounds check off by one, so index 0 is padded"),
    {0},
};
