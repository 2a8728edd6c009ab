// Comparing the graph, as it has been mutated, with the actual outputs.
#ifndef PADCHECK_CHECK_EXPLAIN_FIT_H
#define PADCHECK_CHECK_EXPLAIN_FIT_H

#include "check/explain/analysis.h"

typedef struct pc_probe {
  const pc_output *output;
  pc_cursor at;
} pc_probe;

// A few elements on which most mutations fail at once.
typedef struct pc_probes {
  int count, wrong_count; // The wrong ones come first.
  pc_probe *items;
} pc_probes;
pc_probes pc_choose_probes(pc_analysis *analysis);

// A fault in fewer lanes repeats in every row, and so can look like a mutation of the whole op.
enum { PC_ENOUGH_LANES = 3 };

typedef struct pc_fit {
  // Among the wrong probes that it gives: how many values; and in the first wrong output how many
  // indices, of the innermost dim that has several, and of each dim.
  int values, lanes, indices[PC_MAX_RANK];
  const pc_node *root; // Of that output.
  int run;             // The most of them in a row that all differ.
  bool has_nonzero;
  bool gives_wrong_probes; // Whatever it does to the others.
  // Elements that it takes from outside every tensor; and those of them that are wrong.
  int64_t unknown, unknown_wrong;
} pc_fit;

// Whether the graph gives every probe that it can tell, and some wrong one among them.
bool pc_fits_probes(const pc_analysis *analysis, const pc_probes *probes, pc_fit *fit);
// Whether it gives every element that it can tell. This counts the unknown ones.
bool pc_fits_everywhere(pc_analysis *analysis, pc_fit *fit);

#endif
