// Ops on which a change that fits proves little, since faults of other kinds give the same output.
#include "check/explain/guards.h"

#include "check/explain/inquiry.h"
#include "interp/exec/traits.h"

typedef struct question {
  const pc_graph *graph;
  const pc_node *node;
  int dim; // Below 0 for all.
} question;

static bool is_any_large(const int64_t *values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] > INT32_MAX || values[i] < INT32_MIN)
      return true;
  return false;
}

// An overflow can land anywhere.
static bool may_overflow(const pc_node *node) {
  if (node->kind == PC_NODE_IM2COL)
    return pc_traits_of_im2col(&node->im2col) & PC_BIT(PC_HUGE_INDICES);
  if (node->kind == PC_NODE_PAD)
    return is_any_large(node->pad.low, PC_MAX_RANK);
  return node->kind != PC_NODE_CONV && is_any_large(node->transfer.indices, PC_MAX_RANK);
}

// With one index to read, to clamp, to shift and to ignore the coordinate are much the same.
static bool has_unit_source(const question *asked) {
  const pc_node *source = asked->node->source;
  return asked->dim >= 0 && source && source->type.shape[asked->dim] == 1;
}

// The second of two taps is reached wrongly in many ways.
static bool has_two_taps(const question *asked) {
  const pc_node *node = asked->node;
  if (asked->dim < 0)
    return false;
  if (node->kind == PC_NODE_CONV)
    return node->filter->type.shape[node->conv.axes[asked->dim].dims[PC_CONV_FILTER]] <= 2;
  for (int m = 0; m < node->im2col.m_count; m++)
    if (node->im2col.m_pos[m] == asked->dim)
      return node->im2col.kernel_size[m] <= 2;
  return false;
}

// The zero may be another op's pad value, or the low half of this one.
static bool has_other_zero(const question *asked) {
  const pc_node *node = asked->node;
  for (int i = 0; i < asked->graph->count; i++)
    if (pc_node_pads_with(asked->graph->nodes[i], node->type.dtype, 0))
      return true;
  return (uint32_t)node->padding.bits == 0;
}

static bool has_unsorted_dims(const question *asked) {
  return pc_traits_of_im2col(&asked->node->im2col) & PC_BIT(PC_UNSORTED_DIMS);
}

// Within one row of a flattened dim, a wrong row length is a wrong offset.
static bool stays_in_a_row(const question *asked) {
  const pc_im2col_desc *op = &asked->node->im2col;
  int count, first = pc_im2col_digits(op, asked->dim, &count);
  int64_t extent = asked->node->type.shape[asked->dim];
  return extent <= 2 || (count > 1 && extent <= op->output_sizes[first + count - 1]);
}

// A crop that is lost may have been cancelled by other padding.
static bool crops(const question *asked) {
  const pc_node *node = asked->node;
  const int64_t *low = node->kind == PC_NODE_PAD ? node->pad.low : node->im2col.input_pad_low;
  return asked->dim >= 0 && low[asked->dim] < 0;
}

// Low padding of the output, if it is mishandled, shifts the data as that of the input does.
static bool pads_output_low(const question *asked) {
  return asked->node->kind == PC_NODE_IM2COL &&
         pc_traits_of_im2col(&asked->node->im2col) & PC_BIT(PC_LOW_OUTPUT_PADDING);
}

// It may be the mask alone that is read in the wrong order.
static bool has_mask(const question *asked) { return asked->node->transfer.has_mask; }

bool pc_is_ambiguous(const pc_graph *graph, const pc_mutation *change, const pc_node *node,
                     int dim) {
  static const struct {
    const char *id;
    bool (*holds)(const question *);
  } doubts[] = {
      {"low_and_high_swapped", pads_output_low},
      {"low_padding_ignored", pads_output_low},
      {"low_padding_off_by_one", pads_output_low},
      {"clamped_to_edge", has_unit_source},
      {"low_padding_off_by_one", has_unit_source},
      {"dilation_ignored", has_two_taps},
      {"filter_flipped", has_two_taps},
      {"pad_value_zero", has_other_zero},
      {"input_k_perm_ignored", has_unsorted_dims},
      {"offset_off_by_one", stays_in_a_row},
      {"input_k_perm_inverted", has_unsorted_dims},
      {"permutation_ignored", has_mask},
      {"low_padding_ignored", crops},
      {"low_and_high_swapped", crops},
      {"low_padding_off_by_one", crops},
  };
  for (int i = 0; i < PC_COUNT_OF(doubts); i++)
    if (strcmp(doubts[i].id, change->id) == 0 && doubts[i].holds(&(question){graph, node, dim}))
      return true;
  return may_overflow(node);
}
