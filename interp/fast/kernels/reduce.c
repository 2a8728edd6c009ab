// Reductions without factors, with a result in each lane. An element lies in the top of its lane.
#include "interp/base/checked.h"
#include "interp/fast/kernels/vector.h"
#include "interp/tensor/scalar.h"

// ---- Moving lanes. `step` is 1 or 2 if it is a constant.

SPECIALIZED vector load_lanes(const char *at, int64_t step, int64_t count, int64_t size) {
  const int shift = 32 - 8 * (int)size;
  if (step == 1) {
    vector packed = load_part(at, count * size);
    return size == 4 ? packed : (vector)widen(packed, size) << shift;
  }
  if (step == 2) {
    int64_t bytes = (2 * count - 1) * size, first = pc_min(bytes, VECTOR_BYTES);
    vector packed = load_part(at, first);
    return size == 4   ? even_lanes(packed, load_part(at + first, bytes - first), size)
           : size == 2 ? packed << shift
                       : (vector)widen(packed, 2) << shift;
  }
  uint32_t lanes[LANES] = {0};
  for (int64_t i = 0; i < count; i++)
    lanes[i] = (uint32_t)pc_load_bits(at, (size_t)size, i * step);
  return load(lanes) << shift;
}

SPECIALIZED void store_lanes(char *at, int64_t step, int64_t count, int64_t size, vector value) {
  value >>= 32 - 8 * (int)size;
  if (step == 1) {
    store_part(at, size == 4 ? value : narrow((ints)value, size), count * size);
    return;
  }
  uint32_t lanes[LANES];
  store(lanes, value);
  for (int64_t i = 0; i < count; i++)
    pc_store_bits(at, (size_t)size, i * step, lanes[i]);
}

// ---- Sums

SPECIALIZED floats as_floats(vector lanes, pc_dtype dtype) {
  return dtype == PC_F16 ? widen_f16(narrow((ints)(lanes >> 16), 2)) : (floats)lanes;
}

// A NaN that comes of two bf16 has no low bits, so it stays one.
SPECIALIZED vector add(vector sums, pc_dtype dtype, vector terms, pc_dtype term_dtype) {
  floats exact = as_floats(sums, dtype) + as_floats(terms, term_dtype);
  vector bits = (vector)exact;
  return dtype == PC_F16    ? (vector)widen(narrow_f16(exact), 2) << 16
         : dtype == PC_BF16 ? (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
                            : bits;
}

// ---- Extremes. An element's key is a signed integer that is larger the more the element is
// wanted.

typedef struct ranking {
  uint64_t magnitude;      // The bits that are inverted in a negative float.
  uint64_t flip, rotation; // The second brings the NaNs of one sign round to those of the other.
  int64_t best_number;     // Only NaNs have larger keys.
} ranking;

#define TOP(bits) ((uint32_t)((uint64_t)(bits) >> 32))

SPECIALIZED int64_t key_of(const ranking *order, uint64_t bits) {
  uint64_t inverted = (uint64_t)((int64_t)bits >> 63) & order->magnitude;
  return (int64_t)((bits ^ inverted ^ order->flip) - order->rotation);
}

SPECIALIZED ints keys_of(const ranking *order, vector bits) {
  vector inverted = (vector)((ints)bits >> 31) & TOP(order->magnitude);
  return (ints)((bits ^ inverted ^ TOP(order->flip)) - TOP(order->rotation));
}

SPECIALIZED vector elements_of(const ranking *order, ints keys) {
  vector bits = ((vector)keys + TOP(order->rotation)) ^ TOP(order->flip);
  return bits ^ ((vector)((ints)bits >> 31) & TOP(order->magnitude));
}

static ranking ranking_of(const pc_combiner *combiner) {
  const uint64_t sign = (uint64_t)1 << 63, used = pc_dtype_size(combiner->dtype) == 8
                                                      ? UINT64_MAX
                                                      : (uint64_t)UINT32_MAX << 32;
  ranking order = {0, (combiner->is_unsigned ? sign : 0) ^ (combiner->keeps_smaller ? used : 0), 0,
                   INT64_MAX};
  if (!pc_dtype_is_float(combiner->dtype))
    return order;
  uint64_t best = combiner->dtype == PC_F64   ? (uint64_t)0x7FF << 52
                  : combiner->dtype == PC_F16 ? (uint64_t)0x7C << 56
                                              : (uint64_t)0x7F8 << 52;
  best |= combiner->keeps_smaller ? sign : 0;
  order.magnitude = used & ~sign;
  order.rotation = (uint64_t)key_of(&order, best ^ sign) - sign;
  order.best_number = key_of(&order, best);
  return order;
}

// ---- Blocks

// Constants. For an extreme only the types' size matters.
typedef struct form {
  bool adds;
  pc_dtype dtype, term_dtype;
} form;

// Each sum waits for its last term, so several vectors of them go side by side.
enum { MOST_VECTORS = 4, ROWS_AT_ONCE = 16 };

// How many vectors, which is a constant, how many lanes each has, and their steps.
typedef struct stretch {
  int vectors;
  int64_t count, term_step, result_step;
} stretch;

// Gives the lanes that hold a NaN.
SPECIALIZED ints reduce_lanes(const pc_reduce_block *block, const ranking *order, form kind,
                              const char *terms, char *results, stretch lanes) {
  const int64_t size = (int64_t)pc_dtype_size(kind.dtype),
                term_size = (int64_t)pc_dtype_size(kind.term_dtype);
  const int64_t result_pitch = LANES * lanes.result_step * size,
                term_pitch = LANES * lanes.term_step * term_size;
  const int32_t best_number = (int32_t)TOP(order->best_number);
  const pc_reduce_loop *taps = block->taps;
  vector sums[MOST_VECTORS];
  ints best[MOST_VECTORS], nans = {0};
  UNROLLED (v, lanes.vectors) {
    sums[v] = load_lanes(results + v * result_pitch, lanes.result_step, lanes.count, size);
    best[v] = keys_of(order, sums[v]);
  }
  for (int64_t i = 0; i < taps[0].count; i++, terms += taps[0].term_step * term_size) {
    for (int64_t k = 0; k < taps[1].count; k++) {
      const char *tap = terms + k * taps[1].term_step * term_size;
      UNROLLED (v, lanes.vectors) {
        vector term = load_lanes(tap + v * term_pitch, lanes.term_step, lanes.count, term_size);
        if (kind.adds)
          sums[v] = add(sums[v], kind.dtype, term, kind.term_dtype);
        else
          best[v] = (ints)choose(best[v] > best_number, (vector)best[v],
                                 (vector)larger(best[v], keys_of(order, term)));
      }
    }
  }
  UNROLLED (v, lanes.vectors) {
    store_lanes(results + v * result_pitch, lanes.result_step, lanes.count, size,
                kind.adds ? sums[v] : elements_of(order, best[v]));
    nans |= (kind.adds ? keys_of(order, sums[v]) : best[v]) > best_number;
  }
  return nans;
}

// `is_dense` says that the lanes' results and terms are both adjacent.
SPECIALIZED bool reduce_rows(pc_reduce_block block, ranking order, form kind, int64_t step,
                             bool is_dense) {
  const int64_t size = (int64_t)pc_dtype_size(kind.dtype),
                term_size = (int64_t)pc_dtype_size(kind.term_dtype);
  const int64_t result_step = is_dense ? 1 : block.lanes.result_step;
  const int64_t whole = block.lanes.count - block.lanes.count % LANES,
                most = (int64_t)MOST_VECTORS * LANES;
  ints nans = {0};
#define REDUCE(row, first, vectors, count)                                                         \
  reduce_lanes(&block, &order, kind,                                                               \
               block.terms + ((row)*block.rows.term_step + (first)*step) * term_size,              \
               block.results + ((row)*block.rows.result_step + (first)*result_step) * size,        \
               (stretch){vectors, count, step, result_step})
  // A load waits long for a partial store that reaches into it, so the rows' ends come afterwards.
  for (int64_t begin = 0; begin < block.rows.count; begin += ROWS_AT_ONCE) {
    int64_t end = pc_min(begin + ROWS_AT_ONCE, block.rows.count);
    for (int64_t row = begin; row < end; row++) {
      int64_t first = 0;
      for (; is_dense && first + most <= whole; first += most)
        nans |= REDUCE(row, first, MOST_VECTORS, LANES);
      for (; first < whole; first += LANES)
        nans |= REDUCE(row, first, 1, LANES);
    }
    for (int64_t row = begin; row < end && whole < block.lanes.count; row++)
      nans |= REDUCE(row, whole, 1, block.lanes.count - whole);
  }
#undef REDUCE
  return has_bits((vector)nans);
}

SPECIALIZED bool reduce_as(const pc_reduce_block *block, ranking order, form kind) {
  int64_t step = block->lanes.term_step;
  return step == 1 && block->lanes.result_step == 1 ? reduce_rows(*block, order, kind, 1, true)
         : step == 1                                ? reduce_rows(*block, order, kind, 1, false)
         : step == 2                                ? reduce_rows(*block, order, kind, 2, false)
                                                    : reduce_rows(*block, order, kind, step, false);
}

// One f32 term for each result, where those lie apart: gathering them would cost more than it
// saves.
static bool add_scattered(pc_reduce_block block) {
  bool has_nan = false;
  for (int64_t row = 0; row < block.rows.count; row++) {
    const pc_float_bits *terms = (const pc_float_bits *)block.terms + row * block.rows.term_step;
    pc_float_bits *sums = (pc_float_bits *)block.results + row * block.rows.result_step;
#pragma GCC unroll 4
    for (int64_t lane = 0; lane < block.lanes.count; lane++) {
      pc_float_bits *sum = &sums[lane * block.lanes.result_step];
      sum->value += terms[lane * block.lanes.term_step].value;
      has_nan |= sum->value != sum->value;
    }
  }
  return has_nan;
}

// Elements of 64 bits go one at a time.
static bool reduce_wide(pc_reduce_block block, ranking order) {
  bool has_nan = false;
  for (int64_t row = 0; row < block.rows.count; row++) {
    for (int64_t lane = 0; lane < block.lanes.count; lane++) {
      const pc_double_bits *terms = (const pc_double_bits *)block.terms +
                                    row * block.rows.term_step + lane * block.lanes.term_step;
      pc_double_bits *place = (pc_double_bits *)block.results + row * block.rows.result_step +
                              lane * block.lanes.result_step;
      pc_double_bits result = *place;
      for (int64_t i = 0; i < block.taps[0].count; i++, terms += block.taps[0].term_step) {
        for (int64_t k = 0; k < block.taps[1].count; k++) {
          pc_double_bits term = terms[k * block.taps[1].term_step];
          int64_t best = key_of(&order, result.bits);
          if (block.combiner.adds)
            result.value += term.value;
          else
            result = best <= order.best_number && key_of(&order, term.bits) > best ? term : result;
        }
      }
      *place = result;
      has_nan |= key_of(&order, result.bits) > order.best_number;
    }
  }
  return has_nan;
}

bool OWN(reduce)(const pc_reduce_block *block) {
  pc_combiner combiner = block->combiner;
  ranking order = ranking_of(&combiner);
  size_t size = pc_dtype_size(combiner.dtype);
  if (size == 8)
    return reduce_wide(*block, order);
  if (!combiner.adds)
    return size == 1   ? reduce_as(block, order, (form){false, PC_I8, PC_I8})
           : size == 2 ? reduce_as(block, order, (form){false, PC_I16, PC_I16})
                       : reduce_as(block, order, (form){false, PC_I32, PC_I32});
  if (combiner.term_dtype == PC_F32 && block->lanes.result_step != 1 &&
      block->taps[0].count * block->taps[1].count == 1)
    return add_scattered(*block);
  if (size == 2)
    return combiner.dtype == PC_F16 ? reduce_as(block, order, (form){true, PC_F16, PC_F16})
                                    : reduce_as(block, order, (form){true, PC_BF16, PC_BF16});
  return combiner.term_dtype == PC_F16    ? reduce_as(block, order, (form){true, PC_F32, PC_F16})
         : combiner.term_dtype == PC_BF16 ? reduce_as(block, order, (form){true, PC_F32, PC_BF16})
                                          : reduce_as(block, order, (form){true, PC_F32, PC_F32});
}
