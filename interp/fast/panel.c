// Runs may be short, so bytes are moved first, and converted in long stretches afterwards.
#include "interp/fast/panel.h"

#include "interp/fast/convert.h"
#include "interp/fast/vectorized.h"

#include <stdlib.h>

enum { STAGED = 2 * PC_LONGEST_SIDE, LONG_RUN = 64 };

void pc_axis_add(pc_axis *axis, const pc_contraction_loop *loop, int operand) {
  axis->count = axis->loop_count ? axis->count * loop->count : loop->count;
  int place = axis->loop_count++;
  for (; place > 0 && labs(axis->loops[place - 1].steps[operand]) < labs(loop->steps[operand]);
       place--)
    axis->loops[place] = axis->loops[place - 1];
  axis->loops[place] = *loop;
}

int64_t pc_axis_offset(const pc_axis *axis, int operand, int64_t index) {
  int64_t offset = 0;
  for (int i = axis->loop_count - 1; i >= 0 && index; index /= axis->loops[i--].count)
    offset += index % axis->loops[i].count * axis->loops[i].steps[operand];
  return offset;
}

void pc_list_side(const pc_axis *axis, int operand, int64_t first, int64_t count, pc_side *side) {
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

// About the cycles that an element takes.
static double cost_along(const pc_side *side) {
  return (4.0 * side->run_count + 4) / side->count + (side->step == 1   ? 0
                                                      : side->step == 0 ? 0.1
                                                      : side->step == 2 ? 0.5
                                                                        : 1.5);
}

bool pc_side_is_smoother(const pc_side *a, const pc_side *b) {
  return cost_along(a) < cost_along(b);
}

// Two moves of one size, which may overlap, cover any length from that size to twice it.
SPECIALIZED void move_ends(char *target, const char *source, size_t bytes, size_t size) {
  memcpy(target, source, size);
  memcpy(target + bytes - size, source + bytes - size, size);
}

SPECIALIZED void move_bytes(char *target, const char *source, size_t bytes) {
  if (bytes > 64) {
    for (size_t done = 0; done + 64 < bytes; done += 64)
      memcpy(target + done, source + done, 64);
    memcpy(target + bytes - 64, source + bytes - 64, 64);
  } else if (bytes >= 32) {
    move_ends(target, source, bytes, 32);
  } else if (bytes >= 16) {
    move_ends(target, source, bytes, 16);
  } else if (bytes >= 8) {
    move_ends(target, source, bytes, 8);
  } else if (bytes >= 4) {
    move_ends(target, source, bytes, 4);
  } else if (bytes >= 2) {
    move_ends(target, source, bytes, 2);
  } else {
    *target = *source;
  }
}

SPECIALIZED void move_spaced(char *restrict target, int64_t target_step,
                             const char *restrict source, int64_t source_step, int64_t count,
                             size_t size) {
  for (int64_t i = 0; i < count; i++)
    pc_store_bits(target, size, i * target_step, pc_load_bits(source, size, i * source_step));
}

SPECIALIZED void move_lines_of(char *dense, char *data, const int64_t *lines, int line_count,
                               const pc_side *inner, bool scatters, int64_t size) {
  int64_t step = inner->step, pitch = inner->count * size;
  for (const struct pc_side_run *run = inner->runs; run < inner->runs + inner->run_count; run++) {
    int64_t count = run->count;
    char *first = data + run->offset * size;
    for (int line = 0; line < line_count; line++) {
      char *near = dense + line * pitch, *far = first + lines[line] * size;
      if (step == 1)
        move_bytes(scatters ? far : near, scatters ? near : far, (size_t)(count * size));
      else if (scatters)
        move_spaced(far, step, near, 1, count, (size_t)size);
      else if (step == 0)
        move_spaced(near, 1, far, 0, count, (size_t)size);
      else if (step == 2)
        move_spaced(near, 1, far, 2, count, (size_t)size);
      else
        move_spaced(near, 1, far, step, count, (size_t)size);
    }
    dense += count * size;
  }
}

// `lines` has the offset of each line in `data`.
FOR_EACH_ISA static void move_lines(char *dense, char *data, const int64_t *lines, int line_count,
                                    const pc_side *inner, bool scatters, size_t size) {
  if (size == 1)
    move_lines_of(dense, data, lines, line_count, inner, scatters, 1);
  else if (size == 2)
    move_lines_of(dense, data, lines, line_count, inner, scatters, 2);
  else if (size == 4)
    move_lines_of(dense, data, lines, line_count, inner, scatters, 4);
  else
    move_lines_of(dense, data, lines, line_count, inner, scatters, 8);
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

void pc_gather_panel(const pc_panel *panel, const void *source, pc_dtype dtype) {
  const pc_side *inner = panel->inner;
  _Alignas(64) uint64_t staged[STAGED];
  int64_t lines[PC_LONGEST_SIDE], size = (int64_t)pc_dtype_size(dtype);
  pc_side_offsets(panel->outer, lines);
  bool is_one_run = inner->run_count == 1 && inner->step == 1 && inner->count >= LONG_RUN;
  int most = is_one_run ? 1 : (int)((int64_t)sizeof staged / size / inner->count);
  for (int line = 0; line < panel->outer->count; line += most) {
    int count = (int)pc_min(most, panel->outer->count - line);
    char *target =
        (char *)panel->data + (size_t)(line * inner->count) * pc_dtype_size(panel->dtype);
    if (is_one_run) {
      pc_convert(target, panel->dtype,
                 (const char *)source + (lines[line] + inner->runs[0].offset) * size, dtype,
                 inner->count);
      continue;
    }
    move_lines(dtype == panel->dtype ? target : (char *)staged, (char *)source, lines + line, count,
               inner, false, (size_t)size);
    if (dtype != panel->dtype)
      pc_convert(target, panel->dtype, staged, dtype, (int64_t)count * inner->count);
  }
}

static bool deliver(const pc_panel *panel, pc_dtype via, void *target, pc_dtype dtype,
                    bool writes) {
  _Alignas(64) uint64_t staged[3][STAGED];
  int64_t lines[PC_LONGEST_SIDE];
  pc_side_offsets(panel->outer, lines);
  int length = panel->inner->count, most = STAGED / length;
  for (int line = 0; line < panel->outer->count; line += most) {
    int count = (int)pc_min(most, panel->outer->count - line);
    void *dense = (char *)panel->data + (size_t)(line * length) * pc_dtype_size(panel->dtype);
    dense = pc_convert_via(staged[0], staged[1], dtype, via, dense, panel->dtype,
                           (int64_t)count * length);
    size_t size = pc_dtype_size(dtype);
    move_lines(writes ? dense : staged[2], target, lines + line, count, panel->inner, writes, size);
    if (!writes && memcmp(dense, staged[2], (size_t)(count * length) * size) != 0)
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
