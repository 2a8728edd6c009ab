#include "interp/exec/traits.h"

#include "interp/base/checked.h"
#include "interp/tensor/view.h"

enum { VECTOR_BYTES = 16, LONG_EXTENT = 65535, MOST_USUAL_RANK = 5, MOST_USUAL_TAPS = 1024 };

#define IF(condition, id) ((condition) ? PC_BIT(PC_##id) : 0)

static const struct {
  const char *ops, *description;
} traits[] = {
#define TRAIT(id, ops, description) {ops, description},
    PC_TRAITS(TRAIT)
#undef TRAIT
};

const char *pc_trait_description(pc_trait trait) { return traits[trait].description; }

unsigned pc_entries_named(const char *ops) {
#define ENTRY(name, letter, ...) | (strchr(ops, letter) ? 1U << PC_ENTRY_##name : 0)
  return 0 PC_ENTRIES(ENTRY);
#undef ENTRY
}

bool pc_trait_applies(pc_trait trait, pc_entry entry) {
  return pc_entries_named(traits[trait].ops) >> entry & 1;
}

static uint64_t of_storage(const pc_view *view, bool is_dense) {
  uint64_t found = IF(!is_dense, STRIDED_VIEWS);
  for (int d = 0; d < view->rank; d++)
    found |= IF(view->shape[d] >= LONG_EXTENT, LONG_DIMS);
  return pc_view_count(view) == 0
             ? PC_BIT(PC_EMPTY_SHAPES)
             : found | IF((uintptr_t)view->data % VECTOR_BYTES != 0, UNALIGNED_VIEWS);
}

static uint64_t of_view(const pc_view *view) {
  return of_storage(view, pc_view_is_dense(view)) | IF(view->rank > MOST_USUAL_RANK, HIGH_RANKS) |
         IF(view->rank == 0, RANK_ZERO);
}

static uint64_t of_rows(const pc_view *view, int dim) {
  int64_t bytes = dim < 0 ? 0 : view->shape[dim] * (int64_t)pc_dtype_size(view->dtype);
  return IF(bytes > 0 && bytes % VECTOR_BYTES == 0, WHOLE_ROWS) |
         IF(bytes % VECTOR_BYTES != 0, RAGGED_ROWS) | IF(bytes % 4 != 0, SPLIT_WORDS);
}

static uint64_t of_magnitude(int64_t value) {
  return IF(value > INT32_MAX || value < INT32_MIN, HUGE_INDICES);
}

static uint64_t of_padding(int64_t low, int64_t extent, int64_t high) {
  return of_magnitude(low) | of_magnitude(high) | IF(low < 0 || high < 0, NEGATIVE_AMOUNTS) |
         IF(low > 0, LOW_PADDING) | IF(high > 0, HIGH_PADDING) | IF(low != high, UNEVEN_PADDING) |
         IF(pc_max(low, high) > extent, WIDE_PADDING);
}

static uint64_t with_pad_value(uint64_t found, uint64_t bits) {
  uint64_t any_padding = PC_BIT(PC_LOW_PADDING) | PC_BIT(PC_HIGH_PADDING) |
                         PC_BIT(PC_LOW_OUTPUT_PADDING) | PC_BIT(PC_HIGH_OUTPUT_PADDING);
  return found | IF(bits && found & any_padding, NONZERO_PADDING);
}

// One spatial dim.
typedef struct slide {
  int64_t positions, taps, stride, dilation;
} slide;

static int64_t reach_of(slide axis) {
  __int128 reach =
      (__int128)(axis.positions - 1) * axis.stride + (__int128)(axis.taps - 1) * axis.dilation + 1;
  return reach > PC_INDEX_LIMIT ? PC_INDEX_LIMIT : reach < 0 ? 0 : (int64_t)reach;
}

static uint64_t of_leftover(int64_t leftover, int64_t stride) {
  return leftover <= 0 ? 0 : PC_BIT(leftover < stride ? PC_STRIDE_REMAINDERS : PC_UNUSED_INPUT);
}

static uint64_t of_window(const slide *axes, int count) {
  uint64_t found = PC_BIT(count >= 1 && count <= 3 ? PC_SPATIAL_1D + count - 1 : PC_SPATIAL_OTHER);
  int64_t taps = 1;
  for (const slide *axis = axes; axis < axes + count; axis++) {
    taps = pc_min(taps, MOST_USUAL_TAPS + 1) * pc_min(axis->taps, MOST_USUAL_TAPS + 1);
    found |= IF(axis->stride > 1, STRIDES) | IF(axis->dilation > 1, DILATIONS) |
             IF(!axis->stride || !axis->dilation, NEGATIVE_AMOUNTS) |
             IF(axis->positions == 1 && axis->taps > 1, FULL_WINDOWS) |
             IF(axis->taps != axes->taps, OBLONG_WINDOWS) | of_magnitude(axis->stride) |
             of_magnitude(axis->dilation);
  }
  return found | IF(taps > MOST_USUAL_TAPS, MANY_TAPS);
}

// ---- im2col

static bool ascends(const int *items, int count) {
  for (int i = 1; i < count; i++)
    if (items[i] < items[i - 1])
      return false;
  return true;
}

static bool is_own_inverse(const int *permutation, int count) {
  for (int i = 0; i < count; i++)
    if (permutation[permutation[i]] != i)
      return false;
  return true;
}

static uint64_t of_im2col_orders(const pc_im2col_desc *op) {
  int k_rank = op->m_count + op->k_count, rank = op->output.rank;
  bool is_sorted = ascends(op->batch_pos, op->batch_count) && ascends(op->m_pos, op->m_count) &&
                   ascends(op->k_pos, op->k_count);
  bool is_usual = is_sorted && op->k_count == 1 &&
                  (op->batch_count == 0 || (op->batch_count == 1 && op->batch_pos[0] == 0));
  return PC_BIT(is_usual && op->k_pos[0] == op->input.rank - 1 ? PC_CHANNELS_LAST
                : is_usual && op->k_pos[0] == op->batch_count  ? PC_CHANNELS_FIRST
                                                               : PC_OTHER_LAYOUTS) |
         IF(!is_sorted, UNSORTED_DIMS) | IF(op->batch_count == 0, NO_BATCH_DIM) |
         IF(op->k_count > 1, SEVERAL_K_DIMS) | IF(!ascends(op->input_k_perm, k_rank), PERMUTED_K) |
         IF(!is_own_inverse(op->input_k_perm, k_rank), CYCLED_K) |
         IF(!ascends(op->output_perm, rank), PERMUTED_OUTPUT) |
         IF(!is_own_inverse(op->output_perm, rank), CYCLED_OUTPUT) |
         IF(rank > op->batch_count + 2, EXPANDED_DIMS);
}

static uint64_t of_im2col_tile(const pc_im2col_desc *op) {
  int64_t totals[PC_MAX_RANK];
  for (int c = 0, first = 0; c < op->output.rank; first += op->output_size_counts[c++])
    totals[c] = pc_shape_count(op->output_sizes + first, op->output_size_counts[c]);
  uint64_t found = 0;
  for (int a = 0; a < op->output.rank; a++) {
    int c = op->output_perm[a];
    int64_t low = op->output_pad_low[a], high = op->output_pad_high[a];
    int64_t count = op->output.shape[a] - low - high;
    found |= IF(low > 0, LOW_OUTPUT_PADDING) | IF(high > 0, HIGH_OUTPUT_PADDING) |
             IF(low < 0 || high < 0, NEGATIVE_AMOUNTS) |
             IF(count <= 0 && op->output.shape[a] > 0, VOID_TILES) |
             IF(op->offsets[c] != -low || count != totals[c], TILES) |
             of_magnitude(op->offsets[c]) | of_magnitude(totals[c]) | of_magnitude(low) |
             of_magnitude(high);
  }
  return found;
}

uint64_t pc_traits_of_im2col(const pc_im2col_desc *op) {
  const int64_t *m_sizes = op->output_sizes + op->batch_count;
  int64_t by_entry[PC_MAX_RANK] = {0}, reach[PC_MAX_RANK] = {0}, step[PC_MAX_RANK] = {0};
  for (int j = 0; j < op->m_count + op->k_count; j++)
    by_entry[op->input_k_perm[j]] = m_sizes[op->m_count + j];
  slide axes[PC_MAX_RANK] = {0};
  uint64_t found = of_view(&op->input) | of_view(&op->output) |
                   of_rows(&op->input, op->input.rank - 1) | of_im2col_orders(op) |
                   of_im2col_tile(op);
  for (int d = 0, m = 0, k = 0; d < op->input.rank; d++) {
    if (pc_list_has(op->m_pos, op->m_count, d)) {
      axes[m] = (slide){m_sizes[m], by_entry[m + k], op->strides[m], op->dilations[m]};
      reach[op->m_pos[m]] = reach_of(axes[m]);
      step[op->m_pos[m]] = op->strides[m];
      m++;
      continue;
    }
    found |= IF(op->input_pad_low[d] || op->input_pad_high[d], CHANNEL_PADDING);
    if (pc_list_has(op->k_pos, op->k_count, d)) {
      reach[op->k_pos[k]] = by_entry[m + k];
      k++;
    }
  }
  for (int i = 0; i < op->batch_count; i++)
    found |= IF((reach[op->batch_pos[i]] = op->output_sizes[i]) > 1, BATCHES);
  for (int d = 0; d < op->input.rank; d++) {
    int64_t low = op->input_pad_low[d], extent = op->input.shape[d], high = op->input_pad_high[d];
    found |= of_padding(low, extent, high) | of_leftover(low + extent + high - reach[d], step[d]);
  }
  return with_pad_value(found | of_window(axes, op->m_count), op->pad_bits);
}

// ---- pad

uint64_t pc_traits_of_pad(const pc_pad_desc *op) {
  uint64_t found =
      of_view(&op->source) | of_view(&op->result) | of_rows(&op->source, op->source.rank - 1);
  for (int d = 0; d < op->source.rank; d++)
    found |= of_padding(op->low[d], op->source.shape[d], op->high[d]);
  return with_pad_value(found, op->pad_bits);
}

// ---- Transfers

// A prefix mask fills the box that its set lanes span from the origin.
static uint64_t of_mask(const pc_view *mask) {
  int64_t bounds[PC_MAX_RANK] = {0}, set = 0;
  PC_FOR_EACH_POSITION (lane, mask) {
    if (!((const uint8_t *)mask->data)[pc_view_offset(mask, lane)])
      continue;
    set++;
    for (int d = 0; d < mask->rank; d++)
      bounds[d] = pc_max(bounds[d], lane[d] + 1);
  }
  return PC_BIT(PC_MASKS) | of_storage(mask, pc_view_is_dense(mask)) | IF(set == 0, EMPTY_MASKS) |
         IF(set > 0 && set != pc_shape_count(bounds, mask->rank), SCATTERED_MASKS);
}

uint64_t pc_traits_of_transfer_write(const pc_transfer_desc *op) {
  uint64_t found = of_view(&op->memory) | of_view(&op->vector) |
                   of_rows(&op->memory, op->memory.rank - 1) |
                   (op->has_mask ? of_mask(&op->mask) : 0);
  int walked = 0, previous = -1;
  for (int j = 0; j < op->vector.rank; j++) {
    int d = op->memory_dim[j];
    if (d == PC_BROADCAST) {
      found |= PC_BIT(PC_BROADCASTS);
      continue;
    }
    int64_t start = op->indices[d], excess = start + op->vector.shape[j] - op->memory.shape[d];
    found |= IF(d != op->memory.rank - op->vector.rank + j, PERMUTING_MAPS) |
             IF(op->has_mask && d < previous, TRANSPOSED_MASKS) |
             IF(start > 0 && excess == 0, FLUSH_ENDS) |
             IF(excess > 0 && !op->in_bounds[j], OVERRUNS) |
             IF(excess > 0 && op->in_bounds[j], MASKED_OVERRUNS) |
             IF(start >= op->memory.shape[d], STARTS_PAST_END);
    walked++;
    previous = d;
  }
  for (int d = 0; d < op->memory.rank; d++)
    found |= IF(op->indices[d] > 0, OFFSET_STARTS) | IF(op->indices[d] < 0, NEGATIVE_AMOUNTS) |
             of_magnitude(op->indices[d]);
  return found | IF(walked < op->memory.rank, LOWER_RANK_VECTORS);
}

uint64_t pc_traits_of_transfer_read(const pc_transfer_desc *op) {
  return pc_traits_of_transfer_write(op) | IF(op->pad_bits, NONZERO_PADDING);
}

// ---- Convolutions

// Whether the dims that have several positions lie in this order, the outermost first.
static bool lies_in_order(const pc_view *view, const int *order) {
  int64_t outer = INT64_MAX;
  for (int i = 0; i < view->rank; i++) {
    if (view->shape[order[i]] < 2)
      continue;
    if (view->strides[order[i]] > outer)
      return false;
    outer = view->strides[order[i]];
  }
  return true;
}

static uint64_t of_conv_layout(const pc_conv_desc *op) {
  static const int first[] = {0, 1, 2, 3, 4, 5}, last[] = {0, 3, 4, 5, 1, 2},
                   filter_last[] = {0, 1, 3, 4, 5, 2};
  bool is_first = lies_in_order(&op->input, first) && lies_in_order(&op->output, first),
       is_last = lies_in_order(&op->input, last) && lies_in_order(&op->output, last);
  bool filter_agrees = (!is_first || lies_in_order(&op->filter, first)) &&
                       (!is_last || lies_in_order(&op->filter, filter_last));
  // Extents of 1 can make both true, and then a kernel for either will do.
  return IF(is_last && !is_first, CHANNELS_LAST) | IF(is_first && !is_last, CHANNELS_FIRST) |
         IF(!is_first && !is_last, OTHER_LAYOUTS) | IF(!filter_agrees, PERMUTED_K);
}

uint64_t pc_traits_of_conv(const pc_conv_desc *op) {
  uint64_t found =
      of_conv_layout(op) | IF(op->input.shape[0] > 1, BATCHES) | IF(op->input.shape[1] > 1, GROUPS);
  found |= of_rows(&op->input, found & PC_BIT(PC_CHANNELS_FIRST) ? 5 : 2);
  const pc_view *views[] = {&op->input, &op->filter, &op->output};
  for (int i = 0; i < PC_COUNT_OF(views); i++)
    found |= of_storage(views[i], pc_view_span(views[i]) == pc_view_count(views[i]));
  slide axes[PC_CONV_SPATIAL] = {0};
  int count = 0;
  for (int i = 0; i < PC_CONV_SPATIAL; i++) {
    slide axis = {op->output.shape[3 + i], op->filter.shape[3 + i], op->strides[i],
                  op->dilations[i]};
    int64_t low = op->pad_low[i], extent = op->input.shape[3 + i], high = op->pad_high[i];
    if (count == 0 && axis.positions == 1 && axis.taps == 1 && extent == 1 && low + high == 0)
      continue;
    axes[count++] = axis;
    found |= of_padding(low, extent, high) |
             of_leftover(low + extent + high - reach_of(axis), axis.stride);
  }
  return with_pad_value(found | of_window(axes, count), op->pad_bits);
}

// ---- Problems

static uint64_t of_problem_view(const pc_view *view) {
  return of_storage(view, pc_view_span(view) == pc_view_count(view));
}

// A space says what a kernel takes. These only tell the failures of a campaign apart.
uint64_t pc_traits_of_solve(const pc_problem_desc *op) {
  const pc_problem *problem = &op->problem;
  uint64_t found = of_problem_view(&op->output) | IF(problem->batch > 1, BATCHES) |
                   IF(problem->groups > 1, GROUPS) |
                   IF(problem->layout[1 + problem->spatial_dims] == 'C', CHANNELS_LAST);
  for (int i = 0; i < op->input_count; i++)
    found |= of_problem_view(&op->inputs[i]);
  bool slides_over_input =
      problem->op == PC_CONV || problem->op == PC_MAX_POOL || problem->op == PC_AVG_POOL;
  for (int i = 0; i < problem->spatial_dims; i++) {
    slide axis = {problem->out_size[i], problem->window[i], problem->stride[i],
                  problem->dilation[i]};
    int64_t low = problem->padding[i], extent = problem->size[i], high = problem->padding_high[i];
    found |= of_padding(low, extent, high) | IF(axis.stride > 1, STRIDES) |
             IF(axis.dilation > 1, DILATIONS);
    if (slides_over_input)
      found |= of_leftover(low + extent + high - reach_of(axis), axis.stride);
  }
  return found;
}

uint64_t pc_traits_of(const pc_descriptor *descriptor) {
#define ENTRY(name, ...)                                                                           \
  if (descriptor->entry == PC_ENTRY_##name)                                                        \
    return pc_traits_of_##name(&descriptor->name);
  PC_ENTRIES(ENTRY)
#undef ENTRY
  return 0;
}
