// Seeded random numbers (SplitMix64), the same on every machine. Draw one value a statement: C does
// not fix the order of a call's arguments, and a case must not depend on the compiler.
#ifndef PADCHECK_CHECK_SUPPORT_RANDOM_H
#define PADCHECK_CHECK_SUPPORT_RANDOM_H

#include "interp/base/checked.h"

#include <stddef.h>

typedef struct pc_random {
  uint64_t state;
  // While bytes remain, each choice takes its value from them, so libFuzzer can steer it.
  const uint8_t *script;
  size_t script_length;
  uint64_t case_number; // From 1, for edges that cases take in turn; 0 if there is none.
} pc_random;

static inline uint64_t pc_mix(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

static inline pc_random pc_random_for(uint64_t seed, uint64_t index) {
  return (pc_random){.state = pc_mix(pc_mix(seed + 1) + index), .case_number = index + 1};
}

static inline uint64_t pc_random_bits(pc_random *random) {
  return pc_mix(random->state += 0x9E3779B97F4A7C15);
}

// From `low` to `high`, both included.
static inline int64_t pc_between(pc_random *random, int64_t low, int64_t high) {
  uint64_t choices = (uint64_t)(high - low) + 1, bits = pc_random_bits(random);
  if (random->script_length > 0) {
    bits = choices <= 256 ? *random->script : pc_mix(*random->script);
    random->script++;
    random->script_length--;
  }
  return low + (int64_t)(bits % choices);
}

static inline int pc_below(pc_random *random, int count) {
  return (int)pc_between(random, 0, count - 1);
}

static inline bool pc_chance(pc_random *random, int percent) {
  return pc_below(random, 100) >= 100 - percent;
}

#define PC_PICK(random, array) ((array)[pc_below(random, PC_COUNT_OF(array))])

// The number of one of the bits that are set.
static inline int pc_pick_bit(pc_random *random, uint64_t bits) {
  for (int skipped = pc_below(random, __builtin_popcountll(bits)); skipped > 0; skipped--)
    bits &= bits - 1;
  return __builtin_ctzll(bits);
}

// A permutation of 0 to count - 1.
static inline void pc_shuffled(pc_random *random, int *items, int count) {
  for (int i = 0; i < count; i++) {
    int other = i - pc_below(random, i + 1);
    items[i] = i;
    if (other >= 0 && other < i) {
      items[i] = items[other];
      items[other] = i;
    }
  }
}

#endif
