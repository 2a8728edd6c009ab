// The two consumers of runs. Both take a run as a few moves of a fixed width, the last of which may
// overlap the one before; a move either stores its bytes or compares them. None reaches outside the
// run, in the result or in the source.
#include "interp/fast/kernels/vector.h"

// Moves of a whole cache line are no quicker, since the first and last of a run straddle two.
enum {
  NARROW = 16,
  WIDE = VECTOR_BYTES > NARROW ? 2 * NARROW : NARROW,
  TWO_WIDE = 2 * WIDE,
  BYTES_WORTH_A_CALL = 2048,
  BYTES_WORTH_STREAMING = 16 << 10,
};

typedef uint64_t wide __attribute__((vector_size(WIDE)));
typedef uint32_t wide_32 __attribute__((vector_size(WIDE)));
typedef uint64_t narrow_64 __attribute__((vector_size(NARROW)));
typedef uint32_t narrow_32 __attribute__((vector_size(NARROW)));
typedef uint16_t narrow_16 __attribute__((vector_size(NARROW)));
typedef uint8_t narrow_8 __attribute__((vector_size(NARROW)));

// When comparing, the bits that have differed so far.
typedef struct mover {
  bool compares, streams;
  uint64_t word;
  narrow_64 narrow;
  wide wide;
} mover;

#define MOVE_AS(type, differences)                                                                 \
  do {                                                                                             \
    type wanted, found;                                                                            \
    memcpy(&wanted, source, sizeof wanted);                                                        \
    if (state->compares) {                                                                         \
      memcpy(&found, target, sizeof found);                                                        \
      state->differences |= (type)(wanted ^ found);                                                \
    } else {                                                                                       \
      memcpy(target, &wanted, sizeof wanted);                                                      \
    }                                                                                              \
  } while (0)

SPECIALIZED void move(mover *state, char *target, const void *source, int64_t width) {
  if (width == WIDE)
    MOVE_AS(wide, wide);
  else if (width == NARROW)
    MOVE_AS(narrow_64, narrow);
  else if (width == 8)
    MOVE_AS(uint64_t, word);
  else if (width == 4)
    MOVE_AS(uint32_t, word);
  else if (width == 2)
    MOVE_AS(uint16_t, word);
  else
    MOVE_AS(uint8_t, word);
}

// The second load starts one element early, so that it ends with the last element that is wanted.
SPECIALIZED void move_alternate(mover *state, char *target, const char *source, int64_t size) {
  narrow_64 low, high, picked;
  memcpy(&low, source, NARROW);
  memcpy(&high, source + NARROW - size, NARROW);
  if (size == 1)
    picked = (narrow_64)__builtin_shufflevector((narrow_8)low, (narrow_8)high, 0, 2, 4, 6, 8, 10,
                                                12, 14, 17, 19, 21, 23, 25, 27, 29, 31);
  else if (size == 2)
    picked = (narrow_64)__builtin_shufflevector((narrow_16)low, (narrow_16)high, 0, 2, 4, 6, 9, 11,
                                                13, 15);
  else if (size == 4)
    picked = (narrow_64)__builtin_shufflevector((narrow_32)low, (narrow_32)high, 0, 2, 5, 7);
  else
    picked = __builtin_shufflevector(low, high, 0, 3);
  move(state, target, &picked, NARROW);
}

// The same for WIDE bytes, which only 4-byte elements can do in few instructions.
SPECIALIZED void move_alternate_words(mover *state, char *target, const char *source) {
  wide_32 low, high;
  memcpy(&low, source, WIDE);
  memcpy(&high, source + WIDE - 4, WIDE);
#if VECTOR_BYTES >= 32
  wide_32 picked = __builtin_shufflevector(low, high, 0, 2, 4, 6, 9, 11, 13, 15);
#else
  wide_32 picked = __builtin_shufflevector(low, high, 0, 2, 5, 7);
#endif
  move(state, target, &picked, WIDE);
}

typedef enum method {
  ONE_MOVE,  // Of `width` bytes.
  TWO_MOVES, // Likewise.
  LONG_COPY,
  LONG_FILL,
  LIBRARY_CALL,
  SHORT_ALTERNATE, // Every other element of `width` bytes.
  LONG_ALTERNATE,  // Likewise.
} method;

SPECIALIZED void move_long(mover *state, char *target, const char *source, int64_t bytes,
                           int64_t step) {
  // After the first move, none straddles two of the result's cache lines.
  move(state, target, source, WIDE);
  int64_t at = WIDE - (int64_t)((uintptr_t)target % WIDE);
  for (; at + TWO_WIDE < bytes; at += TWO_WIDE) {
    move(state, target + at, source + at * step, WIDE);
    move(state, target + at + WIDE, source + (at + WIDE) * step, WIDE);
  }
  if (at + WIDE < bytes)
    move(state, target + at, source + at * step, WIDE);
  move(state, target + bytes - WIDE, source + (bytes - WIDE) * step, WIDE);
}

SPECIALIZED void move_run(mover *state, char *target, const char *source, int64_t bytes,
                          int64_t last, method how, int64_t width) {
  switch (how) {
  case ONE_MOVE:
    move(state, target, source, width);
    break;
  case TWO_MOVES:
    move(state, target, source, width);
    move(state, target + bytes - width, source + last, width);
    break;
  case LONG_COPY:
  case LONG_FILL:
    move_long(state, target, source, bytes, how == LONG_COPY);
    break;
  case LIBRARY_CALL:
    if (state->compares)
      state->word |= memcmp(target, source, (size_t)bytes) != 0;
    else if (state->streams && bytes >= BYTES_WORTH_STREAMING)
      pc_copy_past_caches(target, source, (size_t)bytes);
    else
      memcpy(target, source, (size_t)bytes);
    break;
  case SHORT_ALTERNATE:
    for (int64_t at = 0; at < bytes; at += width)
      move(state, target + at, source + 2 * at, width);
    break;
  case LONG_ALTERNATE:
    if (width == 4 && bytes >= WIDE) {
      for (int64_t at = 0; at + WIDE < bytes; at += WIDE)
        move_alternate_words(state, target + at, source + 2 * at);
      move_alternate_words(state, target + bytes - WIDE, source + 2 * (bytes - WIDE));
      break;
    }
    for (int64_t at = 0; at + NARROW < bytes; at += NARROW)
      move_alternate(state, target + at, source + 2 * at, width);
    move_alternate(state, target + bytes - NARROW, source + 2 * (bytes - NARROW), width);
    break;
  }
}

SPECIALIZED void move_rows(mover *state, const pc_gather_operands *data, const pc_runs *runs,
                           method how, int64_t width) {
  // Copies, since a store could otherwise have changed any of these.
  const int64_t size = data->size, bytes = runs->length * size, last = (bytes - width) * runs->step;
  const int64_t ahead = data->prefetch_distance;
  const pc_loop rows = runs->rows, planes = runs->planes;
  char *const target = data->target + runs->target * size;
  const char *const source =
      runs->is_padding ? (const char *)data->padding : data->source + runs->source * size;
  for (int64_t plane = 0; plane < planes.count; plane++) {
    char *to = target + plane * planes.target_step * size;
    const char *from = source + plane * planes.source_step * size;
#pragma GCC unroll 4
    for (int64_t row = 0; row < rows.count; row++) {
      char *run = to + row * rows.target_step * size;
      // Short runs come in an order that the processor's own prefetcher cannot follow.
      if (how != LONG_COPY && how != LIBRARY_CALL)
        __builtin_prefetch(run + ahead, 0, 2);
      move_run(state, run, from + row * rows.source_step * size, bytes, last, how, width);
    }
  }
}

SPECIALIZED void move_short_rows(mover *state, const pc_gather_operands *data, const pc_runs *runs,
                                 int64_t width) {
  if (runs->length * data->size == width)
    move_rows(state, data, runs, ONE_MOVE, width);
  else
    move_rows(state, data, runs, TWO_MOVES, width);
}

SPECIALIZED void move_alternate_rows(mover *state, const pc_gather_operands *data,
                                     const pc_runs *runs, int64_t size) {
  if (runs->length * size < NARROW)
    move_rows(state, data, runs, SHORT_ALTERNATE, size);
  else
    move_rows(state, data, runs, LONG_ALTERNATE, size);
}

SPECIALIZED void move_runs(mover *state, const pc_gather_operands *data, const pc_runs *runs) {
  int64_t size = data->size, bytes = runs->length * size;
  if (runs->step == 2) {
    if (size == 1)
      move_alternate_rows(state, data, runs, 1);
    else if (size == 2)
      move_alternate_rows(state, data, runs, 2);
    else if (size == 4)
      move_alternate_rows(state, data, runs, 4);
    else
      move_alternate_rows(state, data, runs, 8);
  } else if (bytes == 1) {
    move_rows(state, data, runs, ONE_MOVE, 1);
  } else if (bytes < 4) {
    move_short_rows(state, data, runs, 2);
  } else if (bytes < 8) {
    move_short_rows(state, data, runs, 4);
  } else if (bytes < NARROW) {
    move_short_rows(state, data, runs, 8);
  } else if (bytes < WIDE) {
    move_short_rows(state, data, runs, NARROW);
  } else if (bytes <= TWO_WIDE) {
    move_short_rows(state, data, runs, WIDE);
  } else if (runs->is_padding) {
    move_rows(state, data, runs, LONG_FILL, WIDE);
  } else if (bytes < BYTES_WORTH_A_CALL) {
    move_rows(state, data, runs, LONG_COPY, WIDE);
  } else {
    move_rows(state, data, runs, LIBRARY_CALL, WIDE);
  }
}

void OWN(store_runs)(void *operands, const pc_runs *runs) {
  const pc_gather_operands *data = operands;
  move_runs(&(mover){.streams = data->streams}, data, runs);
}

void OWN(compare_runs)(void *operands, const pc_runs *runs) {
  pc_gather_operands *data = operands;
  if (atomic_load_explicit(&data->differs, memory_order_relaxed))
    return;
  mover state = {.compares = true};
  move_runs(&state, data, runs);
  for (int i = 0; i < WIDE / 8; i++)
    state.word |= state.wide[i] | state.narrow[i % 2];
  if (state.word)
    atomic_store_explicit(&data->differs, true, memory_order_relaxed);
}
