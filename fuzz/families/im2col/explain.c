// Explaining an im2col.
#include "check/explain/analysis.h"
#include "check/explain/mutations.h"
#include "fuzz/families/family.h"
#include "interp/exec/traits.h"
#include "interp/ops/origin.h"

typedef struct im2col_node {
  pc_node node;
  pc_im2col_desc desc;
} im2col_node;

static pc_im2col_desc *desc_of(const pc_node *node) { return &((im2col_node *)node)->desc; }

// Where a result dim has its entries of output_sizes, and how many.
static int first_coordinate(const pc_im2col_desc *op, int result_dim, int *count) {
  int first = 0;
  for (int c = 0; c < op->output_perm[result_dim]; c++)
    first += op->output_size_counts[c];
  *count = op->output_size_counts[op->output_perm[result_dim]];
  return first;
}

static bool matches(const pc_op *op) {
  return op->kind == PC_OP_IM2COL && op->results.count == 1 &&
         pc_operand_type(op, PC_IM2COL_INPUT)->kind == PC_TENSOR;
}

static pc_node *build(pc_graph *graph, const pc_op *op) {
  const pc_description *described = pc_graph_describe(graph, op);
  pc_node *node = pc_graph_add(graph, &pc_im2col_nodes, op, &described->descriptor.im2col.output,
                               pc_graph_node_of(graph, pc_operand(op, PC_IM2COL_INPUT)));
  pc_im2col_desc *desc = desc_of(node);
  *desc = described->descriptor.im2col;
  node->features = PC_CHECKS_BOUNDS | PC_PADS_HIGH | PC_PADS_LOW | PC_HAS_WINDOWS;
  node->has_padding = pc_operand(op, PC_IM2COL_PAD_VALUE) != NULL;
  node->padding = described->padding;
  node->low = desc->input_pad_low;
  node->high = desc->input_pad_high;
  node->may_overflow = pc_traits_of_im2col(desc) & PC_BIT(PC_HUGE_INDICES);
  node->pads_result_low = pc_traits_of_im2col(desc) & PC_BIT(PC_LOW_OUTPUT_PADDING);
  for (int m = 0; m < desc->m_count; m++)
    node->windows[desc->m_pos[m]] =
        (pc_window){&desc->strides[m], &desc->dilations[m], desc->kernel_size[m]};
  for (int d = 0; d < node->type.rank; d++) {
    int count, first = first_coordinate(desc, d, &count);
    node->offsets[d] = &desc->offsets[desc->output_perm[d]];
    node->roles[d] = count == 0                                  ? NULL
                     : first < desc->batch_count                 ? "batch"
                     : first < desc->batch_count + desc->m_count ? "M"
                                                                 : "K";
  }
  return node;
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const pc_im2col_desc *op = desc_of(node);
  pc_origin origin = pc_im2col_origin(op, position);
  memcpy(step->next.position, origin.coordinate, sizeof origin.coordinate);
  if (origin.kind == PC_OUTPUT_PADDING) {
    step->region = PC_REGION_OUTPUT_PADDING;
    for (int a = 0; a < node->type.rank; a++)
      if (position[a] < op->output_pad_low[a])
        step->sides |= PC_LOW_SIDE(a);
      else if (position[a] >= node->type.shape[a] - op->output_pad_high[a])
        step->sides |= PC_HIGH_SIDE(a);
  } else if (origin.kind == PC_BAD_INDEX) {
    step->region = PC_REGION_STRAY;
  } else {
    pc_enter_source(node, node->has_padding, step);
  }
}

static bool locate(const pc_node *node, const int64_t *position, int64_t *coordinate) {
  pc_origin origin = pc_im2col_origin(desc_of(node), position);
  memcpy(coordinate, origin.coordinate, sizeof origin.coordinate);
  bool is_near = origin.kind != PC_OUTPUT_PADDING && origin.kind != PC_BAD_INDEX;
  for (int d = 0; d < PC_MAX_RANK; d++)
    is_near &= coordinate[d] == (int32_t)coordinate[d];
  return is_near;
}

// ---- Words

static const char *say_coordinate(pc_analysis *analysis, const pc_node *node, int coordinate) {
  const pc_im2col_desc *op = desc_of(node);
  int k = coordinate - op->batch_count - op->m_count;
  if (coordinate < op->batch_count)
    return "the batch";
  if (k < 0)
    return pc_say(analysis, "the window position in input dim %d",
                  op->m_pos[coordinate - op->batch_count]);
  for (int d = 0, windows = 0, channels = 0; d < op->input.rank; d++) {
    bool is_window = node->windows[d].stride, is_channel = false;
    for (int i = 0; i < op->k_count; i++)
      is_channel |= op->k_pos[i] == d;
    if ((is_window || is_channel) && windows + channels == op->input_k_perm[k])
      return is_window ? pc_say(analysis, "the filter tap in input dim %d", op->m_pos[windows])
                       : pc_say(analysis, "the channel in input dim %d", op->k_pos[channels]);
    windows += is_window;
    channels += is_channel;
  }
  return "K";
}

static pc_delinearized_dim delinearize(pc_analysis *analysis, const pc_node *node, int dim) {
  const pc_im2col_desc *op = desc_of(node);
  pc_delinearized_dim split = {.offset = *node->offsets[dim], .begin = op->output_pad_low[dim]};
  split.end = node->type.shape[dim] - op->output_pad_high[dim];
  split.first = first_coordinate(op, dim, &split.count);
  split.sizes = op->output_sizes + split.first;
  for (int i = 0; i < split.count; i++)
    split.names[i] = say_coordinate(analysis, node, split.first + i);
  return split;
}

static const char *say_coordinates(pc_analysis *analysis, const pc_element *element) {
  const pc_im2col_desc *op = desc_of(element->node);
  if (pc_im2col_origin(op, element->position).kind == PC_OUTPUT_PADDING)
    return NULL;
  int64_t indices[2 * PC_MAX_RANK] = {0};
  for (int a = 0; a < op->output.rank; a++) {
    int count, first = first_coordinate(op, a, &count);
    pc_position_at(*element->node->offsets[a] + element->position[a], op->output_sizes + first,
                   count, indices + first);
  }
  const int64_t *m = indices + op->batch_count;
  return pc_say(analysis, "%s%s%sM %s, K %s", op->batch_count ? "batch " : "",
                op->batch_count ? pc_format_list(indices, op->batch_count).text : "",
                op->batch_count ? ", " : "", pc_format_list(m, op->m_count).text,
                pc_format_list(m + op->m_count, op->m_count + op->k_count).text);
}

// ---- Mutations. Offsets and output pads go by the result's dims.

enum { IGNORED, INVERTED };

static bool spoil_permutation(int *order, int count, int how) {
  int old[PC_MAX_RANK];
  memcpy(old, order, sizeof old);
  for (int i = 0; i < count; i++)
    order[how == INVERTED ? old[i] : i] = i;
  return memcmp(old, order, sizeof old) != 0;
}

static bool spoil_k_order(const pc_edit *edit) {
  pc_im2col_desc *op = desc_of(edit->node);
  return spoil_permutation(op->input_k_perm, op->m_count + op->k_count, edit->amount);
}

// K is split in the input's order and by the input's sizes, as if the attribute were absent.
static bool flatten_k_in_input_order(const pc_edit *edit) {
  pc_im2col_desc *op = desc_of(edit->node);
  int64_t *sizes = op->output_sizes + op->batch_count + op->m_count, old[PC_MAX_RANK];
  memcpy(old, sizes, (size_t)(op->m_count + op->k_count) * sizeof *old);
  for (int j = 0; j < op->m_count + op->k_count; j++)
    sizes[op->input_k_perm[j]] = old[j];
  return spoil_k_order(edit);
}

static bool spoil_output_order(const pc_edit *edit) {
  return spoil_permutation(desc_of(edit->node)->output_perm, edit->node->type.rank, edit->amount);
}

static bool shift_by_output_pad(const pc_edit *edit) {
  int64_t *offset = edit->node->offsets[edit->dim];
  return offset &&
         pc_set_parameter(offset, *offset - desc_of(edit->node)->output_pad_low[edit->dim]);
}

enum { LOW, HIGH };

static bool ignore_output_pads(const pc_edit *edit) {
  pc_im2col_desc *op = desc_of(edit->node);
  return pc_set_parameter(
      edit->amount == LOW ? &op->output_pad_low[edit->dim] : &op->output_pad_high[edit->dim], 0);
}

static bool swap_output_pads(const pc_edit *edit) {
  pc_im2col_desc *op = desc_of(edit->node);
  return pc_swap_parameters(&op->output_pad_low[edit->dim], &op->output_pad_high[edit->dim]);
}

static bool has_unsorted_dims(const pc_edit *edit) {
  return pc_traits_of_im2col(desc_of(edit->node)) & PC_BIT(PC_UNSORTED_DIMS);
}

// Within one row of a flattened dim, a wrong row length is a wrong offset.
static bool stays_in_a_row(const pc_edit *edit) {
  const pc_im2col_desc *op = desc_of(edit->node);
  int count, first = first_coordinate(op, edit->dim, &count);
  int64_t extent = edit->node->type.shape[edit->dim];
  return extent <= 2 || (count > 1 && extent <= op->output_sizes[first + count - 1]);
}

static const pc_mutation mutations[] = {
    PC_MUTATION("input_k_perm_ignored", VALUES, has_unsorted_dims, 0, WHOLE_OP, spoil_k_order,
                IGNORED, "input_k_perm ignored"),
    PC_OTHER_FORM(0, WHOLE_OP, flatten_k_in_input_order, IGNORED,
                  "input_k_perm ignored, so K is flattened in the input's order"),
    PC_MUTATION("input_k_perm_inverted", VALUES, has_unsorted_dims, 0, WHOLE_OP, spoil_k_order,
                INVERTED, "the permutation input_k_perm inverted"),
    PC_MUTATION("output_perm_ignored", VALUES, NULL, 0, WHOLE_OP, spoil_output_order, IGNORED,
                "output_perm ignored"),
    PC_MUTATION("output_perm_inverted", VALUES, NULL, 0, WHOLE_OP, spoil_output_order, INVERTED,
                "the permutation output_perm inverted"),
    PC_MUTATION("offset_ignored", VALUES, NULL, 0, ONE_DIM_OR_ALL, pc_ignore_offset, 0,
                "offset into the result ignored"),
    PC_MUTATION("offset_off_by_one", A_RUN, stays_in_a_row, 0, ONE_DIM, pc_move_offset, 1,
                "offset into the result off by one, too large"),
    PC_OTHER_FORM(0, ONE_DIM, pc_move_offset, -1, "offset into the result off by one, too small"),
    PC_MUTATION("output_padding_shifts", VALUES, NULL, 0, ONE_DIM_OR_ALL, shift_by_output_pad, 0,
                "low output padding shifts the data"),
    PC_MUTATION("output_padding_ignored", VALUES, NULL, 0, ONE_DIM_OR_ALL, ignore_output_pads, HIGH,
                "high output padding ignored"),
    PC_OTHER_FORM(0, ONE_DIM_OR_ALL, ignore_output_pads, LOW, "low output padding ignored"),
    PC_MUTATION("output_pads_swapped", VALUES, NULL, 0, ONE_DIM_OR_ALL, swap_output_pads, 0,
                "low and high output padding swapped"),
    {0},
};

const pc_node_class pc_im2col_nodes = {
    .size = sizeof(im2col_node),
    .matches = matches,
    .build = build,
    .step_back = step_back,
    .locate = locate,
    .name = "im2col",
    .padding_id = "input_padding",
    .padding_words = "input padding of",
    .say_coordinates = say_coordinates,
    .delinearize = delinearize,
    .mutations = mutations,
};
