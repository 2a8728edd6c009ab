// Making tiles of a gather's result by shuffles.
#include "interp/fast/kernels/vector.h"

enum { TILES_AT_ONCE = 4 };

// Several tiles share the work of reading the table. Returns the bits that differ.
SPECIALIZED vector shuffle_together(const pc_gather_operands *data, const pc_tile_row *tiles,
                                    int64_t first, int count, bool compares, bool moves_bytes) {
  // Copies, since a store could otherwise have changed any of these.
  const pc_shuffles table = *tiles->shuffles;
  const int64_t target_step = tiles->row.target_step * data->size,
                source_step = tiles->row.source_step * data->size;
  char *const target = data->target + tiles->target * data->size + first * target_step;
  const char *const source = data->source + tiles->source * data->size + first * source_step;
  const vector padding = load(data->padding);
  const uint8_t *window_count = table.window_counts, *picks = table.picks;
  const int32_t *window = table.windows;
  vector differences = {0};
  for (int64_t next = 0; next < table.bytes; next += VECTOR_BYTES) {
    int64_t at = next + VECTOR_BYTES < table.bytes ? next : table.bytes - VECTOR_BYTES;
    vector made[TILES_AT_ONCE];
    UNROLLED (tile, count)
      made[tile] = padding;
    for (const int32_t *end = window + *window_count++; window < end; window++) {
      UNROLLED (tile, count)
        made[tile] =
            pick_bytes(made[tile], source + *window + tile * source_step, load(picks), moves_bytes);
      picks += VECTOR_BYTES;
    }
    UNROLLED (tile, count) {
      if (compares)
        differences |= made[tile] ^ load(target + at + tile * target_step);
      else
        store(target + at + tile * target_step, made[tile]);
    }
  }
  return differences;
}

SPECIALIZED void shuffle_row(pc_gather_operands *data, const pc_tile_row *tiles, bool compares,
                             bool moves_bytes) {
  vector differences = {0};
  int64_t done = 0;
  for (; done + TILES_AT_ONCE <= tiles->row.count; done += TILES_AT_ONCE)
    differences |= shuffle_together(data, tiles, done, TILES_AT_ONCE, compares, moves_bytes);
  for (; done < tiles->row.count; done++)
    differences |= shuffle_together(data, tiles, done, 1, compares, moves_bytes);
  if (has_bits(differences))
    atomic_store_explicit(&data->differs, true, memory_order_relaxed);
}

void OWN(move_tiles)(pc_gather_operands *data, const pc_tile_row *tiles) {
  if (atomic_load_explicit(&data->differs, memory_order_relaxed))
    return;
  if (data->compares && data->size == 1)
    shuffle_row(data, tiles, true, true);
  else if (data->compares)
    shuffle_row(data, tiles, true, false);
  else if (data->size == 1)
    shuffle_row(data, tiles, false, true);
  else
    shuffle_row(data, tiles, false, false);
}
