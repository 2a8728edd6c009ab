// Saying which indices a set has: one slice, the last tile, every 4th lane.
#include "check/explain/analysis.h"

#include <inttypes.h>

enum { LONGEST_PERIOD = 64, MOST_LISTED = 4 };

static const char *list_indices(pc_analysis *analysis, const pc_index_set *set, int64_t end) {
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
static int64_t find_period(const pc_index_set *set) {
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
static int64_t find_step(const pc_index_set *set) {
  int64_t step = 0;
  for (int64_t i = set->first + 1; i <= set->last && step != 1; i++)
    for (int64_t rest = pc_has_bit(set->bits, i) ? i - set->first : 0; rest;) {
      int64_t next = step % rest;
      step = rest;
      rest = next;
    }
  return step;
}

static pc_phrase describe_range(pc_analysis *analysis, const pc_index_set *set, const char *name) {
  int64_t tile = 2;
  while (tile < set->extent - set->first)
    tile *= 2;
  bool is_tail = set->last == set->extent - 1;
  const char *range =
      set->count == 1 ? pc_say(analysis, "index %" PRId64, set->first)
                      : pc_say(analysis, "indices %" PRId64 " to %" PRId64, set->first, set->last);
  if (is_tail && set->first > 0 && set->first % tile == 0 && set->count > 1)
    return (pc_phrase){
        "last_tile",
        pc_say(analysis, "in the last tile of %s, in tiles of %" PRId64 ": %s", name, tile, range),
        tile};
  return (pc_phrase){set->count == 1 ? "slice" : "range",
                     pc_say(analysis, "at %s of %s%s", range, name,
                            is_tail           ? ", the last"
                            : set->first == 0 ? ", the first"
                                              : ""),
                     0};
}

pc_phrase pc_describe_indices(pc_analysis *analysis, const pc_index_set *set, const char *name) {
  if (set->count == set->extent)
    return (pc_phrase){0};
  if (set->last - set->first + 1 == set->count)
    return describe_range(analysis, set, name);
  int64_t step = find_step(set), period = find_period(set);
  if (step > 1 && (period == step || set->count >= 4))
    return (pc_phrase){
        "every_nth",
        pc_say(analysis, "at %s %s index of %s, from %" PRId64 " to %" PRId64,
               set->count == (set->last - set->first) / step + 1 ? "every" : "some of every",
               pc_say_ordinal(analysis, step), name, set->first, set->last),
        step};
  const char *list = list_indices(analysis, set, period ? period : set->last + 1);
  if (list && period)
    return (pc_phrase){
        "periodic", pc_say(analysis, "at indices %s in each %" PRId64 " of %s", list, period, name),
        period};
  if (list)
    return (pc_phrase){"slices", pc_say(analysis, "at indices %s of %s", list, name), 0};
  return 2 * (set->last - set->first) < set->extent ? describe_range(analysis, set, name)
                                                    : (pc_phrase){0};
}

json_t *pc_report_indices(pc_analysis *analysis, const pc_output *output, const pc_index_set *set,
                          pc_phrase said) {
  json_t *pattern = pc_add_common_pattern(analysis, output, said.id, said.text);
  pc_report_set(analysis, pattern, "first", json_integer(set->first));
  pc_report_set(analysis, pattern, "last", json_integer(set->last));
  if (said.size)
    pc_report_set(analysis, pattern, "size", json_integer(said.size));
  return pattern;
}
