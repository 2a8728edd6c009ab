#include "check/inputs/fill.h"

#include "check/inputs/fill_edges.h"
#include "interp/base/parallel.h"

#include <math.h>

enum { LARGEST_LISTED_MAGNITUDE = 1024, FEWEST_DRAWN = 1 << 17 };

uint64_t pc_pad_bits(pc_dtype dtype) {
  if (pc_dtype_is_float(dtype) && pc_dtype_size(dtype) == 1)
    return pc_float_encode(dtype, dtype == PC_F8E8M0FNU ? 8 : -7);
  return pc_scalar_from_int(dtype, PC_PAD_NUMBER);
}

// For the styles in which an element depends only on its index, so that threads can share them.
typedef struct fill_job {
  const pc_filler *filler;
  const pc_view *view;
  const uint64_t *small_values; // By small_index(); or null, and each is encoded when it is drawn.
} fill_job;

// The periods are primes, so that no power-of-two slip of an index lands on an equal value.
static int32_t counting_period(pc_dtype dtype) {
  bool is_float = pc_dtype_is_float(dtype);
  size_t size = pc_dtype_size(dtype);
  return size == 1 ? (is_float ? 107 : 163) : size == 2 ? (is_float ? 16381 : 32749) : 16777213;
}

// Narrow floats count in their bits, since they have too few integers.
static void count_up(pc_dtype dtype, void *data, int32_t first, int32_t count) {
#define COUNT_UP(type, start)                                                                      \
  for (int32_t i = 0, from = (start) + first; i < count; i++)                                      \
  ((type *)data)[i] = (type)(from + i)
  size_t size = pc_dtype_size(dtype);
  if (dtype == PC_F32)
    COUNT_UP(float, 1);
  else if (dtype == PC_F64)
    COUNT_UP(double, 1);
  else if (size == 1)
    COUNT_UP(uint8_t, 1);
  else if (size == 2)
    COUNT_UP(uint16_t, (int32_t)pc_scalar_from_int(dtype, 1));
  else if (size == 4)
    COUNT_UP(int32_t, 1);
  else
    COUNT_UP(int64_t, 1);
#undef COUNT_UP
}

static void fill_counting(const void *context, int64_t begin, int64_t end) {
  const fill_job *job = context;
  pc_dtype dtype = job->view->dtype;
  int32_t period = counting_period(dtype);
  for (int64_t first = (job->filler->counted + begin) % period; begin < end; first = 0) {
    int64_t count = pc_min(period - first, end - begin);
    count_up(dtype, (char *)job->view->data + (size_t)begin * pc_dtype_size(dtype), (int32_t)first,
             (int32_t)count);
    begin += count;
  }
}

// The generator's state only counts, so any number of draws can be skipped.
static pc_random after_draws(pc_random random, int64_t draws) {
  pc_random next = random;
  pc_random_bits(&next);
  random.state += (uint64_t)draws * (next.state - random.state);
  return random;
}

// Twice the size less one, and then the sign.
static uint64_t small_index(uint64_t bits, int magnitude) {
  return 2 * ((bits >> 32) * (uint64_t)magnitude >> 32) + (bits & 1);
}

static uint64_t small_value(const pc_filler *filler, pc_dtype dtype, uint64_t index) {
  pc_fill_style style = filler->style;
  int64_t size = 1 + (int64_t)(index / 2);
  if (filler->keeps_to_largest)
    size = filler->magnitude - (size - 1) / 4;
  bool is_negative = style == PC_FILL_SMALL ? index & 1 : style == PC_FILL_NEGATIVE;
  return pc_scalar_from_int(dtype, is_negative && dtype != PC_F8E8M0FNU ? -size : size);
}

static void fill_small(const void *context, int64_t begin, int64_t end) {
  const fill_job *job = context;
  const uint64_t *values = job->small_values;
  void *data = job->view->data;
  pc_dtype dtype = job->view->dtype;
  size_t size = pc_dtype_size(dtype);
  int magnitude = job->filler->magnitude;
  pc_random random = after_draws(job->filler->random, begin);
  for (int64_t i = begin; i < end; i++) {
    uint64_t index = small_index(pc_random_bits(&random), magnitude);
    pc_store_bits(data, size, i, values ? values[index] : small_value(job->filler, dtype, index));
  }
  uint64_t sparsity = (uint64_t)job->filler->sparsity;
  // The first and the last terms of a sum are the ones that get lost, so they stay.
  int64_t row = job->view->rank ? job->view->shape[job->view->rank - 1] : 1;
  for (int64_t i = begin; sparsity > 1 && pc_dtype_is_float(dtype) && i < end; i++)
    if (pc_mix(job->filler->random.state + (uint64_t)i) % sparsity &&
        (row < job->filler->terms || (i + 1) % row > 1))
      pc_store_bits(data, size, i, 0);
}

static void fill_edges(const void *context, int64_t begin, int64_t end) {
  const fill_job *job = context;
  pc_dtype dtype = job->view->dtype;
  pc_random random = after_draws(job->filler->random, begin);
  uint64_t bits = 0;
  for (int64_t i = begin; i < end; i++) {
    if (i == begin || job->filler->style < PC_FILL_LOWEST)
      bits = pc_edge_element(job->filler, dtype, pc_random_bits(&random));
    pc_store_bits(job->view->data, pc_dtype_size(dtype), i, bits);
  }
}

// How many elements of an edge style are worked out. They are enough to hold the rarest values, of
// which a sum has about one.
static int64_t count_drawn(const pc_filler *filler, int64_t count) {
  return filler->style >= PC_FILL_LOWEST
             ? count
             : pc_min(count, pc_max(FEWEST_DRAWN, 1024 * filler->terms));
}

// Each of the others is a random one of those, which is much quicker.
static void fill_from_drawn(const void *context, int64_t begin, int64_t end) {
  const fill_job *job = context;
  void *data = job->view->data;
  size_t size = pc_dtype_size(job->view->dtype);
  int64_t drawn = count_drawn(job->filler, pc_view_count(job->view));
  pc_random random = after_draws(job->filler->random, drawn + begin);
  for (int64_t i = drawn + begin; i < drawn + end; i++) {
    int64_t source = (int64_t)((unsigned __int128)pc_random_bits(&random) * (uint64_t)drawn >> 64);
    pc_store_bits(data, size, i, pc_load_bits(data, size, source));
  }
}

static void fill_ramp(const pc_filler *filler, const pc_view *view) {
  pc_dtype dtype = view->dtype;
  size_t size = pc_dtype_size(dtype);
  int64_t most =
      (int64_t)fmin(pc_dtype_is_float(dtype) ? pc_largest_finite(dtype) : 0x1p62, 0x1p62);
  bool rises = filler->style == PC_FILL_RISING;
  if (pc_view_count(view) == 0)
    return;
  pc_view rows = *view;
  int64_t length = rows.rank > 0 ? rows.shape[--rows.rank] : 1;
  char *row = view->data;
  PC_FOR_EACH_POSITION (position, &rows) {
    int64_t start = 0, known = 0;
    for (int d = 0; d < rows.rank; d++)
      start += rises ? position[d] : rows.shape[d] - 1 - position[d];
    // The row before is this one, moved by a place.
    if (rows.rank > 0 && position[rows.rank - 1] > 0) {
      known = length - 1;
      memcpy(row, row - (size_t)known * size, (size_t)known * size);
    }
    for (int64_t i = known; i < length; i++) {
      int64_t height = start + (rises ? i : length - 1 - i);
      pc_store_bits(row, size, i, pc_scalar_from_int(dtype, pc_min(1 + height / 2, most)));
    }
    row += (size_t)length * size;
  }
}

static void fill_booleans(const void *context, int64_t begin, int64_t end) {
  const fill_job *job = context;
  uint8_t *data = job->view->data;
  pc_random random = after_draws(job->filler->random, begin);
  for (int64_t i = begin; i < end; i++)
    data[i] = pc_random_bits(&random) & 1;
}

// A draw that will not do is dropped, so an element depends on all before it.
static void fill_bits(pc_filler *filler, const pc_view *view) {
  pc_dtype dtype = view->dtype;
  size_t size = pc_dtype_size(dtype);
  uint64_t all = pc_truncate(dtype, UINT64_MAX), padding = pc_pad_bits(dtype),
           poison = all & 0x0101010101010101 * (uint64_t)PC_POISON_BYTE;
  bool must_be_finite = filler->style == PC_FILL_FINITE_BITS && pc_dtype_is_float(dtype);
  // Only bits that have all of these set can fail to be finite.
  uint64_t suspect = size > 1 && must_be_finite ? pc_float_encode(dtype, INFINITY) : 0;
  void *data = view->data;
  pc_random random = filler->random;
  for (int64_t i = 0, count = pc_view_count(view); i < count;) {
    uint64_t bits = pc_random_bits(&random) & all;
    if (bits && bits != padding && bits != poison &&
        (!must_be_finite || (bits & suspect) != suspect || isfinite(pc_float_decode(dtype, bits))))
      pc_store_bits(data, size, i++, bits);
  }
  filler->random = random;
}

void pc_fill(pc_filler *filler, const pc_view *view) {
  int64_t count = pc_view_count(view), cost = count * (int64_t)sizeof(uint64_t);
  fill_job job = {filler, view, NULL};
  if (view->dtype == PC_I1 && filler->style < PC_FILL_LOWEST) {
    pc_parallel_for(count, cost, fill_booleans, &job);
    filler->random = after_draws(filler->random, count);
  } else if (filler->style == PC_FILL_COUNTING) {
    pc_parallel_for(count, count * (int64_t)pc_dtype_size(view->dtype), fill_counting, &job);
  } else if (filler->style == PC_FILL_RISING || filler->style == PC_FILL_FALLING) {
    fill_ramp(filler, view);
  } else if (filler->style >= PC_FILL_PRECISE) {
    int64_t drawn = count_drawn(filler, count);
    pc_parallel_for(drawn, 64 * drawn, fill_edges, &job);
    if (drawn < count)
      pc_parallel_for(count - drawn, cost, fill_from_drawn, &job);
    filler->random = after_draws(filler->random, count);
    pc_scatter_outliers(filler, view);
  } else if (filler->style >= PC_FILL_SMALL) {
    uint64_t values[2 * LARGEST_LISTED_MAGNITUDE];
    int64_t listed = 2 * pc_max(filler->magnitude, 1);
    if (listed <= pc_min(PC_COUNT_OF(values), count)) {
      for (int64_t i = 0; i < listed; i++)
        values[i] = small_value(filler, view->dtype, (uint64_t)i);
      job.small_values = values;
    }
    pc_parallel_for(count, cost, fill_small, &job);
    filler->random = after_draws(filler->random, count);
  } else {
    fill_bits(filler, view);
  }
  filler->counted += count;
  filler->argument++;
}

const char *pc_fill_style_name(pc_fill_style style) {
  static const char *const names[] = {[PC_FILL_COUNTING] = "counting",
                                      [PC_FILL_FINITE_BITS] = "random bits",
                                      [PC_FILL_ANY_BITS] = "random bits",
                                      [PC_FILL_SMALL] = "small integers",
                                      [PC_FILL_NEGATIVE] = "all negative",
                                      [PC_FILL_POSITIVE] = "all positive",
                                      [PC_FILL_PRECISE] = "full mantissas",
                                      [PC_FILL_SUBNORMAL] = "subnormal and huge",
                                      [PC_FILL_SPECIAL] = "special values",
                                      [PC_FILL_EXTREMES] = "extremes",
                                      [PC_FILL_CONSTANTS] = "constants and ties",
                                      [PC_FILL_SPIKES] = "spikes",
                                      [PC_FILL_RISING] = "rising",
                                      [PC_FILL_FALLING] = "falling",
                                      [PC_FILL_LOWEST] = "all lowest",
                                      [PC_FILL_HIGHEST] = "all highest"};
  return names[style];
}

void pc_fit_filler(pc_filler *filler, int64_t terms, int factors, int precision) {
  double room = ldexp(1, precision);
  while (filler->magnitude > 1 &&
         (double)terms * pow(filler->magnitude, factors) + filler->magnitude > room)
    filler->magnitude--;
  // Half of the room is for sums that get more than their share.
  if ((double)terms > room)
    filler->sparsity =
        pc_max(filler->sparsity, (int64_t)ceil(pow(2 * (double)terms / room, 1.0 / factors)));
  filler->terms = pc_max(filler->terms, terms);
  if (!filler->precision || precision < filler->precision)
    filler->precision = precision;
}

void pc_fit_filler_to_i8(pc_filler *filler, int64_t terms, bool starts_from_zero) {
  bool has_room = terms < INT32_MAX / (UINT8_MAX * UINT8_MAX);
  if (filler->style == PC_FILL_PRECISE)
    filler->style = has_room && starts_from_zero ? PC_FILL_EXTREMES : PC_FILL_SMALL;
  else if (filler->style > PC_FILL_PRECISE)
    filler->style = PC_FILL_NEGATIVE;
  filler->keeps_to_largest = has_room && filler->style == PC_FILL_NEGATIVE;
}

bool pc_soften_filler(pc_filler *filler) {
  if (filler->magnitude <= 1 || filler->style < PC_FILL_SMALL || filler->style > PC_FILL_POSITIVE)
    return false;
  filler->magnitude = (filler->magnitude + 3) / 4;
  return true;
}
