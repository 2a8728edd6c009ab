#include "interp/fast/gather/cutter.h"

#include <stdlib.h>

// Offsets count elements. They are unsigned here, so that padding lies past every window.
typedef struct covering {
  int size, lanes;
  uint32_t width,
      last_start; // Of a window. None reaches past the last element that the tile reads.
  uint32_t pending[PC_WIDEST_VECTOR];
} covering;

static uint32_t least_pending(const covering *cover) {
  uint32_t least = UINT32_MAX;
  for (int lane = 0; lane < cover->lanes; lane++)
    least = cover->pending[lane] < least ? cover->pending[lane] : least;
  return least;
}

static void take_window(covering *cover, uint32_t start, uint8_t *picks) {
  const uint64_t each_byte = 0x0101010101010101, ascending = 0x0706050403020100;
  for (int lane = 0; lane < cover->lanes; lane++) {
    uint32_t place = cover->pending[lane] - start;
    bool is_taken = place < cover->width;
    pc_store_bits(picks, (size_t)cover->size, lane,
                  is_taken ? place * (uint64_t)cover->size * each_byte + ascending
                           : PC_KEEP * each_byte);
    cover->pending[lane] |= -(uint32_t)is_taken;
  }
}

static bool cover_vectors(covering *cover, const int32_t *offsets, int count, int most_windows,
                          const pc_shuffles *table) {
  int windows = 0;
  for (int next = 0, vector = 0; next < count; next += cover->lanes, vector++) {
    memcpy(cover->pending, offsets + pc_min(next, count - cover->lanes),
           (size_t)cover->lanes * sizeof *offsets);
    table->window_counts[vector] = 0;
    for (uint32_t least; (least = least_pending(cover)) != UINT32_MAX; windows++) {
      if (windows == most_windows)
        return false;
      uint32_t start = least < cover->last_start ? least : cover->last_start;
      take_window(cover, start, table->picks + (ptrdiff_t)windows * cover->lanes * cover->size);
      table->windows[windows] = (int32_t)start * cover->size;
      table->window_counts[vector]++;
    }
  }
  return true;
}

bool pc_make_shuffles(const pc_kernels *kernels, const int32_t *offsets, int count, int size,
                      int most_windows, pc_shuffles *shuffles) {
  int32_t last = -1, width = kernels->window_bytes / size;
  for (int i = 0; i < count; i++)
    last = offsets[i] > last ? offsets[i] : last;
  covering cover = {size, kernels->vector_bytes / size, (uint32_t)width,
                    .last_start = (uint32_t)(last + 1 - width)};
  if (last + 1 < width || count < cover.lanes)
    return false;
  size_t pick_bytes = (size_t)most_windows * (size_t)kernels->vector_bytes,
         bytes = pick_bytes + (size_t)most_windows * sizeof(int32_t) + (size_t)count;
  void *block;
  if (posix_memalign(&block, PC_WIDEST_VECTOR, bytes) != 0)
    return false;
  int32_t *windows = (void *)((char *)block + pick_bytes);
  *shuffles =
      (pc_shuffles){(int64_t)count * size, (uint8_t *)(windows + most_windows), windows, block};
  if (cover_vectors(&cover, offsets, count, most_windows, shuffles))
    return true;
  free(block);
  return false;
}
