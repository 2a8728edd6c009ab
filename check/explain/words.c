// The words of a report.
#include "check/explain/analysis.h"

#include <inttypes.h>
#include <stdlib.h>

const char *pc_say(pc_analysis *analysis, const char *format, ...) {
  pc_diag text;
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(&text, format, arguments);
  va_end(arguments);
  return pc_arena_string(&analysis->arena, text.message, strlen(text.message));
}

const char *pc_say_op(pc_analysis *analysis, const pc_node *node) {
  if (node->name)
    return node->name;
  const char *name = node->class->name ? node->class->name : node->op_name;
  int number = 0, count = 0;
  for (int i = 0; i < analysis->graph.count; i++) {
    const pc_node *other = analysis->graph.nodes[i];
    count += node->class->name ? other->class == node->class : other->op_name == node->op_name;
    number = other == node ? count : number;
  }
  return count > 1 ? pc_say(analysis, "%s #%d", name, number) : name;
}

const char *pc_say_dim(pc_analysis *analysis, const char *letters, int dim) {
  return *letters ? pc_say(analysis, "%c", letters[dim]) : pc_say(analysis, "dim %d", dim);
}

const char *pc_say_position(pc_analysis *analysis, const pc_node *node, const int64_t *position,
                            int rank) {
  if (!node || !*node->letters.by_dim)
    return pc_say(analysis, "%s", pc_format_list(position, rank).text);
  const char *text = "", *by_dim = node->letters.by_dim;
  for (const char *letter = node->letters.logical; *letter; letter++)
    text = pc_say(analysis, "%s%s%c=%" PRId64, text, *text ? ", " : "", *letter,
                  position[strchr(by_dim, *letter) - by_dim]);
  return pc_say(analysis, "[%s]", text);
}

const char *pc_say_sides(pc_analysis *analysis, const pc_node *node, unsigned sides) {
  static const char *const names[] = {NULL, "low side", "high side", "both sides"};
  const char *text = "";
  for (int d = 0; sides; d++, sides >>= 2)
    if (sides & 3)
      text = pc_say(analysis, "%s%s%s of %s", text,
                    !*text       ? ""
                    : sides >> 2 ? ", "
                                 : " and ",
                    names[sides & 3], pc_say_dim(analysis, node->source_letters, d));
  return text;
}

const char *pc_say_count(pc_analysis *analysis, int64_t count, const char *noun) {
  return pc_say(analysis, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *pc_say_ordinal(pc_analysis *analysis, int64_t number) {
  static const char *const endings[] = {"th", "st", "nd", "rd"};
  return pc_say(analysis, "%" PRId64 "%s", number,
                endings[number % 10 < 4 && number / 10 % 10 != 1 ? number % 10 : 0]);
}

// A node's class has those of its padding.
static const struct {
  const char *id, *words;
} regions[PC_REGION_COUNT] = {[PC_REGION_DATA] = {"data", "data read by"},
                              [PC_REGION_OUTPUT_PADDING] = {"output_padding", "output padding of"},
                              [PC_REGION_MASKED_OFF] = {"masked_off", "masked off in"},
                              [PC_REGION_WRITTEN] = {"written", "written by"},
                              [PC_REGION_UNTOUCHED] = {"untouched", "to be left untouched by"},
                              [PC_REGION_BORDER] = {"border", "on the padded border of"},
                              [PC_REGION_INTERIOR] = {"interior", "clear of the padding in"},
                              [PC_REGION_STRAY] = {"stray", "read out of bounds by"}};

const char *pc_region_id(const pc_node *node, pc_region region) {
  return region == PC_REGION_PADDING ? node->class->padding_id : regions[region].id;
}

const char *pc_say_region(pc_analysis *analysis, const pc_node *node, pc_region region) {
  const char *words =
      region == PC_REGION_PADDING ? node->class->padding_words : regions[region].words;
  return pc_say(analysis, "%s %s", words, pc_say_op(analysis, node));
}

// How many of the dims that an op copies windows from come after this one; or -1 if it is not one.
static int spatial_dims_after(const pc_analysis *analysis, const pc_node *input, int dim) {
  for (int i = 0; i < analysis->graph.count; i++) {
    const pc_node *node = analysis->graph.nodes[i];
    int count = 0, after = 0;
    for (int d = 0; d < PC_MAX_RANK; d++) {
      count += node->windows[d].stride != NULL;
      after += node->windows[d].stride && d > dim;
    }
    if (count >= 2 && !pc_node_computes(node) &&
        (node->source->class->only_pads ? node->source->source : node->source) == input)
      return node->windows[dim].stride ? after : -1;
  }
  return input->type.rank == 2 ? 1 - dim : -1;
}

const char *pc_say_distance(pc_analysis *analysis, const pc_node *input, const int64_t *distance) {
  const char *text = NULL;
  for (int d = 0, parts = 0; d < input->type.rank; d++) {
    if (distance[d] == 0)
      continue;
    int64_t size = labs(distance[d]);
    if (++parts > 2 || size > 2 * input->type.shape[d])
      return NULL;
    const char *amount = size == 1 ? "one" : pc_say(analysis, "%" PRId64, size),
               *plural = size == 1 ? "" : "s";
    bool is_back = distance[d] < 0;
    int after = spatial_dims_after(analysis, input, d);
    const char *part =
        after == 0 ? pc_say(analysis, "%s column%s %s", amount, plural, is_back ? "left" : "right")
        : after == 1 ? pc_say(analysis, "%s row%s %s", amount, plural, is_back ? "up" : "down")
                     : pc_say(analysis, "%s %s in %s", amount, is_back ? "back" : "on",
                              pc_say_dim(analysis, input->letters.by_dim, d));
    text = text ? pc_say(analysis, "%s and %s", text, part) : part;
  }
  return text;
}

static void require_stored(pc_analysis *analysis, int error) {
  if (error)
    pc_arena_give_up(&analysis->arena, PC_OUT_OF_MEMORY(pc_arena_diag(&analysis->arena)));
}

json_t *pc_report_add(pc_analysis *analysis, const char *list, json_t *value) {
  require_stored(analysis, json_array_append_new(json_object_get(analysis->report, list), value));
  return value;
}

void pc_report_set(pc_analysis *analysis, json_t *object, const char *name, json_t *value) {
  require_stored(analysis, json_object_set_new(object, name, value));
}

json_t *pc_add_pattern(pc_analysis *analysis, const pc_output *output, const char *id,
                       const char *text) {
  return pc_report_add(analysis, "pattern",
                       json_pack("{ss si ss}", "id", id, "output", output->number, "text", text));
}

json_t *pc_add_common_pattern(pc_analysis *analysis, const pc_output *output, const char *id,
                              const char *text) {
  const char *all = output->wrong_count == 1 ? "it is"
                    : output->wrong_count == 2
                        ? "both are"
                        : pc_say(analysis, "all %" PRId64 " are", output->wrong_count);
  return pc_add_pattern(analysis, output, id, pc_say(analysis, "%s %s", all, text));
}
