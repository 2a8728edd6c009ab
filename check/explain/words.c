// The words of a report.
#include "check/explain/inquiry.h"

#include <inttypes.h>
#include <stdlib.h>

const char *pc_say(pc_inquiry *inquiry, const char *format, ...) {
  pc_diag text;
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(&text, format, arguments);
  va_end(arguments);
  return pc_arena_string(&inquiry->arena, text.message, strlen(text.message));
}

const char *pc_say_op(pc_inquiry *inquiry, const pc_node *node) {
  const char *name = node->kind == PC_NODE_IM2COL ? "im2col" : pc_op_name(node->op->kind);
  int number = 0, count = 0;
  for (int i = 0; i < inquiry->graph.count; i++) {
    const pc_node *other = inquiry->graph.nodes[i];
    count += other->op && other->op->kind == node->op->kind;
    number = other == node ? count : number;
  }
  return count > 1 ? pc_say(inquiry, "%s #%d", name, number) : name;
}

const char *pc_say_sides(pc_inquiry *inquiry, unsigned sides) {
  static const char *const names[] = {NULL, "low side", "high side", "both sides"};
  const char *text = "";
  for (int d = 0; sides; d++, sides >>= 2)
    if (sides & 3)
      text = pc_say(inquiry, "%s%s%s of dim %d", text,
                    !*text       ? ""
                    : sides >> 2 ? ", "
                                 : " and ",
                    names[sides & 3], d);
  return text;
}

const char *pc_region_id(const pc_node *node, pc_region region) {
  static const char *const ids[PC_REGION_COUNT] = {
      "data",    "data",      "input_padding", "output_padding", "masked_off",
      "written", "untouched", "border",        "interior",       "stray"};
  return region != PC_REGION_PADDING  ? ids[region]
         : node->kind == PC_NODE_READ ? "past_the_end"
         : node->kind == PC_NODE_PAD  ? "padding"
                                      : ids[region];
}

const char *pc_say_region(pc_inquiry *inquiry, const pc_node *node, pc_region region) {
  static const char *const names[PC_REGION_COUNT] = {
      [PC_REGION_DATA] = "data read by",
      [PC_REGION_PADDING] = "input padding of",
      [PC_REGION_OUTPUT_PADDING] = "output padding of",
      [PC_REGION_MASKED_OFF] = "masked off in",
      [PC_REGION_WRITTEN] = "written by",
      [PC_REGION_UNTOUCHED] = "to be left untouched by",
      [PC_REGION_BORDER] = "on the padded border of",
      [PC_REGION_INTERIOR] = "clear of the padding in"};
  const char *name = region != PC_REGION_PADDING  ? names[region]
                     : node->kind == PC_NODE_READ ? "past the end in"
                     : node->kind == PC_NODE_PAD  ? "padding of"
                                                  : names[region];
  return pc_say(inquiry, "%s %s", name, pc_say_op(inquiry, node));
}

const char *pc_say_all_are(pc_inquiry *inquiry, const pc_output *output) {
  return output->wrong_count == 1   ? "it is"
         : output->wrong_count == 2 ? "both are"
                                    : pc_say(inquiry, "all %" PRId64 " are", output->wrong_count);
}

// How many of the dims that an im2col slides over come after this one; or -1 if it is not one.
static int spatial_dims_after(const pc_inquiry *inquiry, const pc_node *input, int dim) {
  for (int i = 0; i < inquiry->graph.count; i++) {
    const pc_node *node = inquiry->graph.nodes[i];
    if (node->kind != PC_NODE_IM2COL || node->im2col.m_count < 2 ||
        (node->source->kind == PC_NODE_PAD ? node->source->source : node->source) != input)
      continue;
    int after = 0;
    bool slides = false;
    for (int m = 0; m < node->im2col.m_count; m++) {
      after += node->im2col.m_pos[m] > dim;
      slides |= node->im2col.m_pos[m] == dim;
    }
    return slides ? after : -1;
  }
  return input->type.rank == 2 ? 1 - dim : -1;
}

const char *pc_say_distance(pc_inquiry *inquiry, const pc_node *input, const int64_t *distance) {
  const char *text = NULL;
  for (int d = 0, parts = 0; d < input->type.rank; d++) {
    if (distance[d] == 0)
      continue;
    int64_t size = labs(distance[d]);
    if (++parts > 2 || size > 2 * input->type.shape[d])
      return NULL;
    const char *amount = size == 1 ? "one" : pc_say(inquiry, "%" PRId64, size),
               *plural = size == 1 ? "" : "s";
    bool is_back = distance[d] < 0;
    int after = spatial_dims_after(inquiry, input, d);
    const char *part =
        after == 0   ? pc_say(inquiry, "%s column%s %s", amount, plural, is_back ? "left" : "right")
        : after == 1 ? pc_say(inquiry, "%s row%s %s", amount, plural, is_back ? "up" : "down")
                     : pc_say(inquiry, "%s %s in dim %d", amount, is_back ? "back" : "on", d);
    text = text ? pc_say(inquiry, "%s and %s", text, part) : part;
  }
  return text;
}

int pc_im2col_digits(const pc_im2col_desc *op, int result_dim, int *count) {
  int first = 0;
  for (int c = 0; c < op->output_perm[result_dim]; c++)
    first += op->output_size_counts[c];
  *count = op->output_size_counts[op->output_perm[result_dim]];
  return first;
}

static int find_dim(const int *dims, int count, int dim) {
  while (--count >= 0 && dims[count] != dim) {
  }
  return count;
}

const char *pc_say_im2col_digit(pc_inquiry *inquiry, const pc_im2col_desc *op, int digit) {
  int k = digit - op->batch_count - op->m_count;
  if (digit < op->batch_count)
    return "the batch";
  if (k < 0)
    return pc_say(inquiry, "the window position in input dim %d",
                  op->m_pos[digit - op->batch_count]);
  for (int d = 0, windows = 0, channels = 0; d < op->input.rank; d++) {
    if (find_dim(op->batch_pos, op->batch_count, d) >= 0)
      continue;
    bool is_window = find_dim(op->m_pos, op->m_count, d) >= 0;
    if (windows + channels == op->input_k_perm[k])
      return is_window ? pc_say(inquiry, "the filter tap in input dim %d", op->m_pos[windows])
                       : pc_say(inquiry, "the channel in input dim %d", op->k_pos[channels]);
    ++*(is_window ? &windows : &channels);
  }
  return "K";
}

const pc_node *pc_shaping_node(const pc_output *output) {
  const pc_node *node = output->root;
  while (node && node->kind == PC_NODE_VIEW && !node->view.moves)
    node = node->source;
  return node;
}

const char *pc_dim_role(const pc_output *output, int dim) {
  static const char *const conv_roles[] = {"batch", "group", "feature", NULL, "spatial"};
  const pc_node *node = pc_shaping_node(output);
  while (node && node->kind == PC_NODE_PAD)
    node = node->source;
  if (node && node->kind == PC_NODE_IM2COL) {
    int count, first = pc_im2col_digits(&node->im2col, dim, &count);
    return count == 0                                                ? NULL
           : first < node->im2col.batch_count                        ? "batch"
           : first < node->im2col.batch_count + node->im2col.m_count ? "M"
                                                                     : "K";
  }
  for (int i = 0; node && node->kind == PC_NODE_CONV && i < node->conv.axis_count; i++)
    if (node->conv.axes[i].dims[PC_CONV_OUTPUT] == dim)
      return conv_roles[node->conv.axes[i].role];
  return NULL;
}

static void require_stored(pc_inquiry *inquiry, int error) {
  if (error)
    pc_arena_give_up(&inquiry->arena, PC_OUT_OF_MEMORY(pc_arena_diag(&inquiry->arena)));
}

json_t *pc_report_add(pc_inquiry *inquiry, const char *list, json_t *value) {
  require_stored(inquiry, json_array_append_new(json_object_get(inquiry->report, list), value));
  return value;
}

void pc_report_set(pc_inquiry *inquiry, json_t *object, const char *name, json_t *value) {
  require_stored(inquiry, json_object_set_new(object, name, value));
}

json_t *pc_add_pattern(pc_inquiry *inquiry, const pc_output *output, const char *id,
                       const char *text) {
  return pc_report_add(inquiry, "pattern",
                       json_pack("{ss si ss}", "id", id, "output", output->number, "text", text));
}
