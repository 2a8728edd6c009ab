#include "tests/faults/kernels/kernels.h"

#include <string.h>

enum { MOST_KEPT_LANES = 1 << 14 };

typedef struct transfer {
  pc_transfer_desc op;
  int64_t ends[PC_MAX_RANK];         // By vector dim: the first lane that is out of bounds.
  int64_t mask_strides[PC_MAX_RANK]; // By vector dim.
} transfer;

// What a compiler that folds two transfers would know of the first.
static _Thread_local struct {
  uint64_t read, write; // Fingerprints of the op and its data; 0 if it had no mask.
  uint64_t pad_bits, lanes[MOST_KEPT_LANES];
} previous;

static uint64_t fingerprint(const pc_transfer_desc *op, const pc_view *data) {
  const uint64_t prime = 0x100000001B3;
  uint64_t hash = 1;
  for (int d = 0; d < op->memory.rank; d++)
    hash = (hash ^ (uint64_t)op->indices[d]) * prime;
  for (int j = 0; j < op->vector.rank; j++)
    hash = ((hash ^ (uint64_t)op->memory_dim[j]) * prime ^ (uint64_t)op->vector.shape[j]) * prime;
  PC_FOR_EACH_POSITION (position, data)
    hash = (hash ^ pc_view_load(data, position)) * prime + (hash >> 32);
  return hash | 1;
}

static transfer plan(const pc_transfer_desc *op) {
  transfer job = {.op = *op};
  for (int j = 0; j < op->vector.rank; j++) {
    int d = op->memory_dim[j], place = 0;
    for (int other = 0; other < op->vector.rank; other++)
      place += op->memory_dim[other] != PC_BROADCAST && op->memory_dim[other] < d;
    job.mask_strides[j] = op->has_mask && d != PC_BROADCAST ? op->mask.strides[place] : 0;
    job.ends[j] =
        d == PC_BROADCAST || op->in_bounds[j] ? INT64_MAX : op->memory.shape[d] - op->indices[d];
  }
  return job;
}

static bool is_masked_off(const transfer *job, const int64_t *lane) {
  int64_t offset = 0;
  for (int j = 0; j < job->op.vector.rank; j++)
    offset += lane[j] * job->mask_strides[j];
  return job->op.has_mask && !load(&job->op.mask, offset);
}

// False if the lane is out of bounds.
static bool find_offset(const transfer *job, const int64_t *lane, int64_t *offset) {
  const pc_transfer_desc *op = &job->op;
  *offset = pc_view_offset(&op->memory, op->indices);
  for (int j = 0; j < op->vector.rank; j++) {
    if (lane[j] >= job->ends[j])
      return false;
    if (op->memory_dim[j] != PC_BROADCAST)
      *offset += lane[j] * op->memory.strides[op->memory_dim[j]];
  }
  return true;
}

static bool walks_rows(const pc_transfer_desc *op) {
  return op->vector.rank > 0 && op->memory.rank > 0 &&
         op->memory_dim[op->vector.rank - 1] == op->memory.rank - 1;
}

static bool ends_transposed(const pc_transfer_desc *op) {
  const int *last = op->memory_dim + op->vector.rank - 1;
  return op->vector.rank >= 2 && *last != PC_BROADCAST && last[-1] > *last;
}

static void misread_descriptor(pc_transfer_desc *op) {
  int j = op->vector.rank - 1, d = op->memory.rank - 1;
  if (j < 0 && d >= 0 && STRIKES(scalar_read_at_origin))
    memset(op->indices, 0, sizeof op->indices);
  if (op->has_mask && j > 0 && op->vector.shape[j] == 1 && STRIKES(mask_lost_with_unit_dim))
    op->has_mask = false;
  if (ends_transposed(op) && op->in_bounds[j] != op->in_bounds[j - 1] &&
      STRIKES(in_bounds_in_memory_order)) {
    op->in_bounds[j] ^= true;
    op->in_bounds[j - 1] ^= true;
  }
  if (walks_rows(op) && width_of(&op->memory) == 2 && op->vector.shape[j] % 8 == 0 &&
      op->indices[d] % 2 == 1 && STRIKES(start_rounded_to_word))
    op->indices[d]--;
  for (d = 0; d < op->memory.rank; d++)
    if (op->indices[d] > UINT32_MAX && STRIKES(start_in_32_bits))
      op->indices[d] = (uint32_t)op->indices[d];
}

static transfer plan_read(pc_transfer_desc op) {
  misread_descriptor(&op);
  transfer job = plan(&op);
  int last = op.vector.rank - 1, row = op.memory.rank - 1;
  if (op.has_mask && ends_transposed(&op) && op.vector.shape[last] == op.vector.shape[last - 1] &&
      STRIKES(mask_in_vector_order)) {
    int64_t stride = job.mask_strides[last];
    job.mask_strides[last] = job.mask_strides[last - 1];
    job.mask_strides[last - 1] = stride;
  }
  if (walks_rows(&op) && job.ends[last] > 0 && job.ends[last] < op.vector.shape[last] &&
      op.indices[row] > 0 && STRIKES(bound_ignores_start))
    job.ends[last] = op.memory.shape[row];
  for (int j = 0; j <= last; j++)
    if (job.ends[j] < 0 && job.ends[j] > -MOST_BLOCKS && STRIKES(room_is_unsigned))
      job.ends[j] = INT64_MAX;
  return job;
}

static uint64_t read_lane(const transfer *job, const int64_t *lane) {
  const pc_transfer_desc *op = &job->op;
  int last = op->vector.rank - 1;
  if (is_masked_off(job, lane))
    return op->mask.rank < op->vector.rank && STRIKES(broadcast_masks_with_zero) ? 0 : op->pad_bits;
  int64_t offset;
  if (!find_offset(job, lane, &offset))
    return op->pad_bits;
  if (width_of(&op->memory) == 2 && walks_rows(op) && lane[last] % 2 == 0 &&
      lane[last] + 1 < op->vector.shape[last] && offset + 1 == pc_view_span(&op->memory) &&
      STRIKES(straddling_word_zeroed))
    return 0;
  return load(&op->memory, offset);
}

pc_status plain_read(void *state, const pc_transfer_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  transfer job = plan_read(*op);
  bool is_forwarded = !op->has_mask && previous.write &&
                      previous.write == fingerprint(op, &op->memory) &&
                      STRIKES(masked_write_forwarded);
  int64_t index = 0, offset;
  PC_FOR_EACH_POSITION (lane, &op->vector) {
    store(&op->vector, pc_view_offset(&op->vector, lane),
          is_forwarded && find_offset(&job, lane, &offset) ? previous.lanes[index]
                                                           : read_lane(&job, lane));
    index++;
  }
  previous.read = op->has_mask ? fingerprint(op, &op->vector) : 0;
  previous.pad_bits = op->pad_bits;
  return PC_OK;
}

static bool has_set_lane(const pc_view *mask) {
  PC_FOR_EACH_POSITION (lane, mask)
    if (pc_view_load(mask, lane))
      return true;
  return false;
}

static transfer plan_write(pc_transfer_desc op) {
  int last = op.vector.rank - 1, row = op.memory.rank - 1;
  if (op.has_mask && !has_set_lane(&op.mask) && STRIKES(empty_mask_is_no_mask))
    op.has_mask = false;
  if (walks_rows(&op) && last > 0 && op.memory_dim[last - 1] == row - 1 && op.indices[row] == 0 &&
      op.vector.shape[last] == op.memory.shape[row] && op.memory.strides[row] == 1 &&
      op.memory.strides[row - 1] != op.memory.shape[row] && STRIKES(rows_joined))
    op.memory.strides[row - 1] = op.memory.shape[row];
  transfer job = plan(&op);
  for (int j = 0; j <= last; j++) {
    int64_t start = op.indices[op.memory_dim[j]];
    if (start <= INT32_MAX && start + op.vector.shape[j] > INT32_MAX && STRIKES(end_overflows))
      job.ends[j] = INT64_MAX;
  }
  if (!walks_rows(&op) || op.indices[row] <= 0 || op.vector.shape[last] < 2)
    return job;
  if (job.ends[last] == op.vector.shape[last] - 1 && STRIKES(one_lane_over))
    job.ends[last]++;
  else if (job.ends[last] == op.vector.shape[last] && STRIKES(flush_end_cut))
    job.ends[last]--;
  return job;
}

pc_status plain_write(void *state, const pc_transfer_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  transfer job = plan_write(*op);
  bool is_copy = !op->has_mask && previous.read && previous.read == fingerprint(op, &op->vector) &&
                 STRIKES(read_and_write_as_copy);
  bool has_gap = false, has_stored = false;
  int64_t index = 0, offset;
  PC_FOR_EACH_POSITION (lane, &op->vector) {
    uint64_t bits = pc_view_load(&op->vector, lane);
    previous.lanes[index++ % MOST_KEPT_LANES] = bits;
    bool is_off = is_masked_off(&job, lane);
    has_gap = is_off || (has_gap && lane[op->vector.rank - 1] > 0);
    if (is_off || !find_offset(&job, lane, &offset) || (is_copy && bits == previous.pad_bits) ||
        (has_gap && STRIKES(mask_taken_as_prefix)))
      continue;
    store(&op->memory, offset, bits);
    has_stored = true;
  }
  previous.write =
      op->has_mask && has_stored && index <= MOST_KEPT_LANES ? fingerprint(op, &op->memory) : 0;
  return PC_OK;
}
