#include "interp/ir/structured.h"

#include "interp/base/checked.h"

#include <inttypes.h>

static pc_status find_trip_counts(const pc_structured *structured, const int64_t *const *shapes,
                                  int64_t *counts, pc_diag *diag) {
  uint64_t found = 0;
  for (int loop = 0; loop < structured->loop_count; loop++)
    counts[loop] = PC_DYNAMIC;
  for (int i = 0; i < structured->operand_count; i++) {
    for (int d = 0; d < structured->maps[i]->result_count; d++) {
      const pc_expr *expr = structured->maps[i]->results[d];
      if (expr->kind != PC_EXPR_DIM)
        continue;
      if (!pc_extents_agree(counts[expr->value], shapes[i][d]))
        return PC_FAIL(diag, PC_INVALID,
                       "dim %d of operand %d has extent %" PRId64 ", but its loop runs %" PRId64
                       " times",
                       d, i, shapes[i][d], counts[expr->value]);
      counts[expr->value] = pc_max(counts[expr->value], shapes[i][d]);
      found |= (uint64_t)1 << expr->value;
    }
  }
  if (__builtin_popcountll(found) < structured->loop_count)
    return PC_FAIL(diag, PC_INVALID, "no operand gives the extent of loop d%d",
                   __builtin_ctzll(~found));
  return PC_OK;
}

// Whether a linear index stays in [0, extent). Others are checked element by element.
static bool stays_inside(const pc_expr *expr, const int64_t *counts, int loop_count,
                         int64_t extent) {
  pc_linear linear;
  if (expr->kind == PC_EXPR_DIM || !pc_expr_as_linear(expr, &linear))
    return true;
  __int128 lowest = linear.constant, highest = linear.constant;
  for (int loop = 0; loop < loop_count; loop++)
    *(linear.factors[loop] < 0 ? &lowest : &highest) +=
        (__int128)linear.factors[loop] * (counts[loop] - 1);
  return lowest >= 0 && highest < extent;
}

pc_status pc_structured_trip_counts(const pc_structured *structured, const int64_t *const *shapes,
                                    int64_t *counts, pc_diag *diag) {
  PC_TRY(find_trip_counts(structured, shapes, counts, diag));
  for (int loop = 0; loop < structured->loop_count; loop++)
    if (counts[loop] <= 0)
      return PC_OK;
  int64_t total;
  if (!pc_checked_product(counts, structured->loop_count, &total))
    return PC_FAIL(diag, PC_LIMIT, "the loops run more than 2^60 times, which is past the limit");
  for (int i = 0; i < structured->operand_count; i++)
    for (int d = 0; d < structured->maps[i]->result_count; d++)
      if (shapes[i][d] != PC_DYNAMIC && !stays_inside(structured->maps[i]->results[d], counts,
                                                      structured->loop_count, shapes[i][d]))
        return PC_FAIL(diag, PC_INVALID,
                       "the loops reach outside dim %d of operand %d, whose extent is %" PRId64, d,
                       i, shapes[i][d]);
  return PC_OK;
}

// For each loop, the operand dim that it alone indexes, or -1. False if a dim is anything else.
static bool invert_map(const pc_map *map, int *dim_of_loop) {
  int loops[PC_MAX_MAP_SIZE];
  if (!pc_map_as_dims(map, loops))
    return false;
  for (int loop = 0; loop < PC_MAX_MAP_SIZE; loop++)
    dim_of_loop[loop] = -1;
  for (int d = 0; d < map->result_count; d++) {
    if (loops[d] < 0)
      return false;
    dim_of_loop[loops[d]] = d;
  }
  return true;
}

// Adds one loop of an image dim to its axis.
static bool add_loop(pc_conv_axis *axis, int filter_dim, int output_dim, int64_t factor) {
  if (factor < 1 || !pc_within_index_limit(factor) || (filter_dim < 0 && output_dim < 0))
    return false;
  if (filter_dim >= 0) {
    if (axis->dims[PC_CONV_FILTER] >= 0)
      return false;
    axis->dims[PC_CONV_FILTER] = filter_dim;
    axis->dilation = factor;
  }
  if (output_dim >= 0) {
    if (axis->dims[PC_CONV_OUTPUT] >= 0)
      return false;
    axis->dims[PC_CONV_OUTPUT] = output_dim;
    axis->stride = factor;
  }
  return true;
}

static bool match_with_image(const pc_structured *structured, int image, pc_conv_form *form) {
  int in_filter[PC_MAX_MAP_SIZE], in_output[PC_MAX_MAP_SIZE];
  bool in_image[PC_MAX_MAP_SIZE] = {0};
  *form = (pc_conv_form){.image = image, .filter = 1 - image};
  if (!invert_map(structured->maps[form->filter], in_filter) ||
      !invert_map(structured->maps[2], in_output))
    return false;

  const pc_map *map = structured->maps[image];
  for (int d = 0; d < map->result_count; d++) {
    pc_linear linear;
    if (!pc_expr_as_linear(map->results[d], &linear) || linear.constant != 0)
      return false;
    pc_conv_axis axis = {PC_ROLE_SPATIAL, {d, -1, -1}, 1, 1};
    int loops = 0;
    for (int loop = 0; loop < structured->loop_count; loop++) {
      if (linear.factors[loop] == 0)
        continue;
      if (in_image[loop] ||
          !add_loop(&axis, in_filter[loop], in_output[loop], linear.factors[loop]))
        return false;
      in_image[loop] = true;
      loops++;
    }
    if (loops != 2 && map->results[d]->kind != PC_EXPR_DIM)
      return false;
    if (loops == 1)
      axis.role = axis.dims[PC_CONV_FILTER] < 0   ? PC_ROLE_BATCH
                  : axis.dims[PC_CONV_OUTPUT] < 0 ? PC_ROLE_CHANNEL
                                                  : PC_ROLE_GROUP;
    form->axes[form->axis_count++] = axis;
  }

  for (int loop = 0; loop < structured->loop_count; loop++) {
    if (in_image[loop])
      continue;
    if (in_filter[loop] < 0 || in_output[loop] < 0)
      return false;
    form->axes[form->axis_count++] =
        (pc_conv_axis){PC_ROLE_FEATURE, {-1, in_filter[loop], in_output[loop]}, 1, 1};
  }
  return true;
}

bool pc_match_conv(const pc_structured *structured, pc_conv_form *form) {
  return structured->is_multiply_add &&
         (match_with_image(structured, 0, form) || match_with_image(structured, 1, form));
}
