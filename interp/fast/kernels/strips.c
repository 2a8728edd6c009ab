// Packing a factor into strips. Lanes past its last take whatever follows in the source, since
// their sums are never stored.
#include "interp/fast/kernels/vector.h"

// The first word of the vector that starts at `lane`.
SPECIALIZED char *start_of(const pc_strips *strips, int lane, int64_t size) {
  int64_t words = pc_count_words(strips->dtype, strips->terms), place = lane % strips->width;
  return strips->data + ((lane - place) * words + place) * size;
}

// A word from each of the lines that start at `source`.
SPECIALIZED vector join_terms(const char *source, int64_t pitch, int64_t term_size) {
  if (term_size >= 4)
    return load(source);
  vector word = {0};
  UNROLLED (i, 4 / term_size) {
    vector term = (vector)widen(load_part(source + i * pitch, LANES * term_size), term_size);
    word |= (term & (term_size == 1 ? 0xFFU : 0xFFFFU)) << (8 * i * (int)term_size);
  }
  return word;
}

SPECIALIZED void pack_terms_of(pc_strips strips, const char *source, int first, int count,
                               int64_t term_size) {
  const int64_t size = term_size == 8 ? 8 : 4, joined = size / term_size;
  int64_t pitch = strips.lanes * term_size, word_step = strips.width * size;
  for (int lane = 0; lane < strips.lanes; lane += VECTOR_BYTES / (int)size) {
    char *target = start_of(&strips, lane, size) + first / joined * word_step;
    for (int64_t term = 0; term < count; term += joined, target += word_step)
      store(target, join_terms(source + term * pitch + lane * term_size, pitch, term_size));
  }
}

void OWN(pack_terms)(const pc_strips *strips, const void *source, int first, int count) {
  if (strips->dtype == PC_I8)
    pack_terms_of(*strips, source, first, count, 1);
  else if (strips->dtype == PC_I16)
    pack_terms_of(*strips, source, first, count, 2);
  else if (strips->dtype == PC_F32)
    pack_terms_of(*strips, source, first, count, 4);
  else
    pack_terms_of(*strips, source, first, count, 8);
}

SPECIALIZED void transpose(vector *square, int64_t size) {
  const int side = VECTOR_BYTES / (int)size;
  UNROLLED (round, __builtin_ctz((unsigned)side)) {
    vector zipped[LANES];
    UNROLLED (i, side)
      zipped[i] = i % 2 ? zip_high(square[i / 2], square[i / 2 + side / 2], size)
                        : zip_low(square[i / 2], square[i / 2 + side / 2], size);
    UNROLLED (i, side)
      square[i] = zipped[i];
  }
}

SPECIALIZED void pack_lanes_of(pc_strips strips, const char *source, int first, int count,
                               int64_t size) {
  const int side = VECTOR_BYTES / (int)size, words = pc_count_words(strips.dtype, strips.terms);
  int64_t pitch = strips.terms * (int64_t)pc_dtype_size(strips.dtype);
  int64_t word_step = strips.width * size;
  for (int lane = 0; lane < count; lane += side) {
    char *target = start_of(&strips, first + lane, size);
    for (int word = 0; word < words; word += side) {
      vector square[LANES];
      const char *line = source + lane * pitch + word * size;
      UNROLLED (i, side) {
        square[i] = load(line);
        line += lane + i + 1 < count ? pitch : 0;
      }
      transpose(square, size);
      UNROLLED (i, side)
        if (word + i < words)
          store(target + (word + i) * word_step, square[i]);
    }
    char *last = target + (words - 1) * word_step;
    if (pitch % 4)
      store(last, load(last) & ((1U << pitch % 4 * 8) - 1));
  }
}

void OWN(pack_lanes)(const pc_strips *strips, const void *source, int first, int count) {
  if (strips->dtype == PC_F64)
    pack_lanes_of(*strips, source, first, count, 8);
  else
    pack_lanes_of(*strips, source, first, count, 4);
}
