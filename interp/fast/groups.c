#include "interp/fast/groups.h"

#include "interp/fast/instruction_set.h"

enum { FEWEST_ROWS = 64, MOST_FEATURES = 8 };

// The loop with this role and this step in `operand`; or -1.
static int find_loop(const pc_contraction *sums, int role, int operand, int64_t step) {
  for (int i = 0; i < sums->loop_count; i++)
    if (pc_role_of(&sums->loops[i]) == role && sums->loops[i].steps[operand] == step)
      return i;
  return -1;
}

// How many groups become one; `*group` is their loop. The extra products are with zeros, which only
// integers make cheap enough, and only finite factors leave without effect.
static int64_t count_merged(const pc_contraction *sums, int *group) {
  const pc_kernels *kernels = pc_kernels_in_use();
  int64_t counts[PC_ROLES];
  pc_count_roles(sums, counts);
  if (!sums->integer_bytes || kernels->narrowest_factor > 2 || counts[PC_ROWS] < FEWEST_ROWS ||
      counts[PC_COLUMNS] > MOST_FEATURES || sums->loop_count >= PC_MAX_RANK ||
      sums->dtypes[PC_RIGHT] == PC_F8E8M0FNU)
    return 1;
  int channel = find_loop(sums, PC_DEPTH, PC_LEFT, 1);
  if (channel < 0 || find_loop(sums, PC_COLUMNS, PC_SUM, 1) < 0)
    return 1;
  *group = find_loop(sums, PC_BATCH, PC_LEFT, sums->loops[channel].count);
  if (*group < 0 || sums->loops[*group].steps[PC_SUM] != counts[PC_COLUMNS])
    return 1;
  // The filters of a merged group fill up to two vectors.
  int64_t merged = kernels->vector_bytes / 2 / counts[PC_COLUMNS];
  while (merged > 1 && sums->loops[*group].count % merged)
    merged--;
  return merged;
}

pc_status pc_merge_groups(const pc_contraction *sums, pc_contraction *merged, pc_tensor *filter,
                          pc_diag *diag) {
  int group = -1;
  int64_t count = count_merged(sums, &group);
  if (count < 2)
    return PC_OK;
  // The place in a merged group is one loop for the channels, and another for the filters.
  *merged = *sums;
  const pc_contraction_loop old = sums->loops[group];
  int inputs = merged->loop_count++, outputs = merged->loop_count++;
  merged->loops[inputs] = (pc_contraction_loop){count, {old.steps[PC_LEFT], 1}};
  merged->loops[outputs] = old;
  merged->loops[outputs].count = count;
  merged->loops[outputs].steps[PC_LEFT] = 0;
  merged->loops[group].count /= count;
  for (int operand = 0; operand < PC_CONTRACTION_OPERANDS; operand++)
    merged->loops[group].steps[operand] *= count;

  // The new filter is dense, with its terms innermost and in the image's order.
  pc_view given = {.data = sums->data[PC_RIGHT], .dtype = sums->dtypes[PC_RIGHT]}, placed = given;
  int64_t total = 1;
  for (int pass = 0; pass < 2; pass++) {
    int order[PC_COUNT_OF(merged->loops)], found = 0, like = pass ? PC_SUM : PC_LEFT;
    for (int i = 0; i < merged->loop_count; i++) {
      const pc_contraction_loop *loop = &merged->loops[i];
      if (!loop->steps[PC_RIGHT] || (pc_role_of(loop) == PC_DEPTH) == pass)
        continue;
      int place = found++;
      for (; place > 0 && merged->loops[order[place - 1]].steps[like] > loop->steps[like]; place--)
        order[place] = order[place - 1];
      order[place] = i;
    }
    for (int i = 0; i < found; i++) {
      pc_contraction_loop *loop = &merged->loops[order[i]];
      if (order[i] != inputs) {
        given.shape[given.rank] = placed.shape[placed.rank] = loop->count;
        given.strides[given.rank++] = loop->steps[PC_RIGHT];
        placed.strides[placed.rank++] =
            total + (order[i] == outputs ? merged->loops[inputs].steps[PC_RIGHT] : 0);
      }
      loop->steps[PC_RIGHT] = total;
      total *= loop->count;
    }
  }
  pc_finish_pad(sums->pads[PC_RIGHT]);
  PC_TRY(pc_tensor_create(given.dtype, 1, &total, filter, diag));
  memset(filter->view.data, 0, (size_t)total * pc_dtype_size(given.dtype));
  placed.data = merged->data[PC_RIGHT] = filter->view.data;
  pc_view_copy(&placed, &given, NULL);
  return PC_OK;
}
