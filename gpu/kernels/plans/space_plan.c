#include "gpu/kernels/plans/space_plan.h"

#include <string.h>

// A run of this many bytes gains nothing from growing, and a tile needs other axes for its rows.
#define LONG_RUN 2048

void gpu_begin_space(gpu_space *space) {
  space->origin = (gpu_place){0};
  space->guard_bits = GPU_GUARD_PADDED_BITS;
  space->guard_mask = (1U << GPU_GUARD_PADDED_BITS) - 1;
  space->axis_count = space->digit_count = space->bound_count = 0;
}

// Adds a field whose top bit is set when `start + slope * steps` is not negative.
static uint64_t add_guard_field(gpu_space *space, int bits, uint64_t start, int64_t slope) {
  uint64_t top = UINT64_C(1) << (bits - 1);
  int shift = space->guard_bits;
  space->guard_bits += bits;
  space->guard_mask |= top << shift;
  space->origin.guard += (start + top) << shift;
  return (uint64_t)slope << shift;
}

gpu_digit gpu_add_bound(gpu_space *space, uint64_t stride, int64_t extent, int64_t origin) {
  space->bounds[space->bound_count] = (gpu_bound){(uint64_t)origin, (uint64_t)extent};
  return (gpu_digit){.source = stride, .coordinate = 1, .bound = space->bound_count++};
}

gpu_digit gpu_add_source_dim(gpu_space *space, uint64_t stride, int64_t extent, int64_t origin,
                             int64_t below, int64_t above) {
  gpu_digit step = gpu_plain_step(stride);
  space->origin.source += (uint64_t)origin * stride;
  int sides = (below > 0) + (above > 0);
  if (sides == 0)
    return step;
  uint64_t reach = (uint64_t)extent + (uint64_t)GPU_MAX(below, 0) + (uint64_t)GPU_MAX(above, 0);
  int bits = (int)gpu_log2_up(reach) + 1;
  if (space->guard_bits + sides * bits > 64)
    return gpu_add_bound(space, stride, extent, origin);
  if (below > 0)
    step.guard += add_guard_field(space, bits, (uint64_t)(-1 - origin), -1);
  if (above > 0)
    step.guard += add_guard_field(space, bits, (uint64_t)origin - (uint64_t)extent, 1);
  return step;
}

gpu_digit gpu_scale_step(gpu_digit step, int64_t factor) {
  step.source *= (uint64_t)factor;
  step.guard *= (uint64_t)factor;
  step.coordinate *= (uint64_t)factor;
  return step;
}

gpu_axis *gpu_add_axis(gpu_space *space, int64_t extent, uint64_t target, gpu_digit step) {
  gpu_axis *axis = &space->axes[space->axis_count++];
  *axis = (gpu_axis){.extent.value = (uint64_t)extent,
                     .live_end = extent,
                     .target = target,
                     .first_digit = space->digit_count,
                     .digit_count = 1};
  space->digits[space->digit_count++] = step;
  return axis;
}

void gpu_add_digit(gpu_space *space, int64_t size, gpu_digit step) {
  if (size == 1) { // The top digit is always 0, so the new one takes its place.
    space->digits[space->digit_count - 1] = step;
    return;
  }
  space->digits[space->digit_count - 1].size.value = (uint64_t)size;
  space->digits[space->digit_count++] = step;
  space->axes[space->axis_count - 1].digit_count++;
}

void gpu_limit_axis(gpu_axis *axis, int64_t begin, int64_t end) {
  axis->live_begin = GPU_MAX(axis->live_begin, begin);
  axis->live_end = GPU_MIN(axis->live_end, end);
}

static void move_origin(gpu_space *space, const gpu_digit *digit, int64_t steps) {
  gpu_digit move = gpu_scale_step(*digit, steps);
  space->origin.source += move.source;
  space->origin.guard += move.guard;
  if (move.bound != GPU_NO_BOUND)
    space->bounds[move.bound].origin += move.coordinate;
}

static bool divides_axis(const gpu_axis *axis, int64_t by) {
  return (int64_t)axis->extent.value % by == 0 && axis->first % by == 0 &&
         axis->live_begin % by == 0 && axis->live_end % by == 0;
}

static void divide_axis(gpu_axis *axis, int64_t by) {
  axis->extent.value /= (uint64_t)by;
  axis->first /= by;
  axis->live_begin /= by;
  axis->live_end /= by;
  axis->target *= (uint64_t)by;
  axis->extra *= (uint64_t)by;
}

// Adds an axis for runs of `size` steps of the axis's lowest digit, and leaves it counting the
// runs.
static void peel_axis(gpu_space *space, gpu_axis *axis, int64_t size) {
  space->axes[space->axis_count++] = (gpu_axis){.extent.value = (uint64_t)size,
                                                .live_end = size,
                                                .target = axis->target,
                                                .extra = axis->extra,
                                                .first_digit = axis->first_digit,
                                                .digit_count = 1};
  divide_axis(axis, size);
}

bool gpu_split_axis(gpu_space *space, int a, int64_t size) {
  gpu_axis *axis = &space->axes[a];
  if (space->axis_count == GPU_MAX_AXES || space->digit_count == GPU_MAX_DIGITS ||
      (int64_t)axis->extent.value == size || !divides_axis(axis, size))
    return false;
  peel_axis(space, axis, size);
  space->digits[space->digit_count] = gpu_scale_step(*gpu_low_digit(space, a), size);
  axis->first_digit = space->digit_count++;
  return true;
}

// Moves the digits above the lowest into the origin, if no live position carries into them.
static void drop_constant_digits(gpu_space *space, gpu_axis *axis) {
  const gpu_digit *digits = &space->digits[axis->first_digit];
  int64_t size = (int64_t)digits[0].size.value, rest = (axis->first + axis->live_begin) / size;
  if ((axis->first + axis->live_end - 1) / size != rest)
    return;
  axis->first -= rest * size;
  for (int d = 1; d < axis->digit_count - 1; d++) {
    move_origin(space, &digits[d], rest % (int64_t)digits[d].size.value);
    rest /= (int64_t)digits[d].size.value;
  }
  move_origin(space, &digits[axis->digit_count - 1], rest);
  axis->digit_count = 1;
}

static void separate_digits(gpu_space *space, gpu_axis *axis) {
  while (axis->digit_count > 1) {
    drop_constant_digits(space, axis);
    int64_t size = (int64_t)space->digits[axis->first_digit].size.value;
    if (axis->digit_count == 1 || space->axis_count == GPU_MAX_AXES || !divides_axis(axis, size))
      break;
    peel_axis(space, axis, size);
    axis->first_digit++;
    axis->digit_count--;
  }
  if (axis->digit_count == 1) {
    move_origin(space, &space->digits[axis->first_digit], axis->first);
    axis->first = 0;
  }
}

// With nothing to read, the source may as well be laid out like the target, which joins best.
static void forget_source(gpu_space *space) {
  space->origin.source = space->origin.target;
  space->origin.guard = GPU_GUARD_PADDED;
  space->bound_count = 0;
  for (int a = 0; a < space->axis_count; a++) {
    gpu_axis *axis = &space->axes[a];
    axis->first = axis->live_begin = 0;
    axis->live_end = (int64_t)axis->extent.value;
    axis->digit_count = 1;
    *gpu_low_digit(space, a) = gpu_plain_step(axis->target);
  }
}

static void remove_axis(gpu_space *space, int a) {
  space->axis_count--;
  memmove(&space->axes[a], &space->axes[a + 1], (size_t)(space->axis_count - a) * sizeof(gpu_axis));
}

void gpu_move_axis(gpu_space *space, int from, int to) {
  gpu_axis moved = space->axes[from];
  for (; from > to; from--)
    space->axes[from] = space->axes[from - 1];
  space->axes[to] = moved;
}

void gpu_sort_axes(gpu_space *space, int begin, gpu_tensor by) {
  const gpu_axis *axes = space->axes;
  for (int a = begin + 1; a < space->axis_count; a++) {
    int slot = a;
    while (slot > begin && (by == GPU_EXTRA ? axes[slot - 1].extra > axes[a].extra
                                            : axes[slot - 1].target > axes[a].target))
      slot--;
    gpu_move_axis(space, a, slot);
  }
}

// Makes axis `a` take in the next one, if that only continues it.
static bool join_next_axis(gpu_space *space, int a) {
  gpu_axis *inner = &space->axes[a], *outer = inner + 1;
  int64_t extent = (int64_t)inner->extent.value;
  uint64_t bytes = inner->extent.value * inner->target;
  gpu_digit whole = gpu_scale_step(*gpu_low_digit(space, a), extent);
  const gpu_digit *next = gpu_low_digit(space, a + 1);
  if (inner->digit_count > 1 || outer->digit_count > 1 || !gpu_is_all_live(inner) ||
      outer->target != bytes || outer->extra != inner->extent.value * inner->extra ||
      next->source != whole.source || next->guard != whole.guard || next->bound != whole.bound ||
      next->coordinate != whole.coordinate || (bytes >= LONG_RUN && bytes % GPU_CHUNK == 0))
    return false;
  // Equal guard steps may have wrapped, which is harmless: the sums wrap in the same way.
  inner->extent.value *= outer->extent.value;
  inner->live_begin = outer->live_begin * extent;
  inner->live_end = outer->live_end * extent;
  remove_axis(space, a + 1);
  return true;
}

void gpu_simplify_space(gpu_space *space) {
  for (int a = 0; a < space->axis_count; a++)
    if (space->axes[a].live_begin >= space->axes[a].live_end)
      gpu_pad_everything(space);
  if (space->origin.guard & GPU_GUARD_PADDED)
    forget_source(space);

  for (int a = space->axis_count - 1; a >= 0; a--) {
    separate_digits(space, &space->axes[a]);
    if (space->axes[a].extent.value == 1)
      remove_axis(space, a);
  }
  gpu_sort_axes(space, 0, GPU_TARGET);
  for (int a = 0; a + 1 < space->axis_count;)
    if (!join_next_axis(space, a))
      a++;
}

uint64_t gpu_other_source_steps(const gpu_space *space, int axis) {
  uint64_t steps = 0;
  for (int a = 0; a < space->axis_count; a++)
    for (int d = a == axis; d < space->axes[a].digit_count; d++)
      steps |= space->digits[space->axes[a].first_digit + d].source;
  return steps;
}

uint64_t gpu_other_target_steps(const gpu_space *space) {
  uint64_t steps = 0;
  for (int a = 1; a < space->axis_count; a++)
    steps |= space->axes[a].target;
  return steps;
}

uint32_t gpu_widen_elements(gpu_space *space, uint32_t width, const void *source,
                            const void *target) {
  if (space->axis_count == 0)
    return width;
  gpu_axis *axis = &space->axes[0];
  gpu_digit *digit = gpu_low_digit(space, 0);
  if (axis->target != width || digit->source != width || digit->guard != 0 ||
      digit->bound != GPU_NO_BOUND)
    return width;

  // The new width is the largest power of two that divides all of these.
  uint64_t lengths = axis->extent.value | (uint64_t)(axis->first | axis->live_begin) |
                     (uint64_t)axis->live_end | (axis->digit_count > 1 ? digit->size.value : 0);
  uint64_t bytes = GPU_CHUNK | lengths * width | ((uintptr_t)target + space->origin.target);
  if (!(space->origin.guard & GPU_GUARD_PADDED))
    bytes |= ((uintptr_t)source + space->origin.source) | gpu_other_source_steps(space, 0);
  bytes |= gpu_other_target_steps(space);
  uint32_t wider = (uint32_t)(bytes & (0 - bytes));

  divide_axis(axis, wider / width);
  digit->size.value /= wider / width;
  digit->source = wider;
  if (axis->extent.value == 1 && axis->digit_count == 1)
    remove_axis(space, 0);
  return wider;
}

gpu_side gpu_make_side(const gpu_space *space, int axis_begin, int axis_end) {
  gpu_side side = {.count = 1, .axis_begin = axis_begin, .axis_end = axis_end};
  for (int a = axis_begin; a < axis_end; a++)
    side.count *= space->axes[a].extent.value;
  return side;
}

void gpu_finish_space(gpu_space *space) {
  for (int a = 0; a < space->axis_count; a++) {
    gpu_axis *axis = &space->axes[a];
    axis->extent = gpu_make_divider(axis->extent.value);
    for (int d = 0; d + 1 < axis->digit_count; d++) {
      gpu_digit *digit = &space->digits[axis->first_digit + d];
      digit->size = gpu_make_divider(digit->size.value);
    }
  }
}

uint64_t gpu_repeat_bits(uint64_t bits, size_t width) {
  for (size_t filled = width * 8; filled < 64; filled *= 2)
    bits = (bits & ((UINT64_C(1) << filled) - 1)) * ((UINT64_C(1) << filled) + 1);
  return bits;
}
