// Index arithmetic that says when it overflows.
#ifndef PADCHECK_INTERP_BASE_CHECKED_H
#define PADCHECK_INTERP_BASE_CHECKED_H

#include <stdbool.h>
#include <stdint.h>

#define PC_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// An empty array may be a null pointer, to which even 0 must not be added.
#define PC_FOR_EACH(item, items, count)                                                            \
  for (__typeof__ (&*(items))(item) = (items); (item) && (item) < (items) + (count); (item)++)

// Sizes, offsets and pads stay below this in magnitude, so that a few of them can be added freely.
#define PC_INDEX_LIMIT ((int64_t)1 << 60)

static inline bool pc_within_index_limit(int64_t value) {
  return value > -PC_INDEX_LIMIT && value < PC_INDEX_LIMIT;
}

static inline int64_t pc_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t pc_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t pc_clamp(int64_t value, int64_t low, int64_t high) {
  return pc_max(low, pc_min(value, high));
}

static inline bool pc_list_has(const int *list, int count, int item) {
  for (int i = 0; i < count; i++)
    if (list[i] == item)
      return true;
  return false;
}

// Of numbers that are not negative.
static inline int64_t pc_gcd(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// These three take a positive divisor.
static inline int64_t pc_floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t pc_ceil_div(int64_t a, int64_t b) { return a / b + (a % b > 0); }
static inline int64_t pc_floor_mod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

// The product of non-negative extents. False if the non-zero ones reach PC_INDEX_LIMIT, so that the
// strides of an empty shape fit too.
static inline bool pc_checked_product(const int64_t *extents, int count, int64_t *product) {
  int64_t nonzero = 1;
  bool is_empty = false;
  for (int i = 0; i < count; i++) {
    is_empty |= extents[i] == 0;
    if (__builtin_mul_overflow(nonzero, pc_max(extents[i], 1), &nonzero))
      return false;
  }
  *product = is_empty ? 0 : nonzero;
  return nonzero < PC_INDEX_LIMIT;
}

#endif
