// What the parts of an explanation share. All of it runs under the arena's guard.
#ifndef PADCHECK_CHECK_EXPLAIN_ANALYSIS_H
#define PADCHECK_CHECK_EXPLAIN_ANALYSIS_H

#include "check/explain/graph.h"

typedef struct pc_output {
  const pc_reference *reference;
  int number;
  const pc_tensor *expected, *actual;
  const pc_node *root;    // May be null.
  const pc_node *shaping; // The op that gives the dims their meaning, seen through casts.
  int64_t count, wrong_count;
  uint64_t *is_wrong; // A bit for each element.
} pc_output;

typedef struct pc_analysis {
  pc_arena arena;
  const pc_reference *reference;
  const pc_tensors *actual;
  pc_explanation *explanation;
  pc_graph graph;
  int output_count;
  pc_output *outputs;
  json_t *report;
} pc_analysis;

// ---- wrong.c: which elements are wrong

static inline bool pc_has_bit(const uint64_t *bits, int64_t index) {
  return bits[index >> 6] >> (index & 63) & 1;
}
static inline void pc_set_bit(uint64_t *bits, int64_t index) {
  bits[index >> 6] |= (uint64_t)1 << (index & 63);
}

// Fills that entry of `outputs`.
const pc_output *pc_find_wrong(pc_analysis *analysis, int number);

typedef struct pc_cursor {
  int64_t index, position[PC_MAX_RANK];
} pc_cursor;
pc_cursor pc_cursor_at(const pc_output *output, int64_t index);
// Moves to the first wrong element at or after `index`. False if there is none.
bool pc_seek_wrong(const pc_output *output, int64_t index, pc_cursor *cursor);
#define PC_FOR_EACH_WRONG(cursor, output)                                                          \
  for (pc_cursor cursor = {0},                                                                     \
                 *cursor##_more = pc_seek_wrong(output, 0, &(cursor)) ? &(cursor) : NULL;          \
       cursor##_more;                                                                              \
       cursor##_more = pc_seek_wrong(output, (cursor).index + 1, &(cursor)) ? &(cursor) : NULL)

// ---- words.c: text, which lives in the arena, and the report

const char *pc_say(pc_analysis *analysis, const char *format, ...) PC_PRINTF(2);
// "tensor.pad"; or "tensor.pad #2", for the second of several.
const char *pc_say_op(pc_analysis *analysis, const pc_node *node);
// "low side of dim 1 and both sides of dim 2"
const char *pc_say_sides(pc_analysis *analysis, unsigned sides);
// "input padding of tensor.pad"
const char *pc_say_region(pc_analysis *analysis, const pc_node *node, pc_region region);
const char *pc_region_id(const pc_node *node, pc_region region);
// "one row up", for a distance between two elements of an input; null if it has no short form.
const char *pc_say_distance(pc_analysis *analysis, const pc_node *input, const int64_t *distance);

// These take the reference to `value`, and give up if it is null or cannot be stored.
json_t *pc_report_add(pc_analysis *analysis, const char *list, json_t *value);
void pc_report_set(pc_analysis *analysis, json_t *object, const char *name, json_t *value);
json_t *pc_add_pattern(pc_analysis *analysis, const pc_output *output, const char *id,
                       const char *text);
// The text follows "all 96 are", or "it is".
json_t *pc_add_common_pattern(pc_analysis *analysis, const pc_output *output, const char *id,
                              const char *text);

// Which mutations reproduce the actual outputs. It needs only the graph and pc_find_wrong(), and
// adds nothing to the report.
void pc_find_causes(pc_analysis *analysis, pc_causes *causes);

// ---- One part of the report each

void pc_explain_regions(pc_analysis *analysis, const pc_output *output);
void pc_explain_indices(pc_analysis *analysis, const pc_output *output);
void pc_explain_values(pc_analysis *analysis, const pc_output *output);
void pc_explain_examples(pc_analysis *analysis, const pc_output *output, int most);
void pc_explain_map(pc_analysis *analysis, const pc_output *output);
void pc_draw_picture(pc_analysis *analysis, const pc_output *output, const char *path);

#endif
