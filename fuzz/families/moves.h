// What a family's shrink moves work with. A move edits a copy of the best spec so far, and tries
// it. Each move goes one way, towards something plainer, so the search ends.
#ifndef PADCHECK_FUZZ_FAMILIES_MOVES_H
#define PADCHECK_FUZZ_FAMILIES_MOVES_H

#include "fuzz/families/family.h"

struct pc_drafts {
  const pc_case_spec *best;
  pc_case_spec *draft;
  bool (*try_draft)(void *context);
  void *context;
};

// Makes the draft a copy of the best.
pc_case_spec *pc_redraft(const pc_drafts *drafts);
// True if the draft fails as the best does, and so has become the best.
bool pc_try_draft(const pc_drafts *drafts);
// Tries the edit for each dim, from the last, for which it says true.
void pc_try_each_dim(const pc_drafts *drafts, bool (*edit)(pc_case_spec *, int index, int dim),
                     int index);

// Takes a dim from a step; from an operand, through its pads to its input; or from a step's result
// and the pads that follow it.
bool pc_drop_dim(pc_case_spec *spec, int index, int dim);
void pc_drop_dim_before(pc_case_spec *spec, int index, int dim);
void pc_drop_dim_after(pc_case_spec *spec, int index, int dim);

// What a number is to a dim of the input. Those of one dim are also moved together.
typedef enum pc_knob_role {
  PC_KNOB_OTHER,
  PC_KNOB_EXTENT = 1,
  PC_KNOB_START = 2,
  PC_KNOB_LANES = 4
} pc_knob_role;

// A number, and its plainest value: 1 for a size or a step, 0 for the rest.
typedef struct pc_knob {
  ptrdiff_t offset; // From `base`.
  int64_t target;
  pc_knob_role role;
  int64_t dim;
} pc_knob;

struct pc_knobs {
  const void *base;
  int count;
  pc_knob items[512];
};

// Adds the entries that are not at the target. `dims` gives each entry's dim, or is null if that
// is its place.
void pc_add_knobs(pc_knobs *all, const pc_numbers *list, int64_t target, pc_knob_role role,
                  const pc_numbers *dims);
void pc_add_knob_lists(pc_knobs *all, int64_t target, pc_number_lists lists);
#define PC_ADD_KNOBS(all, target, ...)                                                             \
  pc_add_knob_lists(all, target, (pc_number_lists){{__VA_ARGS__}})

#endif
