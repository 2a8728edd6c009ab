// A block is gathered along whichever of its sides is smoother, a few lines at a time, and turned
// round in the cache if need be.
#include "interp/fast/factor.h"

#include "interp/fast/instruction_set.h"

// A vector's worth of the longest lines of doubles or floats.
enum { GATHERED_BYTES = PC_WIDEST_VECTOR * PC_LONGEST_SIDE, WIDEST_STRIP = 4 * PC_WIDEST_VECTOR };

static int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }

static int lanes_of(pc_dtype dtype) {
  return pc_kernels_in_use()->vector_bytes / (int)pc_word_size(dtype);
}

size_t pc_factor_bytes(pc_dtype dtype, int64_t own, int64_t depth) {
  return ((size_t)own * pc_word_size(dtype) + WIDEST_STRIP) *
         (size_t)pc_count_words(dtype, (int)depth);
}

static bool is_by_depth(const pc_factor_block *block) {
  return pc_side_is_smoother(block->depth, block->own);
}

double pc_packing_cost(const pc_factor_block *block, pc_dtype dtype, bool is_strips) {
  double copy = (double)pc_dtype_size(dtype) / pc_kernels_in_use()->vector_bytes;
  return is_by_depth(block) ? pc_cost_along(block->depth) + (is_strips ? 3 * copy : 0)
                            : pc_cost_along(block->own) + 1.5 * copy;
}

static size_t pack(const pc_factor_block *block, const pc_strips *strips) {
  const pc_kernels *kernels = pc_kernels_in_use();
  _Alignas(PC_WIDEST_VECTOR) char gathered[GATHERED_BYTES + PC_WIDEST_VECTOR];
  int64_t offsets[PC_LONGEST_SIDE];
  bool by_depth = is_by_depth(block);
  const pc_side *along = by_depth ? block->depth : block->own;
  const pc_side *across = by_depth ? block->own : block->depth;
  pc_side_offsets(across, offsets);
  int unit = by_depth ? lanes_of(strips->dtype) : pc_terms_in_a_word(strips->dtype);
  size_t pitch = (size_t)along->count * pc_dtype_size(strips->dtype);
  int most = unit * (int)pc_max((int)(GATHERED_BYTES / 2 / pitch) / unit, 1);
  for (int first = 0; first < across->count; first += most) {
    int count = (int)pc_min(most, across->count - first);
    int filled = by_depth ? count : round_up(count, unit);
    pc_gather_lines(&(pc_lines){(void *)block->data, block->dtype, offsets + first, count, along},
                    gathered, strips->dtype);
    memset(gathered + (size_t)count * pitch, 0,
           (size_t)(filled - count) * pitch + PC_WIDEST_VECTOR);
    (by_depth ? kernels->pack_lanes : kernels->pack_terms)(strips, gathered, first, filled);
  }
  return (size_t)(round_up(strips->lanes, strips->width) *
                  pc_count_words(strips->dtype, strips->terms)) *
         pc_word_size(strips->dtype);
}

size_t pc_pack_strips(const pc_factor_block *block, void *memory, pc_product *product) {
  pc_dtype dtype = product->strips.dtype;
  int lanes = lanes_of(dtype), count = block->own->count;
  int width =
      (int)pc_min(lanes * (int64_t)pc_kernels_in_use()->strip_vectors, round_up(count, lanes));
  product->strips = (pc_strips){memory, dtype, count, block->depth->count, width};
  return pack(block, &product->strips);
}

size_t pc_pack_lines(const pc_factor_block *block, void *memory, pc_product *product) {
  pc_dtype dtype = product->strips.dtype;
  int count = block->own->count, terms = block->depth->count;
  product->lines = memory;
  product->line_count = count;
  // A line's last word may run on into the next line, where it meets the strips' zeros.
  if (is_by_depth(block)) {
    product->line_step = terms * (int64_t)pc_dtype_size(dtype);
    product->word_step = (int64_t)pc_word_size(dtype);
    pc_gather_panel(&(pc_panel){memory, dtype, block->own, block->depth}, block->data,
                    block->dtype);
    return (size_t)(count * product->line_step);
  }
  // One strip. An odd number of cache lines in its width spreads a line over the cache's sets.
  int unit = PC_CACHE_LINE / (int)pc_word_size(dtype), width = round_up(count, unit) | unit;
  product->line_step = (int64_t)pc_word_size(dtype);
  product->word_step = width * product->line_step;
  return pack(block, &(pc_strips){memory, dtype, count, terms, width});
}
