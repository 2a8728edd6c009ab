// The vectors of the instruction set that this file is being compiled for. CMake sets
// PC_INSTRUCTION_SET and VECTOR_BYTES.
#ifndef PADCHECK_INTERP_FAST_KERNELS_VECTOR_H
#define PADCHECK_INTERP_FAST_KERNELS_VECTOR_H

#include "interp/fast/kernels/kernels.h"

#define JOINED(name, set) pc_##name##_##set
#define EXPANDED(name, set) JOINED(name, set)
// The name of this instruction set's copy of a kernel.
#define OWN(name) EXPANDED(name, PC_INSTRUCTION_SET)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration.
#define KERNEL(result, name, parameters) result OWN(name) parameters;
#include "interp/fast/kernels/kernels.def"
#undef KERNEL

typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES))); // Any bits.
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = VECTOR_BYTES / 4 };

#ifdef PC_UNSPECIALIZED
#define UNROLL
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared.
#define UNROLLED(i, count) UNROLL for (int i = 0, i##_end = (int)(count); (i) < i##_end; (i)++)
// NOLINTEND(bugprone-macro-parentheses)

SPECIALIZED vector load(const void *source) {
  vector value;
  memcpy(&value, source, sizeof value);
  return value;
}
SPECIALIZED void store(void *target, vector value) { memcpy(target, &value, sizeof value); }

SPECIALIZED bool has_bits(vector value) {
  uint32_t any = 0;
  UNROLLED (lane, LANES)
    any |= value[lane];
  return any;
}

// `mask` is the result of a comparison.
SPECIALIZED vector choose(ints mask, vector a, vector b) {
  return (a & (vector)mask) | (b & ~(vector)mask);
}

// Each of these defines:
//   STRIP_VECTORS, NARROWEST_FACTOR, HAS_MASKS, WINDOW_BYTES, SHUFFLE_COST   as in pc_kernels
//   EACH_FLOAT, EACH_DOUBLE          a list with a macro's value for each lane
//   load_part, store_part            the first bytes of a vector; a load's others are 0
//   widen, narrow                    between i32 lanes and i8 or i16 at the start of a vector
//   widen_f16, narrow_f16            the same for f32 and f16
//   larger, smaller, smaller_unsigned
//   add_floats, add_doubles          sum + a * b, fused where that can be done
//   add_pairs, add_quads             the same for words, as far as NARROWEST_FACTOR goes; the
//                                    bytes of `a` are unsigned
//   pick_bytes                       `kept`, with each byte whose pick is not PC_KEEP taken from
//   that
//                                    place in `window`. Unless `moves_bytes`, they go in pairs
#if VECTOR_BYTES == 64
#include "interp/fast/kernels/avx512.h"
#elif VECTOR_BYTES == 32
#include "interp/fast/kernels/avx2.h"
#else
#include "interp/fast/kernels/portable.h"
#endif

// The rest take the size of a lane, which is 4 or 8. EACH_* calls its macro with a lane's index
// and the number of lanes.
#define SHUFFLED(a, b, size, INDEX)                                                                \
  ((size) == 8 ? (vector)__builtin_shufflevector((doubles)(a), (doubles)(b), EACH_DOUBLE(INDEX))   \
               : (vector)__builtin_shufflevector((floats)(a), (floats)(b), EACH_FLOAT(INDEX)))
#define EVEN(i, count) (2 * (i))
#define ODD(i, count) (2 * (i) + 1)
#define LOW(i, count) ((i) / 2 + (i) % 2 * (count))
#define HIGH(i, count) (LOW(i, count) + (count) / 2)
#define ONE(i, count) one

SPECIALIZED vector even_lanes(vector a, vector b, int64_t size) {
  return SHUFFLED(a, b, size, EVEN);
}
SPECIALIZED vector odd_lanes(vector a, vector b, int64_t size) { return SHUFFLED(a, b, size, ODD); }
SPECIALIZED vector zip_low(vector a, vector b, int64_t size) { return SHUFFLED(a, b, size, LOW); }
SPECIALIZED vector zip_high(vector a, vector b, int64_t size) { return SHUFFLED(a, b, size, HIGH); }

SPECIALIZED vector broadcast(const void *source, int64_t size) {
  if (size == 8) {
    double one;
    memcpy(&one, source, sizeof one);
    return (vector)(doubles){EACH_DOUBLE(ONE)};
  }
  uint32_t one;
  memcpy(&one, source, sizeof one);
  return (vector){EACH_FLOAT(ONE)};
}

#endif
