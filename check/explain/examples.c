// The first few wrong elements: what belongs there and why, and what is there instead.
#include "check/compare/tolerance.h"
#include "check/explain/analysis.h"

#include <inttypes.h>
#include <math.h>

enum { NEARBY = 4 };

// The input elements that have some value.
typedef struct match {
  int64_t count;
  int input;
  int64_t position[PC_MAX_RANK]; // Of the one nearest to the aim.
  double distance;               // Infinite if it is in another input, or there is no aim.
} match;

static void add_match(match *found, const pc_element *aim, int input, const int64_t *position) {
  double distance = aim->node && aim->node->input == input ? 0 : INFINITY;
  for (int d = 0; aim->node && d < aim->node->type.rank; d++)
    distance += fabs((double)position[d] - (double)aim->position[d]);
  if (found->count++ > 0 && distance >= found->distance)
    return;
  found->input = input;
  found->distance = distance;
  memcpy(found->position, position, sizeof found->position);
}

// Null if the input has no node.
static const pc_node *node_of(const pc_analysis *analysis, int input) {
  return analysis->graph.inputs ? analysis->graph.inputs[input] : NULL;
}

static match find_in_inputs(const pc_analysis *analysis, pc_dtype dtype, uint64_t bits,
                            const pc_element *aim) {
  const pc_tensors *inputs = analysis->reference->inputs;
  match found = {0};
  size_t size = pc_dtype_size(dtype);
  for (int i = 0; i < inputs->count; i++) {
    pc_view rows = node_of(analysis, i) ? node_of(analysis, i)->held.view : inputs->items[i].view;
    if (rows.dtype != dtype || rows.rank == 0)
      continue;
    int last = --rows.rank;
    PC_FOR_EACH_POSITION (at, &rows) {
      int64_t start = pc_view_offset(&rows, at);
      for (at[last] = 0; at[last] < rows.shape[last]; at[last]++)
        if (pc_load_bits(rows.data, size, start + at[last] * rows.strides[last]) == bits)
          add_match(&found, aim, i, at);
    }
  }
  return found;
}

static const char *say_input(pc_analysis *analysis, int input, const int64_t *position) {
  const pc_tensors *inputs = analysis->reference->inputs;
  const pc_node *node = node_of(analysis, input);
  const char *at = pc_say_position(analysis, node, position, inputs->items[input].view.rank);
  return node && node->name   ? pc_say(analysis, "%s%s", node->name, at)
         : inputs->count == 1 ? pc_say(analysis, "input%s", at)
                              : pc_say(analysis, "input%d%s", input, at);
}

// The element of an input that a trace leads to, or would lead to if the input were larger.
static pc_element aim_of(const pc_element_trace *trace) {
  pc_element aim = trace->end;
  if (trace->step.region == PC_REGION_PADDING) {
    aim = trace->step.next;
    aim.node = trace->decider->source;
  }
  if (aim.node && aim.node->input < 0)
    aim.node = NULL;
  return aim;
}

static const char *say_why(pc_analysis *analysis, const pc_element_trace *trace) {
  const pc_node *end = trace->end.node;
  if (!end)
    return NULL;
  pc_region region = trace->step.region;
  const char *source =
      end->input >= 0 ? say_input(analysis, end->input, trace->end.position) : NULL;
  if (!trace->decider || (region == PC_REGION_DATA && source))
    return source;
  const char *text = pc_say_region(analysis, trace->decider, region);
  if (trace->step.sides)
    text =
        pc_say(analysis, "%s, %s", text, pc_say_sides(analysis, trace->decider, trace->step.sides));
  if (pc_node_computes(end))
    return pc_say(analysis, "%s%s%s", end->class->say_formula(analysis, end),
                  trace->step.sides ? ", " : "", trace->step.sides ? text : "");
  pc_element aim = aim_of(trace);
  if (region == PC_REGION_PADDING && aim.node)
    return pc_say(analysis, "%s, at %s", text, say_input(analysis, aim.node->input, aim.position));
  return source ? pc_say(analysis, "%s, %s", source, text) : text;
}

static const char *say_coordinates(pc_analysis *analysis, const pc_output *output,
                                   const int64_t *position) {
  pc_element at = {output->root, {0}};
  memcpy(at.position, position, sizeof at.position);
  for (pc_trace_step step = {0}; at.node && !at.node->class->say_coordinates; at = step.next)
    pc_step_back(at.node, at.position, &step);
  return at.node ? at.node->class->say_coordinates(analysis, &at) : NULL;
}

static const char *say_special(pc_analysis *analysis, const pc_output *output, uint64_t bits) {
  pc_dtype dtype = output->expected->view.dtype;
  for (int i = 0; i < analysis->graph.count; i++)
    if (pc_node_pads_with(analysis->graph.nodes[i], dtype, bits))
      return "the pad value";
  return bits == pc_poison_bits(dtype) ? "the bytes 0xA5 of unwritten memory" : NULL;
}

// "input[0, 2, 7, 3], one row up"
static const char *say_match(pc_analysis *analysis, const match *found,
                             const pc_element_trace *trace) {
  const char *text = say_input(analysis, found->input, found->position);
  pc_element aim = aim_of(trace);
  if (!aim.node || isinf(found->distance))
    return text;
  __int128 gap = 0;
  for (int d = 0; d < aim.node->type.rank; d++) {
    aim.position[d] = found->position[d] - aim.position[d];
    gap += (__int128)aim.position[d] * aim.node->type.strides[d];
  }
  const char *distance = gap == 0 && trace->step.region == PC_REGION_PADDING
                             ? "which lies at that address"
                             : pc_say_distance(analysis, aim.node, aim.position);
  return distance ? pc_say(analysis, "%s, %s", text, distance) : text;
}

static const char *say_what(pc_analysis *analysis, const pc_output *output,
                            const pc_element_trace *trace, uint64_t bits, json_t *example) {
  const pc_tensors *inputs = analysis->reference->inputs;
  pc_dtype dtype = output->expected->view.dtype;
  const char *special = say_special(analysis, output, bits);
  // A sum that equals an input element does so by chance.
  if (trace->end.node && pc_node_computes(trace->end.node))
    return bits == pc_poison_bits(dtype) ? special : NULL;
  pc_element aim = aim_of(trace);
  match found = find_in_inputs(analysis, dtype, bits, &aim);
  if (found.count == 0)
    return special ? special : "which is in no input tensor";
  if (special)
    return pc_say(analysis, "%s, which an input also holds", special);
  if (found.count > 1)
    return pc_say(analysis, "not unique, as %" PRId64 " input elements hold it%s%s", found.count,
                  found.distance <= NEARBY ? "; the nearest is " : "",
                  found.distance <= NEARBY ? say_match(analysis, &found, trace) : "");
  json_t *source = json_pack("{si}", "input", found.input);
  pc_report_set(analysis, example, "source", source);
  pc_report_set(analysis, source, "position",
                pc_json_integers(found.position, inputs->items[found.input].view.rank));
  return say_match(analysis, &found, trace);
}

// NaNs differ only in their bits.
static const char *say_value(pc_analysis *analysis, pc_dtype dtype, pc_scalar value) {
  if (value.is_undefined)
    return "undefined";
  return pc_is_nan(dtype, value.bits)
             ? pc_say(analysis, "nan (0x%" PRIx64 ")", value.bits)
             : pc_say(analysis, "%s", pc_scalar_format(dtype, value.bits).text);
}

static void set_text(pc_analysis *analysis, json_t *example, const char *name, const char *text) {
  if (text)
    pc_report_set(analysis, example, name, json_string(text));
}

void pc_explain_examples(pc_analysis *analysis, const pc_output *output, int most) {
  const pc_view *view = &output->expected->view;
  PC_FOR_EACH_WRONG (wrong, output) {
    if (most-- == 0)
      return;
    pc_scalar actual = pc_tensor_get(output->actual, wrong.index);
    pc_element_trace trace =
        output->root ? pc_follow(output->root, wrong.position) : (pc_element_trace){0};
    json_t *example =
        pc_report_add(analysis, "examples", json_pack("{si}", "output", output->number));
    pc_report_set(analysis, example, "position", pc_json_integers(wrong.position, view->rank));
    if (*output->shaping->letters.by_dim)
      set_text(analysis, example, "place",
               pc_say(analysis, "%s%s", output->shaping->name ? output->shaping->name : "",
                      pc_say_position(analysis, output->shaping, wrong.position, view->rank)));
    set_text(analysis, example, "coordinates", say_coordinates(analysis, output, wrong.position));
    set_text(analysis, example, "expected",
             say_value(analysis, view->dtype, pc_tensor_get(output->expected, wrong.index)));
    pc_allowed allowed = analysis->reference->tolerance->is_strict
                             ? pc_likely_range(analysis->reference, output->number, wrong.index)
                             : pc_allowed_for(analysis->reference, output->number, wrong.index);
    if (allowed.kind == PC_IN_RANGE)
      set_text(analysis, example, "allowed",
               pc_say(analysis, "%s to %s", pc_scalar_format(view->dtype, allowed.low).text,
                      pc_scalar_format(view->dtype, allowed.high).text));
    set_text(analysis, example, "why", say_why(analysis, &trace));
    set_text(analysis, example, "actual", say_value(analysis, view->dtype, actual));
    if (!actual.is_undefined)
      set_text(analysis, example, "what", say_what(analysis, output, &trace, actual.bits, example));
  }
}
