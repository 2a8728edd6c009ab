// wgmma with both operands in shared memory, depth innermost. The descriptor's fields and the
// layouts follow NVIDIA's CUTLASS. The work is done when the threads wait for it, so sums that are
// used sooner are stale.
#include "gpu/kernels/rounding.h"
#include "gpu/kernels/wgmma.h"
#include "gpu/runtime/sim_grid.h"

enum { M = 64, MOST_N = 128, DEPTH_BYTES = 32 };

sim_position sim_wgmma_position(uint32_t thread, uint32_t element) {
  uint32_t warp = thread / 32, group = thread % 32 / 4, in_group = thread % 4;
  return (sim_position){warp * 16 + group + element / 2 % 2 * 8,
                        element / 4 * 8 + in_group * 2 + element % 2};
}

uint32_t sim_wgmma_address(uint64_t descriptor, uint32_t line, uint32_t byte) {
  uint32_t start = (descriptor & 0x3fff) * 16, eight_lines = (descriptor >> 32 & 0x3fff) * 16;
  uint32_t line_bytes = 256U >> (descriptor >> 62); // Modes 1, 2 and 3 swizzle 128, 64 and 32.
  uint32_t address = start + line / 8 * eight_lines + line % 8 * line_bytes + byte;
  return address ^ (address >> 7 & (line_bytes / 16 - 1)) << 4;
}

// The whole warpgroup reads the chunk at some time in this round, so any write in it is a race.
static const void *read_chunk(gpu_thread *thread, uint32_t offset) {
  const char *address = sim_check_stage(thread, offset, GPU_CHUNK, false);
  sim_record(thread, offset, GPU_CHUNK, false);
  sim_history *history = &thread->history;
  uint32_t first = history->is_by_byte ? offset : offset / GPU_CHUNK;
  for (uint32_t i = first; i < first + (history->is_by_byte ? GPU_CHUNK : 1); i++) {
    if (history->written[i] >= history->fenced)
      sim_fault_shared(thread, offset, GPU_CHUNK, false,
                       "is by wgmma, and no proxy fence and barrier came after its store");
    history->read[i] |= 1;
  }
  return address;
}

static float element_of(gpu_number number, const void *chunk, size_t i) {
  if (number == GPU_I8)
    return ((const int8_t *)chunk)[i];
  return gpu_widen(number, (uint32_t)sim_read_word((const char *)chunk + 2 * i, 2));
}

static void read_factor(gpu_thread *thread, gpu_number number, uint64_t descriptor, uint32_t lines,
                        float factor[DEPTH_BYTES][MOST_N]) {
  if (descriptor >> 62 == 0 || (descriptor >> 49 & 7) != 0)
    sim_fault(thread, "a wgmma descriptor with a base offset or no swizzle is not simulated");
  uint32_t count = number == GPU_I8 ? GPU_CHUNK : GPU_CHUNK / 2;
  for (uint32_t line = 0; line < lines; line++) {
    for (uint32_t half = 0; half < 2; half++) {
      const void *chunk = read_chunk(thread, sim_wgmma_address(descriptor, line, half * GPU_CHUNK));
      for (uint32_t i = 0; i < count; i++)
        factor[half * count + i][line] = element_of(number, chunk, i);
    }
  }
}

// A sum of 32 products of i8 is exact in a float.
static void multiply(gpu_thread *thread, void *const *threads, uint32_t which) {
  const sim_wgmma *op = &((const sim_wgmmas *)threads[0])->started[which];
  float a[DEPTH_BYTES][MOST_N], b[DEPTH_BYTES][MOST_N], products[M][MOST_N];
  read_factor(thread, op->number, op->descriptors[0], M, a);
  read_factor(thread, op->number, op->descriptors[1], op->columns, b);
  uint32_t columns = op->columns, depth = op->number == GPU_I8 ? DEPTH_BYTES : DEPTH_BYTES / 2;
  for (uint32_t m = 0; m < M; m++) {
    for (uint32_t n = 0; n < columns; n++)
      products[m][n] = a[0][m] * b[0][n];
    for (uint32_t k = 1; k < depth; k++)
      for (uint32_t n = 0; n < columns; n++)
        products[m][n] += a[k][m] * b[k][n];
  }
  for (uint32_t t = 0; t < GPU_WARPGROUP; t++) {
    uint32_t *sums = ((const sim_wgmmas *)threads[t])->started[which].sums;
    for (uint32_t element = 0; element < columns / 2; element++) {
      sim_position at = sim_wgmma_position(t, element);
      sums[element] = sim_add_product(op->number, sums[element], products[at.outer][at.inner]);
    }
  }
}

static bool start_the_same(const sim_wgmmas *one, const sim_wgmmas *other) {
  bool is_same = one->count == other->count;
  for (uint32_t i = 0; is_same && i < one->count; i++)
    is_same = memcmp(&one->started[i], &other->started[i], offsetof(sim_wgmma, sums)) == 0;
  return is_same;
}

static void finish_all(gpu_thread *thread, void *const *threads) {
  const sim_wgmmas *first = threads[0];
  for (uint32_t t = 1; t < GPU_WARPGROUP; t++)
    if (!start_the_same(first, threads[t]))
      sim_fault(thread, "threads 0 and %u of a warpgroup do not start the same wgmma", t);
  for (uint32_t i = 0; i < first->count; i++)
    multiply(thread, threads, i);
  thread->threads_with_wgmmas -= first->count ? GPU_WARPGROUP : 0;
  for (uint32_t t = 0; t < GPU_WARPGROUP; t++)
    ((sim_wgmmas *)threads[t])->count = 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): gpu_await_wgmma() writes `sums`.
void gpu_wgmma(gpu_thread *thread, gpu_number number, uint32_t columns, uint32_t *sums, uint64_t a,
               uint64_t b) {
  sim_wgmmas *own = &thread->wgmmas[thread->index];
  if (own->count == SIM_MAX_WGMMAS)
    sim_fault(thread, "more than %d wgmma are in flight", SIM_MAX_WGMMAS);
  thread->threads_with_wgmmas += own->count == 0;
  own->started[own->count++] = (sim_wgmma){number, columns, {a, b}, sums};
}

void gpu_await_wgmma(gpu_thread *thread) {
  sim_warp_instruction(thread, GPU_WARPGROUP, finish_all, &thread->wgmmas[thread->index]);
}
