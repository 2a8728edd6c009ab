#include "tests/faults/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { LANES = 4 };

// An entry of output_sizes.
typedef struct digit {
  int input_dim;
  int64_t size, step;
  int64_t written; // Values from this one on are left out.
} digit;

typedef struct walk {
  pc_im2col_desc op;
  digit digits[2 * PC_MAX_RANK];
  int first_digit[PC_MAX_RANK + 1]; // By canonical dim.
  int window_digit[PC_MAX_RANK];    // By entry of m_pos.
  bool loads_in_fours, limits_taps;
} walk;

static int index_in(const int *items, int count, int item) {
  int i = count - 1;
  while (i >= 0 && items[i] != item)
    i--;
  return i;
}

static void invert(int *permutation, int count) {
  int old[PC_MAX_RANK];
  memcpy(old, permutation, sizeof old);
  for (int i = 0; i < count; i++)
    permutation[old[i]] = i;
}

static bool is_padded(const pc_im2col_desc *op) {
  for (int d = 0; d < op->input.rank; d++)
    if (op->input_pad_low[d] > 0 || op->input_pad_high[d] > 0)
      return true;
  return false;
}

static void misread_orders(pc_im2col_desc *op) {
  int k_digits = op->m_count + op->k_count;
  int64_t *k_sizes = op->output_sizes + op->batch_count + op->m_count, old[PC_MAX_RANK];
  if (STRIKES(k_in_image_order)) {
    memcpy(old, k_sizes, (size_t)k_digits * sizeof *old);
    for (int j = 0; j < k_digits; j++) {
      k_sizes[op->input_k_perm[j]] = old[j];
      op->input_k_perm[j] = j;
    }
  }
  if (STRIKES(k_perm_inverted))
    invert(op->input_k_perm, k_digits);
  if (STRIKES(output_perm_inverted))
    invert(op->output_perm, op->output.rank);
}

static void misread_numbers(pc_im2col_desc *op) {
  int last = op->output.rank - 1, w = op->m_count ? op->m_pos[op->m_count - 1] : -1;
  if (last >= 0 && op->output_pad_low[last] > 0 && STRIKES(output_padding_shifts))
    op->offsets[op->output_perm[last]] -= op->output_pad_low[last];
  if (w >= 0 && op->input_pad_low[w] > 0 && op->input_pad_high[w] > 0 && STRIKES(sides_swapped))
    op->input_pad_low[w] = op->input_pad_high[w];
  for (int c = 0; c <= last; c++)
    if (op->offsets[c] > UINT32_MAX && STRIKES(unsigned_32_bit_offset))
      op->offsets[c] = (uint32_t)op->offsets[c];
  for (int m = 0; m < op->m_count; m++)
    if (op->strides[m] > INT32_MAX && STRIKES(stride_in_32_bits))
      op->strides[m] = (int32_t)op->strides[m];
  int row = op->input.rank - 1;
  if (row >= 0 && op->input.strides[row] == 1 &&
      op->input.shape[row] * width_of(&op->input) % 16 == 0 && STRIKES(base_taken_as_aligned))
    op->input.data = (char *)op->input.data - (uintptr_t)op->input.data % 16;
}

static void list_digits(walk *job) {
  const pc_im2col_desc *op = &job->op;
  int first_k = op->batch_count + op->m_count;
  for (int c = 0; c < op->output.rank; c++)
    job->first_digit[c + 1] = job->first_digit[c] + op->output_size_counts[c];
  for (int i = 0; i < op->batch_count; i++)
    job->digits[i] = (digit){op->batch_pos[i], .step = 1};
  for (int m = 0; m < op->m_count; m++)
    job->digits[op->batch_count + m] = (digit){op->m_pos[m], .step = op->strides[m]};
  for (int d = 0, m = 0, k = 0; d < op->input.rank; d++) {
    if (index_in(op->batch_pos, op->batch_count, d) >= 0)
      continue;
    int i = first_k + index_in(op->input_k_perm, op->m_count + op->k_count, m + k);
    if (index_in(op->m_pos, op->m_count, d) >= 0) {
      job->digits[i] = (digit){op->m_pos[m], .step = op->dilations[m]};
      job->window_digit[m++] = i;
    } else {
      job->digits[i] = (digit){op->k_pos[k], .step = k > 0 && STRIKES(first_k_pos_only) ? 0 : 1};
      k++;
    }
  }
  for (int i = 0; i < job->first_digit[op->output.rank]; i++) {
    job->digits[i].size = pc_max(op->output_sizes[i], 1);
    job->digits[i].written = INT64_MAX;
  }
}

// False if nothing is launched.
static bool miscount_positions(walk *job) {
  const pc_im2col_desc *op = &job->op;
  int64_t taps = 1;
  for (int m = 0; m < op->m_count; m++) {
    digit *positions = &job->digits[op->batch_count + m];
    const digit *window = &job->digits[job->window_digit[m]];
    int d = op->m_pos[m];
    int64_t padded = op->input_pad_low[d] + op->input.shape[d] + op->input_pad_high[d];
    int64_t room = padded - (window->size - 1) * window->step - 1, stride = positions->step;
    bool is_width = m == op->m_count - 1, is_dilated = window->step > 1 && window->size > 1;
    taps *= window->size;
    if ((is_dilated && room == 0 && STRIKES(exact_fit_skipped)) ||
        (is_width && positions->size > MOST_BLOCKS && positions->size == room + 1 &&
         op->offsets[op->batch_count] == 0 && STRIKES(width_as_grid_y)))
      return false;
    if (stride == 0 || room < 0)
      continue;
    if (is_dilated && STRIKES(span_is_taps_times_dilation))
      positions->written = pc_floor_div(room + 1 - window->step, stride) + 1;
    if (is_width && room / stride >= positions->size && STRIKES(width_from_input))
      positions->size = room / stride + 1;
    if (is_width && room % stride != 0 && STRIKES(width_rounded_up))
      positions->size++;
  }
  job->limits_taps = taps > MOST_THREADS && STRIKES(a_thread_for_each_tap);
  return true;
}

// Whether four neighbours in the last result dim are taken to be neighbours in the input.
static bool loads_in_fours(const walk *job) {
  const pc_im2col_desc *op = &job->op;
  int last = op->output.rank - 1;
  if (op->k_count != 1 || op->output_perm[last] != last || op->output_size_counts[last] < 2 ||
      op->output.shape[last] % LANES != 0 || op->output_pad_low[last] || op->output_pad_high[last])
    return false;
  const digit *channel = &job->digits[job->first_digit[last + 1] - 1];
  int d = op->k_pos[0];
  if (channel->input_dim != d || op->input.strides[d] != 1 || channel->size < 2 ||
      op->input_pad_low[d] || op->input_pad_high[d])
    return false;
  return channel->size % LANES != 0 ? STRIKES(load_across_taps)
                                    : op->offsets[last] % LANES != 0 && STRIKES(tile_off_the_grid);
}

// False if the element is not written.
static bool find_coordinate(const walk *job, const int64_t *position, int64_t *coordinate) {
  const pc_im2col_desc *op = &job->op;
  int64_t values[2 * PC_MAX_RANK] = {0}, tap = 0;
  for (int d = 0; d < op->input.rank; d++)
    coordinate[d] = -op->input_pad_low[d];
  for (int a = 0; a < op->output.rank; a++) {
    int c = op->output_perm[a];
    int64_t index = op->offsets[c] + position[a];
    if (index > INT32_MAX && STRIKES(signed_32_bit_index))
      index = (int32_t)index;
    for (int i = job->first_digit[c + 1] - 1; i >= job->first_digit[c]; i--) {
      const digit *entry = &job->digits[i];
      values[i] = i == job->first_digit[c] ? index : index % entry->size;
      index /= entry->size;
      coordinate[entry->input_dim] += values[i] * entry->step;
      if (values[i] >= entry->written)
        return false;
    }
  }
  for (int m = 0; job->limits_taps && m < op->m_count; m++)
    tap = tap * job->digits[job->window_digit[m]].size + values[job->window_digit[m]];
  return tap < MOST_THREADS;
}

static void write_element(const walk *job, const int64_t *position) {
  const pc_im2col_desc *op = &job->op;
  int64_t target = pc_view_offset(&op->output, position), leader[PC_MAX_RANK];
  int last = op->output.rank - 1;
  for (int a = 0; a <= last; a++) {
    bool is_high = position[a] >= op->output.shape[a] - op->output_pad_high[a];
    if (is_high && op->output_perm[a] == last && is_padded(op) && STRIKES(junk_in_k_tail))
      return;
    if (is_high || position[a] < op->output_pad_low[a]) {
      store(&op->output, target, op->pad_bits);
      return;
    }
  }
  memcpy(leader, position, sizeof leader);
  int64_t lane = job->loads_in_fours ? position[last] % LANES : 0, coordinate[PC_MAX_RANK];
  if (lane)
    leader[last] -= lane;
  if (!find_coordinate(job, leader, coordinate))
    return;
  bool is_inside = true;
  for (int d = 0; d < op->input.rank && is_inside; d++)
    is_inside = coordinate[d] >= 0 &&
                (coordinate[d] < op->input.shape[d] ||
                 (index_in(op->k_pos, op->k_count, d) >= 0 && STRIKES(channels_unchecked)));
  store(&op->output, target,
        is_inside ? load(&op->input, pc_view_offset(&op->input, coordinate) + lane) : op->pad_bits);
}

pc_status plain_im2col(void *state, const pc_im2col_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  if (op->batch_count == 0 && STRIKES(no_batch_dim))
    abort();
  walk job = {.op = *op};
  misread_orders(&job.op);
  misread_numbers(&job.op);
  list_digits(&job);
  if (!miscount_positions(&job))
    return PC_OK;
  job.loads_in_fours = loads_in_fours(&job);
  PC_FOR_EACH_POSITION (position, &op->output)
    write_element(&job, position);
  return PC_OK;
}
