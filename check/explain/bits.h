// Sets of indices, as a bit for each.
#ifndef PADCHECK_CHECK_EXPLAIN_BITS_H
#define PADCHECK_CHECK_EXPLAIN_BITS_H

#include "interp/base/arena.h"
#include "interp/base/checked.h"

// It has a word to spare, so that 64 bits can be read or set from any index.
static inline uint64_t *pc_new_bits(pc_arena *arena, int64_t count) {
  return PC_NEW(arena, uint64_t, count / 64 + 2);
}

static inline bool pc_has_bit(const uint64_t *bits, int64_t index) {
  return bits[index >> 6] >> (index & 63) & 1;
}

static inline void pc_set_bit(uint64_t *bits, int64_t index) {
  bits[index >> 6] |= (uint64_t)1 << (index & 63);
}

// The bits from `index`: 64, or as many as lie before `end`, which is past it.
static inline uint64_t pc_word_at(const uint64_t *bits, int64_t index, int64_t end) {
  int64_t shift = index & 63;
  uint64_t word = bits[index >> 6] >> shift | bits[(index >> 6) + 1] << 1 << (63 - shift);
  return end - index < 64 ? word & (((uint64_t)1 << (end - index)) - 1) : word;
}

static inline void pc_set_word_at(uint64_t *bits, int64_t index, uint64_t word) {
  int64_t shift = index & 63;
  bits[index >> 6] |= word << shift;
  bits[(index >> 6) + 1] |= word >> 1 >> (63 - shift);
}

// The first index of the set from `begin`; or `end`, if none lies before that.
static inline int64_t pc_next_bit(const uint64_t *bits, int64_t begin, int64_t end) {
  for (; begin < end; begin += 64) {
    uint64_t word = pc_word_at(bits, begin, end);
    if (word)
      return begin + __builtin_ctzll(word);
  }
  return end;
}

typedef struct pc_index_set {
  int64_t extent, count, first, last;
  const uint64_t *bits;
} pc_index_set;

static inline pc_index_set pc_measure_bits(const uint64_t *bits, int64_t extent) {
  pc_index_set set = {extent, .bits = bits};
  for (int64_t word = 0; 64 * word < extent; word++) {
    if (!bits[word])
      continue;
    set.first = set.count ? set.first : 64 * word + __builtin_ctzll(bits[word]);
    set.last = 64 * word + 63 - __builtin_clzll(bits[word]);
    set.count += __builtin_popcountll(bits[word]);
  }
  return set;
}

#endif
