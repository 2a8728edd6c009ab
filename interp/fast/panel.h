// Panels: small dense matrices, gathered from an operand of a sum or scattered to it.
#ifndef PADCHECK_INTERP_FAST_PANEL_H
#define PADCHECK_INTERP_FAST_PANEL_H

#include "interp/fast/contraction.h"

// Some loops, counted as one. The last is the innermost.
typedef struct pc_loop_group {
  int64_t count;
  int loop_count;
  pc_contraction_loop loops[PC_MAX_MAP_SIZE + 1];
} pc_loop_group;

// Keeps the loops in the order of their steps in `operand`, so that it is read in runs.
void pc_axis_add(pc_loop_group *axis, const pc_contraction_loop *loop, int operand);
// Where point `index` of the axis lies in an operand.
int64_t pc_axis_offset(const pc_loop_group *axis, int operand, int64_t index);

void pc_list_side(const pc_loop_group *axis, int operand, int64_t first, int64_t count,
                  pc_side *side);
void pc_side_offsets(const pc_side *side, int64_t *offsets);
// About the cycles that an element takes to move, in lines along the side.
double pc_cost_along(const pc_side *side);
// Whether lines along `a` are quicker to move than lines along `b`.
bool pc_side_is_smoother(const pc_side *a, const pc_side *b);

// A line along `inner` for each point of `outer`.
typedef struct pc_panel {
  void *data;
  pc_dtype dtype;
  const pc_side *outer, *inner;
} pc_panel;

void pc_gather_lines(const pc_lines *lines, void *dense, pc_dtype dtype);
void pc_gather_panel(const pc_panel *panel, const void *source, pc_dtype dtype);
// Copies a view whose runs may be short into dense memory.
void pc_gather_view(void *dense, const pc_view *source);
// Each element is first rounded to `via`.
void pc_scatter_panel(const pc_panel *panel, pc_dtype via, void *target, pc_dtype dtype);
// Whether `target` holds just what that would write.
bool pc_panel_matches(const pc_panel *panel, pc_dtype via, const void *target, pc_dtype dtype);

#endif
