// The first few wrong elements: what belongs there and why, and what is there instead.
#include "check/explain/inquiry.h"

#include <inttypes.h>
#include <math.h>

enum { NEARBY = 4 };

// The input elements that have some value.
typedef struct sighting {
  int64_t count;
  int input;
  int64_t position[PC_MAX_RANK]; // Of the one nearest to the aim.
  double distance;               // Infinite if it is in another input, or there is no aim.
} sighting;

static void add_sighting(sighting *found, const pc_spot *aim, int input, const int64_t *position) {
  double distance = aim->node && aim->node->input == input ? 0 : INFINITY;
  for (int d = 0; aim->node && d < aim->node->type.rank; d++)
    distance += fabs((double)position[d] - (double)aim->position[d]);
  if (found->count++ > 0 && distance >= found->distance)
    return;
  found->input = input;
  found->distance = distance;
  memcpy(found->position, position, sizeof found->position);
}

static sighting find_in_inputs(const pc_tensors *inputs, pc_dtype dtype, uint64_t bits,
                               const pc_spot *aim) {
  sighting found = {0};
  size_t size = pc_dtype_size(dtype);
  for (int i = 0; i < inputs->count; i++) {
    pc_view rows = inputs->items[i].view;
    if (rows.dtype != dtype || rows.rank == 0)
      continue;
    int last = --rows.rank;
    PC_FOR_EACH_POSITION (at, &rows) {
      int64_t start = pc_view_offset(&rows, at);
      for (at[last] = 0; at[last] < rows.shape[last]; at[last]++)
        if (pc_load_bits(rows.data, size, start + at[last] * rows.strides[last]) == bits)
          add_sighting(&found, aim, i, at);
    }
  }
  return found;
}

static const char *say_input(pc_inquiry *inquiry, int input, const int64_t *position) {
  const pc_tensors *inputs = inquiry->reference->inputs;
  pc_list_text at = pc_format_list(position, inputs->items[input].view.rank);
  return inputs->count == 1 ? pc_say(inquiry, "input%s", at.text)
                            : pc_say(inquiry, "input%d%s", input, at.text);
}

// The element of an input that a way leads to, or would lead to if the input were larger.
static pc_spot aim_of(const pc_way *way) {
  pc_spot aim = way->end;
  if (way->step.region == PC_REGION_PADDING) {
    aim = way->step.next;
    aim.node = way->decider->source;
  }
  if (aim.node && aim.node->input < 0)
    aim.node = NULL;
  return aim;
}

static const char *say_why(pc_inquiry *inquiry, const pc_way *way) {
  const pc_node *end = way->end.node;
  if (!end)
    return NULL;
  pc_region region = way->step.region;
  const char *source = end->input >= 0 ? say_input(inquiry, end->input, way->end.position) : NULL;
  if (!way->decider || (region == PC_REGION_DATA && source))
    return source;
  const char *text = pc_say_region(inquiry, way->decider, region);
  if (way->step.sides)
    text = pc_say(inquiry, "%s, %s", text, pc_say_sides(inquiry, way->step.sides));
  if (end->kind == PC_NODE_CONV)
    return pc_say(inquiry, "a sum of %" PRId64 " products%s%s", pc_conv_term_count(end),
                  way->step.sides ? ", " : "", way->step.sides ? text : "");
  pc_spot aim = aim_of(way);
  if (region == PC_REGION_PADDING && aim.node)
    return pc_say(inquiry, "%s, at %s", text, say_input(inquiry, aim.node->input, aim.position));
  return source ? pc_say(inquiry, "%s, %s", source, text) : text;
}

// "batch 0, M [2, 1], K [0, 1, 3]"
static const char *say_coordinates(pc_inquiry *inquiry, const pc_output *output,
                                   const int64_t *position) {
  pc_spot at = {output->root, {0}};
  memcpy(at.position, position, sizeof at.position);
  for (pc_hop step = {0}; at.node && at.node->kind != PC_NODE_IM2COL; at = step.next)
    pc_step_back(at.node, at.position, &step);
  if (!at.node)
    return NULL;
  const pc_im2col_desc *op = &at.node->im2col;
  pc_hop step;
  pc_step_back(at.node, at.position, &step);
  if (step.region == PC_REGION_OUTPUT_PADDING)
    return NULL;
  int64_t digits[2 * PC_MAX_RANK] = {0};
  for (int a = 0; a < op->output.rank; a++) {
    int count, first = pc_im2col_digits(op, a, &count);
    pc_position_at(op->offsets[op->output_perm[a]] + at.position[a], op->output_sizes + first,
                   count, digits + first);
  }
  const int64_t *m = digits + op->batch_count;
  return pc_say(inquiry, "%s%s%sM %s, K %s", op->batch_count ? "batch " : "",
                op->batch_count ? pc_format_list(digits, op->batch_count).text : "",
                op->batch_count ? ", " : "", pc_format_list(m, op->m_count).text,
                pc_format_list(m + op->m_count, op->m_count + op->k_count).text);
}

static const char *say_special(pc_inquiry *inquiry, const pc_output *output, uint64_t bits) {
  pc_dtype dtype = output->expected->view.dtype;
  for (int i = 0; i < inquiry->graph.count; i++)
    if (pc_node_pads_with(inquiry->graph.nodes[i], dtype, bits))
      return "the pad value";
  return bits == pc_poison_bits(dtype) ? "the bytes 0xA5 of unwritten memory" : NULL;
}

// "input[0, 2, 7, 3], one row up"
static const char *say_sighting(pc_inquiry *inquiry, const sighting *found, const pc_way *way) {
  const char *text = say_input(inquiry, found->input, found->position);
  pc_spot aim = aim_of(way);
  if (!aim.node || isinf(found->distance))
    return text;
  __int128 gap = 0;
  for (int d = 0; d < aim.node->type.rank; d++) {
    aim.position[d] = found->position[d] - aim.position[d];
    gap += (__int128)aim.position[d] * aim.node->type.strides[d];
  }
  const char *distance = gap == 0 && way->step.region == PC_REGION_PADDING
                             ? "which lies at that address"
                             : pc_say_distance(inquiry, aim.node, aim.position);
  return distance ? pc_say(inquiry, "%s, %s", text, distance) : text;
}

static const char *say_what(pc_inquiry *inquiry, const pc_output *output, const pc_way *way,
                            uint64_t bits, json_t *example) {
  const pc_tensors *inputs = inquiry->reference->inputs;
  pc_dtype dtype = output->expected->view.dtype;
  const char *special = say_special(inquiry, output, bits);
  // A sum that equals an input element does so by chance.
  if (way->end.node && way->end.node->kind == PC_NODE_CONV)
    return bits == pc_poison_bits(dtype) ? special : NULL;
  pc_spot aim = aim_of(way);
  sighting found = find_in_inputs(inputs, dtype, bits, &aim);
  if (found.count == 0)
    return special ? special : "which is in no input tensor";
  if (special)
    return pc_say(inquiry, "%s, which an input also holds", special);
  if (found.count > 1)
    return pc_say(inquiry, "not unique, as %" PRId64 " input elements hold it%s%s", found.count,
                  found.distance <= NEARBY ? "; the nearest is " : "",
                  found.distance <= NEARBY ? say_sighting(inquiry, &found, way) : "");
  json_t *source = json_pack("{si}", "input", found.input);
  pc_report_set(inquiry, example, "source", source);
  pc_report_set(inquiry, source, "position",
                pc_json_integers(found.position, inputs->items[found.input].view.rank));
  return say_sighting(inquiry, &found, way);
}

// NaNs differ only in their bits.
static const char *say_value(pc_inquiry *inquiry, pc_dtype dtype, pc_scalar value) {
  if (value.is_undefined)
    return "undefined";
  return pc_is_nan(dtype, value.bits)
             ? pc_say(inquiry, "nan (0x%" PRIx64 ")", value.bits)
             : pc_say(inquiry, "%s", pc_scalar_format(dtype, value.bits).text);
}

static void set_text(pc_inquiry *inquiry, json_t *example, const char *name, const char *text) {
  if (text)
    pc_report_set(inquiry, example, name, json_string(text));
}

void pc_explain_examples(pc_inquiry *inquiry, const pc_output *output, int most) {
  const pc_view *view = &output->expected->view;
  PC_FOR_EACH_WRONG (wrong, output) {
    if (most-- == 0)
      return;
    pc_scalar actual = pc_tensor_get(output->actual, wrong.index);
    pc_way way = output->root ? pc_follow(output->root, wrong.position) : (pc_way){0};
    json_t *example =
        pc_report_add(inquiry, "examples", json_pack("{si}", "output", output->number));
    pc_report_set(inquiry, example, "position", pc_json_integers(wrong.position, view->rank));
    set_text(inquiry, example, "coordinates", say_coordinates(inquiry, output, wrong.position));
    set_text(inquiry, example, "expected",
             say_value(inquiry, view->dtype, pc_tensor_get(output->expected, wrong.index)));
    pc_allowed allowed = pc_allowed_for(inquiry->reference, output->number, wrong.index);
    if (allowed.kind == PC_IN_RANGE || allowed.kind == PC_TOO_WIDE)
      set_text(inquiry, example, "allowed",
               pc_say(inquiry, "%s to %s", pc_scalar_format(view->dtype, allowed.low).text,
                      pc_scalar_format(view->dtype, allowed.high).text));
    set_text(inquiry, example, "why", say_why(inquiry, &way));
    set_text(inquiry, example, "actual", say_value(inquiry, view->dtype, actual));
    if (!actual.is_undefined)
      set_text(inquiry, example, "what", say_what(inquiry, output, &way, actual.bits, example));
  }
}
