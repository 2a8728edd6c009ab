// Short runs are moved first, and converted in long stretches afterwards.
#include "interp/fast/panel.h"

#include "interp/fast/convert.h"
#include "interp/fast/instruction_set.h"

#include <stdlib.h>

enum { STAGED = 2 * PC_LONGEST_SIDE };

void pc_axis_add(pc_loop_group *axis, const pc_contraction_loop *loop, int operand) {
  axis->count = axis->loop_count ? axis->count * loop->count : loop->count;
  int place = axis->loop_count++;
  for (; place > 0 && labs(axis->loops[place - 1].steps[operand]) < labs(loop->steps[operand]);
       place--)
    axis->loops[place] = axis->loops[place - 1];
  axis->loops[place] = *loop;
}

int64_t pc_axis_offset(const pc_loop_group *axis, int operand, int64_t index) {
  int64_t offset = 0;
  for (int i = axis->loop_count - 1; i >= 0 && index; index /= axis->loops[i--].count)
    offset += index % axis->loops[i].count * axis->loops[i].steps[operand];
  return offset;
}

void pc_list_side(const pc_loop_group *axis, int operand, int64_t first, int64_t count,
                  pc_side *side) {
  // Loops that go on where the inner ones end make one run with them.
  int outer = axis->loop_count;
  int64_t length = 1, position[PC_MAX_MAP_SIZE + 1];
  side->step = outer ? axis->loops[outer - 1].steps[operand] : 1;
  while (outer > 0 && axis->loops[outer - 1].steps[operand] == length * side->step)
    length *= axis->loops[--outer].count;
  int64_t skipped = first % length, offset = pc_axis_offset(axis, operand, first - skipped);
  first /= length;
  for (int i = outer - 1; i >= 0; first /= axis->loops[i--].count)
    position[i] = first % axis->loops[i].count;

  side->count = (int)count;
  for (side->run_count = 0; count > 0; skipped = 0) {
    int64_t taken = pc_min(count, length - skipped);
    side->runs[side->run_count++] = (struct pc_side_run){offset + skipped * side->step, taken};
    count -= taken;
    for (int i = outer - 1; i >= 0; position[i--] = 0) {
      offset += axis->loops[i].steps[operand];
      if (++position[i] < axis->loops[i].count)
        break;
      offset -= position[i] * axis->loops[i].steps[operand];
    }
  }
}

double pc_cost_along(const pc_side *side) {
  return (4.0 * side->run_count + 4) / side->count + (side->step == 1   ? 0
                                                      : side->step == 0 ? 0.1
                                                      : side->step == 2 ? 0.5
                                                                        : 1.5);
}

bool pc_side_is_smoother(const pc_side *a, const pc_side *b) {
  return pc_cost_along(a) < pc_cost_along(b);
}

void pc_side_offsets(const pc_side *side, int64_t *offsets) {
  const struct pc_side_run *run = side->runs;
  for (int64_t i = 0, taken = 0; i < side->count; i++) {
    offsets[i] = run->offset + taken * side->step;
    if (++taken == run->count) {
      run++;
      taken = 0;
    }
  }
}

// False, with nothing done, if the lines have to be staged.
static bool try_in_one_pass(const pc_lines *lines, void *dense, pc_dtype dtype, bool scatters) {
  const pc_kernels *kernels = pc_kernels_in_use();
  const pc_side *along = lines->along;
  if (dtype == lines->dtype) {
    kernels->move_lines(lines, dense, scatters);
    return true;
  }
  int shortest = kernels->has_masks ? 1 : kernels->vector_bytes / 2;
  return along->step == 1 && along->count >= shortest * along->run_count &&
         kernels->convert_lines(lines, dense, dtype, scatters);
}

// Up to `most` of the lines, from `first` on.
static pc_lines some_lines(pc_lines lines, int first, int most) {
  lines.offsets += first;
  lines.count = (int)pc_min(most, lines.count - first);
  return lines;
}

void pc_gather_lines(const pc_lines *lines, void *dense, pc_dtype dtype) {
  if (try_in_one_pass(lines, dense, dtype, false))
    return;
  _Alignas(PC_CACHE_LINE) uint64_t staged[STAGED];
  int64_t length = lines->along->count;
  int most = (int)((int64_t)(sizeof staged / pc_dtype_size(lines->dtype)) / length);
  for (int first = 0; first < lines->count; first += most) {
    pc_lines part = some_lines(*lines, first, most);
    pc_kernels_in_use()->move_lines(&part, staged, false);
    pc_convert((char *)dense + (size_t)(first * length) * pc_dtype_size(dtype), dtype, staged,
               lines->dtype, part.count * length);
  }
}

void pc_gather_panel(const pc_panel *panel, const void *source, pc_dtype dtype) {
  int64_t offsets[PC_LONGEST_SIDE];
  pc_side_offsets(panel->outer, offsets);
  pc_gather_lines(&(pc_lines){(void *)source, dtype, offsets, panel->outer->count, panel->inner},
                  panel->data, panel->dtype);
}

void pc_gather_view(void *dense, const pc_view *source) {
  pc_loop_group axes[2] = {{.count = 1}, {.count = 1}}; // The outer dims, and the inner ones.
  for (int d = 0; d < source->rank; d++) {
    pc_loop_group *axis =
        &axes[pc_shape_count(source->shape + d, source->rank - d) <= PC_LONGEST_SIDE];
    axis->count *= source->shape[d];
    if (source->shape[d] > 1)
      axis->loops[axis->loop_count++] =
          (pc_contraction_loop){source->shape[d], {source->strides[d]}};
  }
  pc_side outer, inner;
  pc_list_side(&axes[1], 0, 0, axes[1].count, &inner);
  for (int64_t first = 0; first < axes[0].count; first += PC_LONGEST_SIDE) {
    pc_list_side(&axes[0], 0, first, pc_min(PC_LONGEST_SIDE, axes[0].count - first), &outer);
    char *part = (char *)dense + (size_t)(first * inner.count) * pc_dtype_size(source->dtype);
    pc_gather_panel(&(pc_panel){part, source->dtype, &outer, &inner}, source->data, source->dtype);
  }
}

static bool deliver(const pc_panel *panel, pc_dtype via, void *target, pc_dtype dtype,
                    bool writes) {
  const pc_kernels *kernels = pc_kernels_in_use();
  _Alignas(PC_CACHE_LINE) uint64_t staged[2][STAGED];
  int64_t offsets[PC_LONGEST_SIDE], length = panel->inner->count;
  pc_side_offsets(panel->outer, offsets);
  const pc_lines lines = {target, dtype, offsets, panel->outer->count, panel->inner};
  if (writes && via == dtype && try_in_one_pass(&lines, panel->data, panel->dtype, true))
    return true;
  for (int first = 0, most = (int)(STAGED / length); first < lines.count; first += most) {
    pc_lines part = some_lines(lines, first, most);
    void *dense = (char *)panel->data + (size_t)(first * length) * pc_dtype_size(panel->dtype);
    dense =
        pc_convert_via(staged[0], staged[1], dtype, via, dense, panel->dtype, part.count * length);
    if (writes)
      kernels->move_lines(&part, dense, true);
    else if (!kernels->lines_match(&part, dense))
      return false;
  }
  return true;
}

void pc_scatter_panel(const pc_panel *panel, pc_dtype via, void *target, pc_dtype dtype) {
  deliver(panel, via, target, dtype, true);
}

bool pc_panel_matches(const pc_panel *panel, pc_dtype via, const void *target, pc_dtype dtype) {
  return deliver(panel, via, (void *)target, dtype, false);
}
