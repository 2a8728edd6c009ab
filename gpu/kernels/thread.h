// All that a kernel may ask of the machine. The simulator implements the same functions, with
// checks, in gpu/kernels/sim_thread.h.
//
// Offsets are in bytes. A width is 1, 2, 4, 8 or 16, and the value lies in a chunk's low bytes.
// Shared memory is a table of pairs followed by a stage of bytes; a stage offset counts the table.
#ifndef PADCHECK_GPU_KERNELS_THREAD_H
#define PADCHECK_GPU_KERNELS_THREAD_H

#include "gpu/kernels/architecture.h"

#if !GPU_COMPILER
#include "gpu/kernels/sim_thread.h"

#define GPU_KERNEL_SIGNATURE(name, type) void gpu_##name(gpu_thread *thread, const void *parameters)
#define GPU_KERNEL(name, type, blocks, call)                                                       \
  GPU_KERNEL_SIGNATURE(name, type) {                                                               \
    const type *plan = parameters;                                                                 \
    call;                                                                                          \
  }
#else

#ifdef __HIP__
#define GPU_IN_PLACE
#define GPU_RESIDENT(blocks) __attribute__((amdgpu_flat_work_group_size(1, GPU_MAX_THREADS)))
#define GPU_THREAD_ID __builtin_amdgcn_workitem_id_x()
#define GPU_BLOCK_ID(axis) __builtin_amdgcn_workgroup_id_##axis()
#define GPU_BLOCK_SIZE __builtin_amdgcn_workgroup_size_x()
#define GPU_TRAP() __builtin_trap()
#define gpu_barrier(thread)                                                                        \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),            \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
// The access to a struct would be split.
typedef uint32_t gpu_words2 __attribute__((ext_vector_type(2)));
typedef uint32_t gpu_words4 __attribute__((ext_vector_type(4)));
#else
#define GPU_IN_PLACE __grid_constant__
#define GPU_RESIDENT(blocks) __launch_bounds__(GPU_MAX_THREADS, blocks)
#define GPU_THREAD_ID threadIdx.x
#define GPU_BLOCK_ID(axis) blockIdx.axis
#define GPU_BLOCK_SIZE blockDim.x
#define GPU_TRAP() __trap()
#define gpu_barrier(thread) __syncthreads()
typedef uint2 gpu_words2;
typedef uint4 gpu_words4;
#endif

#if GPU_HIP
#define GPU_READ_ONLY(pointer) (*(pointer))
#else
#define GPU_READ_ONLY(pointer) __ldg(pointer)
#endif

#define GPU_ARGUMENTS(type)                                                                        \
  char *source, char *target, char *extra, uint32_t grid_x, const GPU_IN_PLACE type parameters
#define GPU_KERNEL_SIGNATURE(name, type) extern "C" __global__ void gpu_##name(GPU_ARGUMENTS(type))

// Defines a kernel whose body is `call`, with `thread` and `plan` in scope. Registers are rationed
// so that `blocks` blocks fit on one NVIDIA multiprocessor.
#define GPU_KERNEL(name, type, blocks, call)                                                       \
  extern "C" __global__ void GPU_RESIDENT(blocks) gpu_##name(GPU_ARGUMENTS(type)) {                \
    gpu_thread operands = {{source, target, extra}, grid_x}, *thread = &operands;                  \
    const type *plan = &parameters;                                                                \
    call;                                                                                          \
  }

typedef struct gpu_thread {
  char *tensor[GPU_TENSOR_COUNT];
  uint32_t grid_x; // AMD's gridDim costs a division.
} gpu_thread;

// wgmma swizzles by address, in a pattern that repeats this often.
extern __shared__ __attribute__((aligned(512))) gpu_pair gpu_shared[];

GPU_FUNCTION gpu_architecture gpu_architecture_of(gpu_thread *) {
  return gpu_compiled_architecture;
}

GPU_FUNCTION uint32_t gpu_thread_index(gpu_thread *) { return GPU_THREAD_ID; }
GPU_FUNCTION uint32_t gpu_thread_count(gpu_thread *) { return GPU_BLOCK_SIZE; }
GPU_FUNCTION uint32_t gpu_block_index(gpu_thread *thread) {
  return GPU_BLOCK_ID(y) * thread->grid_x + GPU_BLOCK_ID(x);
}

// Returns `value`, in a way that stops NVIDIA's assembler from working it out again at every use.
// The whole warp must call this together. The kernels with wgmma have no register to spare.
GPU_FUNCTION uint32_t gpu_keep(uint32_t value) {
#if defined(__CUDA_ARCH__) && !GPU_HIP && !defined(GPU_WGMMA_KERNELS)
  value = __shfl_sync(~0U, value, threadIdx.x % GPU_WARP);
#endif
  return value;
}

// How far an address lies past a chunk boundary.
GPU_FUNCTION uint32_t gpu_misalignment(gpu_thread *thread, gpu_tensor tensor, uint64_t offset) {
  return ((uint32_t)(uintptr_t)thread->tensor[tensor] + (uint32_t)offset) % GPU_CHUNK;
}

#define GPU_READ(type) (read_only ? GPU_READ_ONLY((const type *)address) : *(const type *)address)

GPU_FUNCTION gpu_chunk gpu_read(const char *address, uint32_t width, bool read_only) {
  gpu_words4 value = gpu_words4{0, 0, 0, 0};
  if (width == 16) {
    value = GPU_READ(gpu_words4);
  } else if (width == 8) {
    gpu_words2 half = GPU_READ(gpu_words2);
    value = gpu_words4{half.x, half.y, 0, 0};
  } else {
    value.x = width == 4 ? GPU_READ(uint32_t) : width == 2 ? GPU_READ(uint16_t) : GPU_READ(uint8_t);
  }
  gpu_chunk chunk = {{value.x, value.y, value.z, value.w}};
  return chunk;
}

GPU_FUNCTION void gpu_write(char *address, uint32_t width, gpu_chunk value) {
  if (width == 16)
    *(gpu_words4 *)address = gpu_words4{value.word[0], value.word[1], value.word[2], value.word[3]};
  else if (width == 8)
    *(gpu_words2 *)address = gpu_words2{value.word[0], value.word[1]};
  else if (width == 4)
    *(uint32_t *)address = value.word[0];
  else if (width == 2)
    *(uint16_t *)address = (uint16_t)value.word[0];
  else
    *(uint8_t *)address = (uint8_t)value.word[0];
}

GPU_FUNCTION gpu_chunk gpu_load(gpu_thread *thread, gpu_tensor tensor, uint64_t offset,
                                uint32_t width) {
  return gpu_read(thread->tensor[tensor] + offset, width, tensor != GPU_TARGET);
}

GPU_FUNCTION void gpu_store(gpu_thread *thread, uint64_t offset, uint32_t width, gpu_chunk value) {
  char *address = thread->tensor[GPU_TARGET] + offset;
#if defined(__CUDA_ARCH__) && !GPU_HIP
  // Streamed, so that the source, which is often read again, stays in the cache.
  if (width == GPU_CHUNK) {
    __stcs((gpu_words4 *)address,
           gpu_words4{value.word[0], value.word[1], value.word[2], value.word[3]});
    return;
  }
#endif
  gpu_write(address, width, value);
}

GPU_FUNCTION gpu_pair gpu_table_load(gpu_thread *, uint32_t slot) { return gpu_shared[slot]; }

GPU_FUNCTION void gpu_table_store(gpu_thread *, uint32_t slot, gpu_pair value) {
  gpu_shared[slot] = value;
}

GPU_FUNCTION gpu_chunk gpu_stage_load(gpu_thread *, uint32_t offset, uint32_t width) {
  return gpu_read((char *)gpu_shared + offset, width, false);
}

// A word of which only the bytes in [begin, end) are used, so only those need to have been written.
GPU_FUNCTION uint32_t gpu_stage_load_part(gpu_thread *thread, uint32_t offset, uint32_t, uint32_t) {
  return gpu_stage_load(thread, offset, 4).word[0];
}

GPU_FUNCTION void gpu_stage_store(gpu_thread *, uint32_t offset, uint32_t width, gpu_chunk value) {
  gpu_write((char *)gpu_shared + offset, width, value);
}

#if GPU_HAS_PTX
GPU_FUNCTION uint32_t gpu_shared_address(uint32_t stage) {
  return (uint32_t)__cvta_generic_to_shared(gpu_shared) + stage;
}
#endif

// Starts copying a chunk to the stage, or zeros if it is not to be read. It is there once its
// thread has waited for its batch.
GPU_FUNCTION void gpu_fetch(gpu_thread *thread, uint32_t stage, gpu_tensor tensor, uint64_t offset,
                            bool is_read) {
#if GPU_HAS_PTX
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
               :
               : "r"(gpu_shared_address(stage)), "l"(thread->tensor[tensor] + offset),
                 "r"(is_read ? GPU_CHUNK : 0));
#else
  gpu_chunk value = {{0, 0, 0, 0}};
  if (is_read)
    value = gpu_load(thread, tensor, offset, GPU_CHUNK);
  gpu_stage_store(thread, stage, GPU_CHUNK, value);
#endif
}

GPU_FUNCTION void gpu_end_fetch_batch(gpu_thread *) {
#if GPU_HAS_PTX
  asm volatile("cp.async.commit_group;");
#endif
}

// Waits for every batch that has ended, except the latest.
GPU_FUNCTION void gpu_await_older_fetches(gpu_thread *) {
#if GPU_HAS_PTX
  asm volatile("cp.async.wait_group 1;" ::: "memory");
#endif
}

#endif
#endif
