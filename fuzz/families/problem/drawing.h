// One problem while it is drawn: draw.c sets the goals, and draw_parameters.c meets them.
#ifndef PADCHECK_FUZZ_FAMILIES_PROBLEM_DRAWING_H
#define PADCHECK_FUZZ_FAMILIES_PROBLEM_DRAWING_H

#include "fuzz/families/problems.h"

typedef enum pc_quantity {
  PC_OF_CHANNELS,
  PC_OF_FILTERS,
  PC_OF_POSITIONS,
  PC_OF_DEPTH,
  PC_OF_BATCH,
  PC_OF_GROUPS,
  PC_OF_WIDTH,
  PC_OF_HEIGHT,
  PC_OF_TAPS,
  PC_QUANTITY_COUNT
} pc_quantity;

typedef struct pc_drawing {
  pc_random *random;
  const pc_clause *clause;
  const pc_operator_table *table;
  const pc_problem_request *request;
  pc_problem *problem;
  uint64_t used;
  int64_t large[PC_QUANTITY_COUNT]; // What each is to be; or 0.
  unsigned minimal;                 // A bit for each quantity.
  bool is_layer;                    // Square, and padded and strided as in common networks.
  bool is_pointwise;
  int64_t budget;
  int64_t least_work; // That the clause allows, if a draw has shown it to be over a budget; or 0.
} pc_drawing;

// Begins the problem, with the parameters that are no numbers.
void pc_draw_words(pc_drawing *state);
// Draws the rest, and finishes it. False if it is invalid or outside the clause.
bool pc_draw_numbers(const pc_drawing *state, pc_diag *reason);

#endif
