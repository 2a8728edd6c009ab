// Building a space on the host, and bringing it into the form that runs fastest.
#ifndef PADCHECK_GPU_KERNELS_PLANS_SPACE_PLAN_H
#define PADCHECK_GPU_KERNELS_PLANS_SPACE_PLAN_H

#include "gpu/kernels/space.h"

void gpu_begin_space(gpu_space *space);

// Declares a source dim and returns a unit step along it. Coordinates start at `origin`. At
// positions that are not output padding they must stay within [-below, extent + above).
gpu_digit gpu_add_source_dim(gpu_space *space, uint64_t stride, int64_t extent, int64_t origin,
                             int64_t below, int64_t above);

// Keeps a dim's whole coordinate, which starts at `origin`, and returns a unit step along it.
gpu_digit gpu_add_bound(gpu_space *space, uint64_t stride, int64_t extent, int64_t origin);

// A step that needs no padding test.
static inline gpu_digit gpu_plain_step(uint64_t stride) {
  return (gpu_digit){.source = stride, .bound = GPU_NO_BOUND};
}

gpu_digit gpu_scale_step(gpu_digit step, int64_t factor);

// Adds an axis whose positions are all live, and whose one digit is `step`.
gpu_axis *gpu_add_axis(gpu_space *space, int64_t extent, uint64_t target, gpu_digit step);

// Gives the newest axis a further digit, once the present top digit has run through `size` values.
void gpu_add_digit(gpu_space *space, int64_t size, gpu_digit step);

// Narrows the axis's live positions to those in [begin, end).
void gpu_limit_axis(gpu_axis *axis, int64_t begin, int64_t end);

static inline bool gpu_is_all_live(const gpu_axis *axis) {
  return axis->live_begin == 0 && axis->live_end == (int64_t)axis->extent.value;
}

static inline void gpu_pad_everything(gpu_space *space) { space->origin.guard |= GPU_GUARD_PADDED; }

static inline gpu_digit *gpu_low_digit(gpu_space *space, int axis) {
  return &space->digits[space->axes[axis].first_digit];
}

// Makes digits into axes of their own where the box allows, drops unit axes, sorts the axes by
// target stride and joins those that continue each other. No axis may be empty.
void gpu_simplify_space(gpu_space *space);

// For judging alignment: the bitwise or of all steps in the source but that of an axis's lowest
// digit, and of all steps in the target but that of the first axis.
uint64_t gpu_other_source_steps(const gpu_space *space, int axis);
uint64_t gpu_other_target_steps(const gpu_space *space);

// Joins neighbouring elements that always move together, up to a chunk, and returns their width.
// The addresses count only for their alignment.
uint32_t gpu_widen_elements(gpu_space *space, uint32_t width, const void *source,
                            const void *target);

// Adds a last axis for `size` steps along the one-digit axis `a`, which then counts such runs.
// False, with nothing changed, if that would not be exact or there is no room.
bool gpu_split_axis(gpu_space *space, int a, int64_t size);

// Moves an axis to an earlier slot.
void gpu_move_axis(gpu_space *space, int from, int to);
// Sorts the axes from `begin` on by their stride in GPU_TARGET or GPU_EXTRA.
void gpu_sort_axes(gpu_space *space, int begin, gpu_tensor by);

gpu_side gpu_make_side(const gpu_space *space, int axis_begin, int axis_end);

static inline uint32_t gpu_table_slots(const gpu_space *space, uint32_t entries) {
  return (uint32_t)(GPU_PLANE_COORDINATE + space->bound_count) * entries;
}

// The last step: computes the dividers.
void gpu_finish_space(gpu_space *space);

// An element's bits repeated to fill eight bytes.
uint64_t gpu_repeat_bits(uint64_t bits, size_t width);

#endif
