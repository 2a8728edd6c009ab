// The matrix product. A few lines stay in the nearest cache while the strips stream past them.
#include "interp/base/checked.h"
#include "interp/fast/kernels/vector.h"

// The processor takes one factor of i8 as unsigned, so the lines' terms get 128 more.
#define UNSIGNED_ZEROS 0x80808080

// The sums of up to PC_LINES_AT_ONCE lines with one strip.
typedef struct block {
  const char *lines[PC_LINES_AT_ONCE]; // The last is repeated to fill them up.
  const char *strip;
  const vector *excess; // For i8: what those 128 add to each lane's sum.
  char *tile;
  int line_count;
  int64_t words, word_step, strip_step, tile_step, last_bytes;
  bool adds;
} block;

SPECIALIZED vector start_of(const block *at, int line, int i, int vectors, pc_dtype dtype) {
  const char *sums = at->tile + line * at->tile_step + (int64_t)i * VECTOR_BYTES;
  vector start = {0};
  if (at->adds && line < at->line_count)
    start = i < vectors - 1 || at->last_bytes == VECTOR_BYTES ? load(sums)
                                                              : load_part(sums, at->last_bytes);
  return dtype == PC_I8 ? start - at->excess[i] : start;
}

SPECIALIZED void finish(const block *at, int line, int i, int vectors, vector value) {
  char *sums = at->tile + line * at->tile_step + (int64_t)i * VECTOR_BYTES;
  if (line >= at->line_count)
    return;
  if (i < vectors - 1 || at->last_bytes == VECTOR_BYTES)
    store(sums, value);
  else
    store_part(sums, value, at->last_bytes);
}

// The running sums have their own type; as `vector`s, gcc 12 spills them.
#define DEFINE_MULTIPLY(name, type, dtype)                                                         \
  SPECIALIZED void multiply_##name##_by(const block *at, int vectors) {                            \
    type sums[PC_LINES_AT_ONCE][STRIP_VECTORS], lanes[STRIP_VECTORS];                              \
    UNROLLED (line, PC_LINES_AT_ONCE)                                                              \
      UNROLLED (i, vectors)                                                                        \
        sums[line][i] = (type)start_of(at, line, i, vectors, dtype);                               \
    const char *strip = at->strip;                                                                 \
    int64_t offset = 0, words = at->words;                                                         \
    do {                                                                                           \
      UNROLLED (i, vectors)                                                                        \
        lanes[i] = (type)load(strip + (int64_t)i * VECTOR_BYTES);                                  \
      UNROLLED (line, PC_LINES_AT_ONCE) {                                                          \
        vector word = broadcast(at->lines[line] + offset, (int64_t)pc_word_size(dtype));           \
        word ^= (dtype) == PC_I8 ? UNSIGNED_ZEROS : 0;                                             \
        UNROLLED (i, vectors)                                                                      \
          sums[line][i] = add_##name(sums[line][i], (type)word, lanes[i]);                         \
      }                                                                                            \
      offset += at->word_step;                                                                     \
      strip += at->strip_step;                                                                     \
    } while (--words);                                                                             \
    const block kept = *at;                                                                        \
    UNROLLED (line, PC_LINES_AT_ONCE)                                                              \
      UNROLLED (i, vectors)                                                                        \
        finish(&kept, line, i, vectors, (vector)sums[line][i]);                                    \
  }                                                                                                \
  static void multiply_##name(const block *at, int vectors) {                                      \
    if (STRIP_VECTORS >= 4 && vectors == 4)                                                        \
      multiply_##name##_by(at, 4);                                                                 \
    else if (STRIP_VECTORS >= 3 && vectors == 3)                                                   \
      multiply_##name##_by(at, 3);                                                                 \
    else if (vectors == 2)                                                                         \
      multiply_##name##_by(at, 2);                                                                 \
    else                                                                                           \
      multiply_##name##_by(at, 1);                                                                 \
  }
DEFINE_MULTIPLY(doubles, doubles, PC_F64)
DEFINE_MULTIPLY(floats, floats, PC_F32)
#if NARROWEST_FACTOR <= 2
DEFINE_MULTIPLY(pairs, vector, PC_I16)
#endif
#if NARROWEST_FACTOR == 1
DEFINE_MULTIPLY(quads, vector, PC_I8)

static void find_excess(const pc_strips *strips, int64_t words, vector *excess) {
  const vector zeros = (vector){0} + UNSIGNED_ZEROS;
  for (int64_t lane = 0; lane < strips->lanes; lane += LANES) {
    int64_t place = lane % strips->width;
    const char *word = strips->data + ((lane - place) * words + place) * 4;
    vector sum = {0};
    for (int64_t i = 0; i < words; i++, word += (int64_t)strips->width * 4)
      sum += add_quads((vector){0}, zeros, load(word));
    excess[lane / LANES] = sum;
  }
}
#endif

void OWN(multiply)(const pc_product *product) {
  const pc_strips *strips = &product->strips;
  int64_t size = (int64_t)pc_word_size(strips->dtype);
  block at = {.words = pc_count_words(strips->dtype, strips->terms),
              .word_step = product->word_step,
              .strip_step = strips->width * size,
              .tile_step = strips->lanes * size,
              .adds = product->adds};
  vector excess[PC_LONGEST_SIDE / LANES];
  void (*multiply)(const block *, int) =
      strips->dtype == PC_F64 ? multiply_doubles : multiply_floats;
#if NARROWEST_FACTOR <= 2
  multiply = strips->dtype == PC_I16 ? multiply_pairs : multiply;
#endif
#if NARROWEST_FACTOR == 1
  if (strips->dtype == PC_I8) {
    multiply = multiply_quads;
    find_excess(strips, at.words, excess);
  }
#endif
  for (int first = 0; first < product->line_count; first += PC_LINES_AT_ONCE) {
    at.line_count = product->line_count - first;
    UNROLLED (i, PC_LINES_AT_ONCE)
      at.lines[i] = product->lines + (first + pc_min(i, at.line_count - 1)) * product->line_step;
    for (int64_t done = 0; done < at.tile_step; done += at.strip_step) {
      int64_t bytes = pc_min(at.tile_step - done, at.strip_step);
      at.strip = strips->data + done * at.words;
      at.tile = (char *)product->tile + first * at.tile_step + done;
      at.excess = excess + (strips->dtype == PC_I8 ? done / VECTOR_BYTES : 0);
      at.last_bytes = (bytes - 1) % VECTOR_BYTES + 1;
      multiply(&at, (int)((bytes - 1) / VECTOR_BYTES) + 1);
    }
  }
}

void OWN(add_term)(const pc_tile_term *term) {
  void *restrict sums = term->tile;
  const void *restrict left = term->left, *restrict right = term->right;
  int64_t lines = term->lines, length = term->length;
#define ADD_AT(type, add, combine, column)                                                         \
  for (int64_t line = 0; line < lines; line++)                                                     \
    for (int64_t i = 0; i < length; i++)                                                           \
  ((type *)sums)[line * length + i] add((const type *)left)[line * length + i] combine(            \
      (const type *)right)[column]
#define ADD(...)                                                                                   \
  do {                                                                                             \
    if (term->is_right_by_line)                                                                    \
      ADD_AT(__VA_ARGS__, line);                                                                   \
    else                                                                                           \
      ADD_AT(__VA_ARGS__, i);                                                                      \
  } while (0)
  if (term->algebra == PC_FLOATS)
    ADD(float, +=, *);
  else if (term->algebra == PC_DOUBLES)
    ADD(double, +=, *);
  else if (term->algebra == PC_WRAPPING)
    ADD(uint64_t, +=, *);
  else
    ADD(uint64_t, |=, |);
}
