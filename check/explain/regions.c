// Which parts of which ops the wrong elements lie in: padding, masked-off lanes, borders.
#include "check/explain/blocks.h"

#include <inttypes.h>

// Past this many elements, counting goes on only for a region that has held every one so far.
enum { MOST_COUNTED = 1 << 19, MOST_TALLIES = 32, MOST_MIXED = 4 };

typedef struct tally {
  const pc_node *node;
  pc_region region;
  int64_t count, last_count; // Of traces that pass through it; and that it is the last region of.
  unsigned every_side, any_side;
} tally;

typedef struct tally_list {
  int count;
  tally tallies[MOST_TALLIES];
  int64_t counted;
} tally_list;

static void count_trace(tally_list *all, const pc_node *root, const int64_t *position) {
  tally *last = NULL;
  pc_trace_step steps[2], *step = steps;
  for (const pc_node *node = root; node; step = steps + (step == steps)) {
    pc_step_back(node, position, step);
    tally *entry = all->tallies, *end = entry + all->count;
    while (entry < end && (entry->node != node || entry->region != step->region))
      entry++;
    if (step->region != PC_REGION_NONE && entry == end && all->count < MOST_TALLIES)
      all->tallies[all->count++] = (tally){node, step->region, .every_side = ~0U};
    if (step->region != PC_REGION_NONE && entry < all->tallies + all->count) {
      entry->count++;
      entry->every_side &= step->sides;
      entry->any_side |= step->sides;
      last = entry;
    }
    node = step->next.node;
    position = step->next.position;
  }
  if (last)
    last->last_count++;
  all->counted++;
}

static bool is_plain(pc_region region) {
  return region == PC_REGION_DATA || region == PC_REGION_INTERIOR;
}

static bool is_worth_counting(const tally_list *all) {
  for (int i = 0; i < all->count; i++)
    if (all->tallies[i].count == all->counted && !is_plain(all->tallies[i].region))
      return true;
  return all->counted < MOST_COUNTED;
}

typedef struct search {
  const pc_output *output;
  const tally *entry;
} search;

static bool lacks_right_element(void *context, const pc_element_block *block) {
  const search *job = context;
  const pc_output *output = job->output;
  if (block->data && job->entry->region != PC_REGION_DATA)
    return true;
  tally_list one;
  PC_FOR_EACH_IN_BLOCK(at, block, output) {
    if (pc_has_bit(output->is_wrong, at.index))
      continue;
    one.counted = one.count = 0;
    count_trace(&one, output->root, at.position);
    for (const tally *met = one.tallies; met < one.tallies + one.count; met++)
      if (met->node == job->entry->node && met->region == job->entry->region &&
          (met->any_side & job->entry->every_side) == job->entry->every_side &&
          !pc_tensor_get(output->expected, at.index).is_undefined)
        return false;
  }
  return true;
}

static void report_common(pc_analysis *analysis, const pc_output *output, const tally *entry) {
  if (entry->region == PC_REGION_INTERIOR && !entry->node->has_border)
    return;
  unsigned sides = entry->every_side ? entry->every_side : entry->any_side;
  // Whether no element that is right lies in the region, on its common sides.
  bool is_whole = pc_visit_blocks(analysis, output, lacks_right_element, &(search){output, entry});
  const char *where = !sides ? ""
                             : pc_say(analysis, entry->every_side ? ", %s" : ", spread over the %s",
                                      pc_say_sides(analysis, entry->node, sides));
  json_t *pattern = pc_add_common_pattern(
      analysis, output, pc_region_id(entry->node, entry->region),
      pc_say(analysis, "%s%s; %s", pc_say_region(analysis, entry->node, entry->region), where,
             is_whole ? "every such element is wrong" : "other such elements are right"));
  pc_report_set(analysis, pattern, "op", json_string(entry->node->op_name));
  pc_report_set(analysis, pattern, "whole", json_boolean(is_whole));
  for (int d = 0; d < PC_MAX_RANK; d++) {
    if (entry->every_side != PC_LOW_SIDE(d) && entry->every_side != PC_HIGH_SIDE(d))
      continue;
    pc_report_set(analysis, pattern, "dim", json_integer(d));
    pc_report_set(analysis, pattern, "side", json_string(sides == PC_LOW_SIDE(d) ? "low" : "high"));
  }
}

static void report_mixture(pc_analysis *analysis, const pc_output *output, const tally_list *all) {
  const char *text = NULL;
  int64_t told = 0;
  for (int i = 0, parts = 0; i < all->count && parts < MOST_MIXED; i++) {
    const tally *entry = &all->tallies[i];
    if (entry->last_count == 0 || entry->last_count == output->wrong_count)
      continue;
    const char *part = pc_say(analysis, "%" PRId64 " %s %s", entry->last_count,
                              entry->last_count == 1 ? "is" : "are",
                              pc_say_region(analysis, entry->node, entry->region));
    text = parts++ ? pc_say(analysis, "%s, %s", text, part) : part;
    told += entry->last_count;
  }
  if (text && told == output->wrong_count)
    pc_add_pattern(analysis, output, "mixed_regions", text);
}

void pc_explain_regions(pc_analysis *analysis, const pc_output *output) {
  if (!output->root)
    return;
  tally_list all = {0};
  PC_FOR_EACH_WRONG (wrong, output) {
    if (!is_worth_counting(&all))
      return;
    count_trace(&all, output->root, wrong.position);
  }
  // That an element passes through an op as data is news only where its trace ends.
  for (const tally *entry = all.tallies; entry < all.tallies + all.count; entry++)
    if ((is_plain(entry->region) ? entry->last_count : entry->count) == output->wrong_count)
      report_common(analysis, output, entry);
  // That some windows take in padding and some do not is no news.
  if (!output->shaping->gemm[PC_GEMM_ROWS].one || output->root->cost <= 2)
    report_mixture(analysis, output, &all);
}
