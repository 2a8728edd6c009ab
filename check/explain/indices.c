// Which indices the wrong elements have: one slice, the last tile, every 4th lane.
#include "check/explain/analysis.h"

#include <inttypes.h>

enum { LONGEST_PERIOD = 64, MOST_LISTED = 4 };

// The indices of one dim at which something is wrong.
typedef struct index_set {
  int64_t extent, count, first, last;
  const uint64_t *bits;
} index_set;

typedef struct phrase {
  const char *id, *text;
  int64_t size; // Of a tile, or a period.
} phrase;

static index_set measure(const uint64_t *bits, int64_t extent) {
  index_set set = {extent, .bits = bits};
  for (int64_t word = 0; 64 * word < extent; word++) {
    if (!bits[word])
      continue;
    set.first = set.count ? set.first : 64 * word + __builtin_ctzll(bits[word]);
    set.last = 64 * word + 63 - __builtin_clzll(bits[word]);
    set.count += __builtin_popcountll(bits[word]);
  }
  return set;
}

static const char *ordinal(pc_analysis *analysis, int64_t number) {
  static const char *const endings[] = {"th", "st", "nd", "rd"};
  return pc_say(analysis, "%" PRId64 "%s", number,
                endings[number % 10 < 4 && number / 10 % 10 != 1 ? number % 10 : 0]);
}

static const char *list_indices(pc_analysis *analysis, const index_set *set, int64_t end) {
  int64_t indices[MOST_LISTED];
  int count = 0;
  for (int64_t i = set->first; i < end; i++) {
    if (!pc_has_bit(set->bits, i))
      continue;
    if (count == MOST_LISTED)
      return NULL;
    indices[count++] = i;
  }
  return pc_say(analysis, "%s", pc_format_list(indices, count).text);
}

// The shortest period with which the set repeats over the whole dim; or 0.
static int64_t find_period(const index_set *set) {
  for (int64_t period = set->first + 1; period <= LONGEST_PERIOD; period++) {
    int64_t i = period;
    while (i < set->extent && pc_has_bit(set->bits, i) == pc_has_bit(set->bits, i - period))
      i++;
    if (i == set->extent && 2 * period <= set->extent)
      return period;
  }
  return 0;
}

// The largest step of which all distances are multiples.
static int64_t find_step(const index_set *set) {
  int64_t step = 0;
  for (int64_t i = set->first + 1; i <= set->last && step != 1; i++)
    for (int64_t rest = pc_has_bit(set->bits, i) ? i - set->first : 0; rest;) {
      int64_t next = step % rest;
      step = rest;
      rest = next;
    }
  return step;
}

static phrase describe_range(pc_analysis *analysis, const index_set *set, const char *name) {
  int64_t tile = 2;
  while (tile < set->extent - set->first)
    tile *= 2;
  bool is_tail = set->last == set->extent - 1;
  const char *range =
      set->count == 1 ? pc_say(analysis, "index %" PRId64, set->first)
                      : pc_say(analysis, "indices %" PRId64 " to %" PRId64, set->first, set->last);
  if (is_tail && set->first > 0 && set->first % tile == 0 && set->count > 1)
    return (phrase){
        "last_tile",
        pc_say(analysis, "in the last tile of %s, in tiles of %" PRId64 ": %s", name, tile, range),
        tile};
  return (phrase){set->count == 1 ? "slice" : "range",
                  pc_say(analysis, "at %s of %s%s", range, name,
                         is_tail           ? ", the last"
                         : set->first == 0 ? ", the first"
                                           : ""),
                  0};
}

// The id is null if there is nothing to say.
static phrase describe(pc_analysis *analysis, const index_set *set, const char *name) {
  if (set->count == set->extent)
    return (phrase){0};
  if (set->last - set->first + 1 == set->count)
    return describe_range(analysis, set, name);
  int64_t step = find_step(set), period = find_period(set);
  if (step > 1 && (period == step || set->count >= 4))
    return (phrase){
        "every_nth",
        pc_say(analysis, "at %s %s index of %s, from %" PRId64 " to %" PRId64,
               set->count == (set->last - set->first) / step + 1 ? "every" : "some of every",
               ordinal(analysis, step), name, set->first, set->last),
        step};
  const char *list = list_indices(analysis, set, period ? period : set->last + 1);
  if (list && period)
    return (phrase){"periodic",
                    pc_say(analysis, "at indices %s in each %" PRId64 " of %s", list, period, name),
                    period};
  if (list)
    return (phrase){"slices", pc_say(analysis, "at indices %s of %s", list, name), 0};
  return 2 * (set->last - set->first) < set->extent ? describe_range(analysis, set, name)
                                                    : (phrase){0};
}

static void report(pc_analysis *analysis, const pc_output *output, const index_set *set,
                   phrase said, const char *axis_field, int axis) {
  json_t *pattern = pc_add_common_pattern(analysis, output, said.id, said.text);
  pc_report_set(analysis, pattern, "first", json_integer(set->first));
  pc_report_set(analysis, pattern, "last", json_integer(set->last));
  if (said.size)
    pc_report_set(analysis, pattern, "size", json_integer(said.size));
  if (axis_field)
    pc_report_set(analysis, pattern, axis_field, json_integer(axis));
}

// For a dim that joins several coordinates: each of them alone.
static void report_coordinates(pc_analysis *analysis, const pc_output *output,
                               pc_delinearized_dim dim, const index_set *set) {
  int64_t inner = pc_shape_count(dim.sizes, dim.count);
  if (dim.count < 2 || set->count < 2 || dim.offset + set->first < 0 ||
      dim.offset + set->last >= inner || set->first < dim.begin || set->last >= dim.end)
    return;
  for (int c = 0; c < dim.count; c++) {
    inner /= dim.sizes[c];
    if (dim.sizes[c] > set->extent)
      continue;
    uint64_t *bits = PC_NEW(&analysis->arena, uint64_t, dim.sizes[c] / 64 + 1);
    for (int64_t i = set->first; i <= set->last; i++)
      if (pc_has_bit(set->bits, i))
        pc_set_bit(bits, (dim.offset + i) / inner % dim.sizes[c]);
    index_set part = measure(bits, dim.sizes[c]);
    phrase said = describe(analysis, &part, dim.names[c]);
    if (said.id)
      report(analysis, output, &part, said, "coordinate", dim.first + c);
  }
}

static bool report_dim(pc_analysis *analysis, const pc_output *output, int dim,
                       const index_set *set) {
  const pc_node *node = output->shaping;
  const char *role = node->roles[dim];
  phrase said = describe(analysis, set,
                         role ? pc_say(analysis, role[1] ? "%s dim %d" : "%s (dim %d)", role, dim)
                              : pc_say(analysis, "dim %d", dim));
  if (said.id)
    report(analysis, output, set, said, "dim", dim);
  if (node->class->delinearize && set->count < set->extent)
    report_coordinates(analysis, output, node->class->delinearize(analysis, node, dim), set);
  return said.id != NULL;
}

void pc_explain_indices(pc_analysis *analysis, const pc_output *output) {
  const pc_view *view = &output->expected->view;
  index_set flat = measure(output->is_wrong, output->count);
  if (flat.count == output->count) {
    pc_add_pattern(analysis, output, "everything", "every element is wrong");
    return;
  }
  if (flat.count == 1) {
    if (flat.first == 0 || flat.first == output->count - 1)
      pc_add_pattern(analysis, output, flat.first ? "last_element" : "first_element",
                     flat.first ? "it is the last element" : "it is the first element");
    return;
  }
  uint64_t *seen[PC_MAX_RANK] = {0};
  for (int d = 0; d < view->rank; d++)
    seen[d] = PC_NEW(&analysis->arena, uint64_t, view->shape[d] / 64 + 1);
  PC_FOR_EACH_WRONG (wrong, output)
    for (int d = 0; d < view->rank; d++)
      if (!pc_has_bit(seen[d], wrong.position[d]))
        pc_set_bit(seen[d], wrong.position[d]);

  int64_t box = 1;
  bool is_all_told = true;
  for (int d = 0; d < view->rank; d++) {
    index_set set = measure(seen[d], view->shape[d]);
    is_all_told &= report_dim(analysis, output, d, &set) || set.count == set.extent;
    box *= set.count;
  }
  if (box == flat.count && is_all_told && view->rank > 1)
    pc_add_pattern(analysis, output, "whole_box", "every element at those indices is wrong");
  if (box == flat.count || flat.count <= MOST_LISTED)
    return;
  phrase said = describe(analysis, &flat, "the flattened output");
  if (said.id)
    report(analysis, output, &flat, said, NULL, 0);
}
