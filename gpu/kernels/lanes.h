// A chunk seen as lanes of `width` bytes, and masked accesses to them. A set of lanes is a bit
// mask. Lane numbers must be constants after unrolling, or a GPU moves the chunk out of its
// registers.
#ifndef PADCHECK_GPU_KERNELS_LANES_H
#define PADCHECK_GPU_KERNELS_LANES_H

#include "gpu/kernels/thread.h"

GPU_FUNCTION uint32_t gpu_all_lanes(uint32_t width) { return (1U << (GPU_CHUNK / width)) - 1; }

GPU_FUNCTION uint32_t gpu_clamp_lane(int64_t lane, uint32_t width) {
  return (uint32_t)GPU_MIN(GPU_MAX(lane, 0), (int64_t)(GPU_CHUNK / width));
}

// Those of the lanes [begin, end) that a chunk has.
GPU_FUNCTION uint32_t gpu_lane_range(int64_t begin, int64_t end, uint32_t width) {
  return ((1U << gpu_clamp_lane(end, width)) - 1) & (~0U << gpu_clamp_lane(begin, width));
}

GPU_FUNCTION gpu_chunk gpu_repeat(uint64_t bits) {
  uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32);
  gpu_chunk chunk = {{low, high, low, high}};
  return chunk;
}

// Moves a lane to the low bytes. What lies above them is unspecified.
GPU_FUNCTION gpu_chunk gpu_get_lane(gpu_chunk chunk, uint32_t lane, uint32_t width) {
  uint32_t byte = lane * width;
  gpu_chunk value = {{chunk.word[byte / 4] >> (byte % 4 * 8), 0, 0, 0}};
  if (width == 8)
    value.word[1] = chunk.word[byte / 4 + 1];
  return value;
}

// The lane must hold zeros.
GPU_FUNCTION void gpu_put_lane(gpu_chunk *chunk, uint32_t lane, uint32_t width, gpu_chunk value) {
  uint32_t byte = lane * width;
  chunk->word[byte / 4] |= value.word[0] << (byte % 4 * 8);
  if (width == 8)
    chunk->word[byte / 4 + 1] = value.word[1];
}

GPU_FUNCTION gpu_chunk gpu_select_lanes(uint32_t lanes, gpu_chunk chosen, gpu_chunk other,
                                        uint32_t width) {
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t own = lanes >> (i * 4 / width);
    // The products spread each lane's bit over its bytes.
    uint32_t bits = width == 1   ? ((own & 15) * 0x204081U & 0x1010101U) * 0xffU
                    : width == 2 ? ((own & 3) * 0x8001U & 0x10001U) * 0xffffU
                                 : 0 - (own & 1);
    chosen.word[i] = (chosen.word[i] & bits) | (other.word[i] & ~bits);
  }
  return chosen;
}

// The word that starts `bytes` (below 4) into `low`.
GPU_FUNCTION uint32_t gpu_straddle_words(uint32_t low, uint32_t high, uint32_t bytes) {
  return (uint32_t)(((uint64_t)high << 32 | low) >> (bytes % 4 * 8));
}

// clang turns `a ? word[i] : word[j]` into an array in scratch memory, unless both are read first.
#ifdef __HIP__
GPU_FUNCTION uint32_t gpu_select(bool condition, uint32_t chosen, uint32_t other) {
  return condition ? chosen : other;
}
#else
#define gpu_select(condition, chosen, other) ((condition) ? (chosen) : (other))
#endif

// The chunk that starts `bytes` into `low`.
GPU_FUNCTION gpu_chunk gpu_straddle(gpu_chunk low, gpu_chunk high, uint32_t bytes, uint32_t width) {
  uint32_t word[8] = {low.word[0],  low.word[1],  low.word[2],  low.word[3],
                      high.word[0], high.word[1], high.word[2], high.word[3]};
  GPU_UNROLL
  for (uint32_t i = 0; i < 6; i++)
    word[i] = gpu_select(bytes & 8, word[i + 2], word[i]);
  GPU_UNROLL
  for (uint32_t i = 0; i < 5; i++)
    word[i] = gpu_select(width <= 4 && bytes & 4, word[i + 1], word[i]);
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++)
    low.word[i] = width <= 2 ? gpu_straddle_words(word[i], word[i + 1], bytes) : word[i];
  return low;
}

// Whether lanes that start `shift` bytes into the aligned chunk at `aligned` can be cut from whole
// chunks of the source. Its first `dense_bytes` have no gaps, so there any chunk may be read.
GPU_FUNCTION bool gpu_can_load_around(uint64_t dense_bytes, uint64_t aligned, uint32_t shift,
                                      uint32_t lanes, uint32_t width) {
  return (shift == 0 && lanes == gpu_all_lanes(width)) ||
         (aligned < dense_bytes && aligned + GPU_CHUNK + GPU_CHUNK <= dense_bytes);
}

// Loads `lanes` of a run of the source; the other lanes are unspecified.
GPU_FUNCTION gpu_chunk gpu_load_lanes(gpu_thread *thread, uint64_t dense_bytes, uint64_t offset,
                                      uint32_t lanes, uint32_t width) {
  gpu_chunk value = {{0, 0, 0, 0}};
  if (lanes == 0)
    return value;
  uint32_t shift = gpu_misalignment(thread, GPU_SOURCE, offset);
  uint64_t aligned = offset - shift;
  if (gpu_can_load_around(dense_bytes, aligned, shift, lanes, width)) {
    gpu_chunk low = gpu_load(thread, GPU_SOURCE, aligned, GPU_CHUNK);
    if (shift == 0)
      return low;
    return gpu_straddle(low, gpu_load(thread, GPU_SOURCE, aligned + GPU_CHUNK, GPU_CHUNK), shift,
                        width);
  }
  GPU_UNROLL
  for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++, offset += width)
    if (lanes >> lane & 1)
      gpu_put_lane(&value, lane, width, gpu_load(thread, GPU_SOURCE, offset, width));
  return value;
}

// Stores `lanes` of a chunk whose address is aligned.
GPU_FUNCTION void gpu_store_lanes(gpu_thread *thread, uint64_t offset, gpu_chunk value,
                                  uint32_t lanes, uint32_t width) {
  if (lanes == gpu_all_lanes(width)) {
    gpu_store(thread, offset, GPU_CHUNK, value);
  } else if (lanes != 0) {
    GPU_UNROLL
    for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++)
      if (lanes >> lane & 1)
        gpu_store(thread, offset + (uint64_t)lane * width, width, gpu_get_lane(value, lane, width));
  }
}

// Those of `lanes` whose byte in the mask tensor is set.
GPU_FUNCTION uint32_t gpu_unmasked_lanes(gpu_thread *thread, uint64_t offset, uint64_t step,
                                         uint32_t lanes, uint32_t width) {
  uint32_t count = GPU_CHUNK / width, unmasked = 0;
  if (step == 1 && lanes == gpu_all_lanes(width) &&
      gpu_misalignment(thread, GPU_EXTRA, offset) % count == 0) {
    gpu_chunk bytes = gpu_load(thread, GPU_EXTRA, offset, count);
    GPU_UNROLL
    for (uint32_t i = 0; i * 4 < count; i++) // The product gathers bit 0 of four bytes.
      unmasked |= (bytes.word[i] * 0x10204080U >> 28) << (i * 4);
    return unmasked;
  }
  GPU_NO_UNROLL
  for (uint32_t lane = 0; lanes >> lane != 0; lane++, offset += step)
    if (lanes >> lane & 1)
      unmasked |= gpu_load(thread, GPU_EXTRA, offset, 1).word[0] << lane;
  return unmasked;
}

#endif
