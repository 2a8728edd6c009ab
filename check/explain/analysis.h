// What the parts of an explanation share. All of it runs under the arena's guard.
#ifndef PADCHECK_CHECK_EXPLAIN_ANALYSIS_H
#define PADCHECK_CHECK_EXPLAIN_ANALYSIS_H

#include "check/explain/bits.h"
#include "check/explain/graph.h"

// One dim of an output, or several taken as one.
typedef struct pc_axis {
  const char *name; // "H", "dim 2", "positions"
  int64_t extent;
  int64_t weights[PC_MAX_RANK]; // What a step in each dim adds to the index; 0 for the other dims.
} pc_axis;

// Where the wrong elements are along the rows or the columns of a GEMM.
typedef struct pc_tiles {
  pc_axis axis;
  const char *text;     // "filters 64 to 79"; null if there is no short way to say it.
  const uint64_t *bits; // The indices that the text speaks of.
  int64_t size;         // Of the tiles that fit, or 0.
} pc_tiles;

// The elements that a mutation is confined to. They include all that are wrong.
typedef struct pc_confinement {
  const pc_tiles *tiles[2]; // Each may be null.
  bool is_only_wrong;
} pc_confinement;

typedef struct pc_output {
  const pc_reference *reference;
  int number;
  const pc_tensor *expected, *actual;
  const pc_node *root;    // May be null.
  const pc_node *shaping; // The op that gives the dims their meaning, seen through casts.
  int64_t count, wrong_count;
  uint64_t *is_wrong;                      // A bit for each element.
  pc_index_set wrong_indices[PC_MAX_RANK]; // These two are set by pc_explain_indices().
  pc_tiles tiles[2];
  pc_confinement scope;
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

// Fills that entry of `outputs`.
pc_output *pc_find_wrong(pc_analysis *analysis, int number);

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

// The set of sum(position[d] * weights[d]), all below `extent`, over the wrong elements. With
// `through`, only over those that have its position in each dim whose weight is 0.
uint64_t *pc_project_wrong(pc_analysis *analysis, const pc_output *output, const int64_t *weights,
                           int64_t extent, const int64_t *through);

// ---- words.c: text, which lives in the arena, and the report

const char *pc_say(pc_analysis *analysis, const char *format, ...) PC_PRINTF(2);
// "tensor.pad"; or "tensor.pad #2", for the second of several.
const char *pc_say_op(pc_analysis *analysis, const pc_node *node);
// "H"; or "dim 2", if there are no letters.
const char *pc_say_dim(pc_analysis *analysis, const char *letters, int dim);
// "[N=0, K=64, H=3, W=2]"; or "[0, 3, 2, 64]", if the node has no letters.
const char *pc_say_position(pc_analysis *analysis, const pc_node *node, const int64_t *position,
                            int rank);
// "low side of dim 1 and both sides of dim 2", of the node's source.
const char *pc_say_sides(pc_analysis *analysis, const pc_node *node, unsigned sides);
// "1 tap", "9 taps"
const char *pc_say_count(pc_analysis *analysis, int64_t count, const char *noun);
// "3rd"
const char *pc_say_ordinal(pc_analysis *analysis, int64_t number);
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

// ---- index_sets.c

typedef struct pc_phrase {
  const char *id, *text; // Null if there is nothing to say.
  int64_t size;          // Of a tile, or a period.
} pc_phrase;

// "at every 4th index of `name`, from 2 to 10"
pc_phrase pc_describe_indices(pc_analysis *analysis, const pc_index_set *set, const char *name);
json_t *pc_report_indices(pc_analysis *analysis, const pc_output *output, const pc_index_set *set,
                          pc_phrase said);

// ---- tiles.c

pc_axis pc_axis_of_dim(pc_analysis *analysis, const pc_output *output, int dim);
// It has no name.
pc_axis pc_axis_of_gemm(const pc_node *node, int which);
static inline int64_t pc_index_along(const pc_axis *axis, const int64_t *position) {
  int64_t index = 0;
  for (int d = 0; d < PC_MAX_RANK; d++)
    index += axis->weights[d] ? position[d] * axis->weights[d] : 0;
  return index;
}
// Sets those dims of `position` that the axis has.
void pc_move_along(const pc_view *type, const pc_axis *axis, int64_t index, int64_t *position);

// Indices from `begin` up to `end`.
typedef struct pc_stretch {
  int64_t begin, end;
} pc_stretch;

// "filters 64 to 79"
const char *pc_say_stretch(pc_analysis *analysis, const char *one, const char *many, pc_stretch at);
// What follows that: ": the ragged tile after 1 whole tile of 64".
pc_phrase pc_name_stretch(pc_analysis *analysis, pc_stretch at, int64_t extent);
// Sets and reports the output's tiles. Gives a bit for each dim of which nothing more need be said.
unsigned pc_explain_tiles(pc_analysis *analysis, pc_output *output);

// Which mutations reproduce the actual outputs. It adds nothing to the report.
void pc_find_causes(pc_analysis *analysis, pc_causes *causes);

// ---- One part of the report each

void pc_explain_regions(pc_analysis *analysis, const pc_output *output);
void pc_explain_indices(pc_analysis *analysis, pc_output *output);
void pc_explain_values(pc_analysis *analysis, const pc_output *output);
void pc_explain_examples(pc_analysis *analysis, const pc_output *output, int most);
void pc_explain_map(pc_analysis *analysis, const pc_output *output);
void pc_draw_picture(pc_analysis *analysis, const pc_output *output, const char *path);

#endif
