// Moving lines between an operand and a dense panel of the same type, and comparing them.
#include "interp/fast/kernels/vector.h"

typedef enum action { GATHER, SCATTER, COMPARE } action;

// Two moves of one size, which may overlap, cover any length from that size to twice it.
SPECIALIZED void move_ends(char *target, const char *source, size_t bytes, size_t size) {
  memcpy(target, source, size);
  memcpy(target + bytes - size, source + bytes - size, size);
}

SPECIALIZED void move_bytes(char *target, const char *source, int64_t bytes) {
  if (bytes >= VECTOR_BYTES) {
    for (int64_t done = 0; done + VECTOR_BYTES < bytes; done += VECTOR_BYTES)
      store(target + done, load(source + done));
    store(target + bytes - VECTOR_BYTES, load(source + bytes - VECTOR_BYTES));
  } else if (HAS_MASKS) {
    store_part(target, load_part(source, bytes), bytes);
  } else if (bytes >= 16) {
    move_ends(target, source, (size_t)bytes, 16);
  } else if (bytes >= 8) {
    move_ends(target, source, (size_t)bytes, 8);
  } else if (bytes >= 4) {
    move_ends(target, source, (size_t)bytes, 4);
  } else if (bytes >= 2) {
    move_ends(target, source, (size_t)bytes, 2);
  } else {
    *target = *source;
  }
}

// Not 0 if the bytes differ.
SPECIALIZED vector compare_bytes(const char *a, const char *b, int64_t bytes) {
  if (bytes < VECTOR_BYTES)
    return load_part(a, bytes) ^ load_part(b, bytes);
  vector difference = load(a + bytes - VECTOR_BYTES) ^ load(b + bytes - VECTOR_BYTES);
  for (int64_t done = 0; done + VECTOR_BYTES < bytes; done += VECTOR_BYTES)
    difference |= load(a + done) ^ load(b + done);
  return difference;
}

SPECIALIZED void move_spaced(char *restrict target, int64_t target_step,
                             const char *restrict source, int64_t source_step, int64_t count,
                             int64_t size) {
  for (int64_t i = 0; i < count; i++)
    pc_store_bits(target, (size_t)size, i * target_step,
                  pc_load_bits(source, (size_t)size, i * source_step));
}

SPECIALIZED void gather_every_other(char *target, const char *source, int64_t count, int64_t size) {
  if (!HAS_MASKS || size == 1) {
    move_spaced(target, 1, source, 2, count, size);
    return;
  }
  // The gap after the last element is not ours to read.
  for (int64_t bytes = count * size; bytes > 0; bytes -= VECTOR_BYTES / 2) {
    int64_t taken = bytes < VECTOR_BYTES / 2 ? bytes : VECTOR_BYTES / 2;
    vector spaced = load_part(source, 2 * taken - size);
    store_part(target, size == 2 ? narrow((ints)spaced, 2) : even_lanes(spaced, spaced, size),
               taken);
    source += 2 * taken;
    target += taken;
  }
}

SPECIALIZED void gather_backwards(char *target, const char *source, int64_t count, int64_t size) {
#if VECTOR_BYTES == 64
  for (; size <= 4 && count > 0; count -= LANES) {
    int64_t taken = count < LANES ? count : LANES;
    vector lanes = load_part(source - (taken - 1) * size, taken * size);
    lanes = reversed(size < 4 ? (vector)widen(lanes, size) : lanes, (int)taken);
    store_part(target, size < 4 ? narrow((ints)lanes, size) : lanes, taken * size);
    source -= taken * size;
    target += taken * size;
  }
#endif
  move_spaced(target, 1, source, -1, count, size);
}

SPECIALIZED vector take_run(char *near, char *far, int64_t step, int64_t count, action what,
                            int64_t size) {
  vector difference = {0};
  if (step == 1 && what == COMPARE)
    difference = compare_bytes(near, far, count * size);
  else if (what == COMPARE)
    for (int64_t i = 0; i < count; i++)
      difference[0] |=
          pc_load_bits(near, (size_t)size, i) != pc_load_bits(far, (size_t)size, i * step);
  else if (step == 1)
    move_bytes(what == SCATTER ? far : near, what == SCATTER ? near : far, count * size);
  else if (what == SCATTER)
    move_spaced(far, step, near, 1, count, size);
  else if (step == 0)
    move_spaced(near, 1, far, 0, count, size);
  else if (step == -1)
    gather_backwards(near, far, count, size);
  else if (step == 2)
    gather_every_other(near, far, count, size);
  else
    move_spaced(near, 1, far, step, count, size);
  return difference;
}

SPECIALIZED vector take_lines_of(pc_lines lines, char *dense, action what, int64_t size) {
  const pc_side *along = lines.along;
  int64_t step = along->step, pitch = along->count * size;
  vector difference = {0};
  for (const struct pc_side_run *run = along->runs; run < along->runs + along->run_count; run++) {
    int64_t count = run->count;
    char *first = (char *)lines.data + run->offset * size;
    for (int line = 0; line < lines.count; line++)
      difference |= take_run(dense + line * pitch, first + lines.offsets[line] * size, step, count,
                             what, size);
    dense += count * size;
  }
  return difference;
}

SPECIALIZED vector take_lines(const pc_lines *lines, char *dense, action what) {
  size_t size = pc_dtype_size(lines->dtype);
  return size == 1   ? take_lines_of(*lines, dense, what, 1)
         : size == 2 ? take_lines_of(*lines, dense, what, 2)
         : size == 4 ? take_lines_of(*lines, dense, what, 4)
                     : take_lines_of(*lines, dense, what, 8);
}

void OWN(move_lines)(const pc_lines *lines, void *dense, bool scatters) {
  if (scatters)
    take_lines(lines, dense, SCATTER);
  else
    take_lines(lines, dense, GATHER);
}

bool OWN(lines_match)(const pc_lines *lines, const void *dense) {
  return !has_bits(take_lines(lines, (char *)dense, COMPARE));
}
