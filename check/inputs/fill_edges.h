// The styles of fill.h that go to the edges of a type's precision and range.
#ifndef PADCHECK_CHECK_INPUTS_FILL_EDGES_H
#define PADCHECK_CHECK_INPUTS_FILL_EDGES_H

#include "check/inputs/fill.h"

// One element of a style from PC_FILL_PRECISE on that is no ramp, from 64 random bits.
uint64_t pc_edge_element(const pc_filler *filler, pc_dtype dtype, uint64_t bits);
// Then puts in the few that stand out, if the style has any.
void pc_scatter_outliers(pc_filler *filler, const pc_view *view);

#endif
