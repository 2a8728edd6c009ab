#include "interp/tensor/view.h"

#include "interp/base/checked.h"
#include "interp/base/parallel.h"

#include <inttypes.h>
#include <stdio.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "padcheck takes an element's bits from the first bytes of a 64-bit word"
#endif

void pc_view_set_dense_strides(pc_view *view) {
  int64_t stride = 1;
  for (int d = view->rank - 1; d >= 0; d--) {
    view->strides[d] = stride;
    stride *= pc_max(view->shape[d], 1);
  }
}

bool pc_view_is_dense(const pc_view *view) {
  int64_t stride = 1;
  bool is_dense = true;
  for (int d = view->rank - 1; d >= 0; d--) {
    is_dense &= view->shape[d] == 1 || view->strides[d] == stride;
    stride *= view->shape[d];
  }
  return is_dense || stride == 0;
}

bool pc_view_elements_are_distinct(const pc_view *view) {
  for (int d = 0; d < view->rank; d++) {
    int64_t reach = 0;
    for (int other = 0; other < view->rank; other++)
      if (other != d && view->strides[other] <= view->strides[d])
        reach += pc_max(view->shape[other] - 1, 0) * view->strides[other];
    if (view->shape[d] > 1 && view->strides[d] <= reach)
      return false;
  }
  return true;
}

bool pc_view_same_shape(const pc_view *a, const pc_view *b) {
  return a->rank == b->rank && !memcmp(a->shape, b->shape, (size_t)a->rank * sizeof(int64_t));
}

bool pc_view_contains(const pc_view *view, const int64_t *position) {
  for (int d = 0; d < view->rank; d++)
    if (position[d] < 0 || position[d] >= view->shape[d])
      return false;
  return true;
}

int64_t pc_view_span(const pc_view *view) {
  if (pc_view_count(view) == 0)
    return 0;
  int64_t span = 1;
  for (int d = 0; d < view->rank; d++)
    span += (view->shape[d] - 1) * view->strides[d];
  return span;
}

void pc_view_narrow(pc_view *view, int dim, int64_t start, int64_t count, int64_t step) {
  view->shape[dim] = count;
  if (pc_view_count(view) == 0)
    return;
  view->data =
      (char *)view->data + (size_t)(start * view->strides[dim]) * pc_dtype_size(view->dtype);
  if (count > 1)
    view->strides[dim] *= step;
}

pc_view pc_view_permuted(const pc_view *view, const int *order) {
  pc_view permuted = *view;
  for (int d = 0; d < view->rank; d++) {
    permuted.shape[d] = view->shape[order[d]];
    permuted.strides[d] = view->strides[order[d]];
  }
  return permuted;
}

// Inlined with a constant size, so that each loop is compiled for its element type.
static inline __attribute__((always_inline)) void
copy_sized(void *restrict target, int64_t target_step, const void *restrict source,
           int64_t source_step, int64_t count, size_t size) {
  if (target_step == 1 && source_step == 0) {
    uint64_t bits = pc_load_bits(source, size, 0);
    for (int64_t i = 0; i < count; i++)
      pc_store_bits(target, size, i, bits);
  } else if (target_step == 1 && source_step == 2) {
    for (int64_t i = 0; i < count; i++)
      pc_store_bits(target, size, i, pc_load_bits(source, size, 2 * i));
  } else {
    for (int64_t i = 0; i < count; i++)
      pc_store_bits(target, size, i * target_step, pc_load_bits(source, size, i * source_step));
  }
}

void pc_copy_run(void *target, int64_t target_step, const void *source, int64_t source_step,
                 int64_t count, size_t size) {
  enum { LONG_RUN = 64 };
  if (target_step == 1 && source_step == 1)
    memcpy(target, source, (size_t)count * size);
  else if (target_step == 1 && source_step == 0 && count >= LONG_RUN &&
           pc_load_bits(source, size, 0) == 0)
    memset(target, 0, (size_t)count * size);
  else if (size == 1)
    copy_sized(target, target_step, source, source_step, count, 1);
  else if (size == 2)
    copy_sized(target, target_step, source, source_step, count, 2);
  else if (size == 4)
    copy_sized(target, target_step, source, source_step, count, 4);
  else
    copy_sized(target, target_step, source, source_step, count, 8);
}

void pc_copy_past_caches(char *target, const char *source, size_t bytes) {
  size_t done = 0;
#ifdef __SSE2__
  done = (size_t)pc_min((int64_t)(-(uintptr_t)target % PC_CACHE_LINE), (int64_t)bytes);
  memcpy(target, source, done);
  for (; done + PC_CACHE_LINE <= bytes; done += PC_CACHE_LINE)
    for (size_t at = 0; at < PC_CACHE_LINE; at += sizeof(__m128i))
      _mm_stream_si128((void *)(target + done + at),
                       _mm_loadu_si128((const void *)(source + done + at)));
  _mm_sfence();
#endif
  memcpy(target + done, source + done, bytes - done);
}

enum { TARGET, SOURCE, MASK, SIDES };

// The views of a copy, with unit dims dropped and adjacent dims joined.
typedef struct copy_plan {
  char *data[SIDES];
  size_t size;
  int rank;
  int64_t shape[PC_MAX_RANK], strides[PC_MAX_RANK][SIDES];
} copy_plan;

// The first lane from `begin` whose flag is not `flag`; or `length`.
static int64_t skip_lanes(const char *mask, int64_t step, int64_t begin, int64_t length,
                          bool flag) {
  const uint64_t alike = flag * (UINT64_MAX / UINT8_MAX);
  for (uint64_t word; step == 1 && begin + 8 <= length; begin += 8) {
    memcpy(&word, mask + begin, sizeof word);
    if (word != alike)
      break;
  }
  while (begin < length && (mask[begin * step] != 0) == flag)
    begin++;
  return begin;
}

// Masks are mostly one stretch of set lanes, so each stretch is copied as a run.
static void copy_masked_run(char *target, const char *source, const char *mask, const int64_t *step,
                            int64_t length, int64_t size) {
  for (int64_t begin, end = 0;
       (begin = skip_lanes(mask, step[MASK], end, length, false)) < length;) {
    end = skip_lanes(mask, step[MASK], begin, length, true);
    pc_copy_run(target + begin * step[TARGET] * size, step[TARGET],
                source + begin * step[SOURCE] * size, step[SOURCE], end - begin, (size_t)size);
  }
}

static inline void copy_row(const copy_plan *plan, const int64_t *at, int64_t length) {
  const int64_t *step = plan->strides[plan->rank - 1], size = (int64_t)plan->size;
  char *target = plan->data[TARGET] + at[TARGET] * size;
  const char *source = plan->data[SOURCE] + at[SOURCE] * size;
  if (plan->data[MASK])
    copy_masked_run(target, source, plan->data[MASK] + at[MASK], step, length, size);
  else
    pc_copy_run(target, step[TARGET], source, step[SOURCE], length, plan->size);
}

// Rows that are too short to be worth starting go by columns, a few cache lines at a time.
static void copy_adjacent_rows(const copy_plan *plan, int64_t *at, int64_t rows) {
  enum { SHORT_ROW = 8, ROWS_AT_ONCE = 128 };
  const int64_t *down = plan->strides[plan->rank - 2], *along = plan->strides[plan->rank - 1];
  int64_t length = plan->shape[plan->rank - 1], size = (int64_t)plan->size;
  bool by_columns = length < SHORT_ROW && rows > 2 * length && !plan->data[MASK];
  for (int64_t count; rows > 0; rows -= count) {
    count = by_columns ? pc_min(rows, ROWS_AT_ONCE) : 1;
    if (!by_columns)
      copy_row(plan, at, length);
    for (int64_t i = 0; by_columns && i < length; i++)
      pc_copy_run(plan->data[TARGET] + (at[TARGET] + i * along[TARGET]) * size, down[TARGET],
                  plan->data[SOURCE] + (at[SOURCE] + i * along[SOURCE]) * size, down[SOURCE], count,
                  plan->size);
    for (int side = 0; side < SIDES; side++)
      at[side] += count * down[side];
  }
}

static void copy_rows(const void *context, int64_t begin, int64_t end) {
  const copy_plan *plan = context;
  int outer = plan->rank - 1;
  int64_t position[PC_MAX_RANK] = {0};
  if (begin > 0)
    pc_position_at(begin, plan->shape, outer, position);
  while (begin < end) {
    int64_t at[SIDES] = {0},
            rows = pc_min(plan->shape[outer - 1] - position[outer - 1], end - begin);
    for (int d = 0; d < outer; d++)
      for (int side = 0; side < SIDES; side++)
        at[side] += position[d] * plan->strides[d][side];
    copy_adjacent_rows(plan, at, rows);
    begin += rows;
    position[outer - 1] = 0;
    pc_next_position(position, plan->shape, outer - 1);
  }
}

static void copy_part_of_only_row(const void *context, int64_t begin, int64_t end) {
  const copy_plan *plan = context;
  const int64_t *step = plan->strides[0];
  copy_row(plan, (int64_t[]){begin * step[TARGET], begin * step[SOURCE], begin * step[MASK]},
           end - begin);
}

// Those of more than one element, in the order of the target's memory. Returns how many.
static int order_dims(const pc_view *target, int *order) {
  int count = 0;
  for (int d = 0; d < target->rank; d++) {
    if (target->shape[d] == 1)
      continue;
    int place = count++;
    for (; place > 0 && target->strides[order[place - 1]] < target->strides[d]; place--)
      order[place] = order[place - 1];
    order[place] = d;
  }
  return count;
}

void pc_view_copy(const pc_view *target, const pc_view *source, const pc_view *mask) {
  int64_t count = pc_view_count(target);
  if (count == 0)
    return;
  copy_plan plan; // Not cleared, which would cost more than most copies do.
  plan.data[TARGET] = target->data;
  plan.data[SOURCE] = source->data;
  plan.data[MASK] = mask ? mask->data : NULL;
  plan.size = pc_dtype_size(target->dtype);
  plan.rank = 0;
  int order[PC_MAX_RANK];
  for (int i = 0, dims = order_dims(target, order); i < dims; i++) {
    int d = order[i];
    int64_t extent = target->shape[d];
    int64_t strides[SIDES] = {target->strides[d], source->strides[d], mask ? mask->strides[d] : 0};
    bool joins = plan.rank > 0;
    for (int side = 0; side < SIDES && joins; side++)
      joins = plan.strides[plan.rank - 1][side] == strides[side] * extent;
    if (joins)
      plan.shape[plan.rank - 1] *= extent;
    else
      plan.shape[plan.rank++] = extent;
    for (int side = 0; side < SIDES; side++)
      plan.strides[plan.rank - 1][side] = strides[side];
  }
  int64_t bytes = count * (int64_t)plan.size;
  if (plan.rank > 1)
    pc_parallel_for(pc_shape_count(plan.shape, plan.rank - 1), bytes, copy_rows, &plan);
  else if (plan.rank == 1)
    pc_parallel_for(count, bytes, copy_part_of_only_row, &plan);
  else if (!mask || *plan.data[MASK])
    pc_store_bits(target->data, plan.size, 0, pc_load_bits(source->data, plan.size, 0));
}

pc_view pc_view_splat(const pc_view *like, const uint64_t *bits) {
  pc_view splat = *like;
  splat.data = (void *)bits;
  memset(splat.strides, 0, sizeof splat.strides);
  return splat;
}

pc_shape_text pc_view_format_type(const pc_view *view) {
  pc_shape_text out;
  size_t used = 0;
  for (int d = 0; d < view->rank; d++)
    used +=
        (size_t)snprintf(out.text + used, sizeof out.text - used, "%" PRId64 "x", view->shape[d]);
  snprintf(out.text + used, sizeof out.text - used, "%s", pc_dtype_name(view->dtype));
  return out;
}
