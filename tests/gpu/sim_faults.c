// Each of the simulator's faults, on a kernel that is wrong in just that way.
#include "gpu/kernels/wgmma.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"
#include "tests/gpu/support.h"

SIM_SUITE(faults);

#define THREADS 4
#define STAGE 32 // After a table of two slots.
#define KERNEL(name) static void name(gpu_thread *thread, __attribute__((unused)) const void *plan)

static _Alignas(16) int32_t source[32], target[32];
static const gpu_chunk nothing;

// A plan in which each thread has one word of the source and of the target.
static gpu_plan *word_plan(void) {
  static pc_view from, to;
  from = VIEW(source, PC_I32, THREADS);
  to = VIEW(target, PC_I32, THREADS);
  gpu_plan *plan = &((gpu_executor *)sim.state)->plan;
  gpu_begin_plan(plan, &from, &to, NULL);
  plan->launches[plan->launch_count++] = (gpu_launch){
      .grid_x = 1, .grid_y = 1, .threads = THREADS, .table_slots = 2, .stage_bytes = 64};
  return plan;
}

static pc_status run(const gpu_plan *plan, void (*body)(gpu_thread *, const void *)) {
  return sim_run_plan(sim.state, plan, &(sim_kernel){"test", body}, &diag);
}

#define EXPECT_FAULT(body, text) CHECK_FAILS(run(word_plan(), body), PC_WRONG, text)

static uint32_t own_word(gpu_thread *thread) { return gpu_thread_index(thread) * 4; }
static uint32_t mirrored_word(gpu_thread *thread) { return (THREADS - 1) * 4 - own_word(thread); }

static void stage_own_word(gpu_thread *thread) {
  gpu_stage_store(thread, STAGE + own_word(thread), 4,
                  gpu_load(thread, GPU_SOURCE, own_word(thread), 4));
}

static void store_mirrored_word(gpu_thread *thread) {
  gpu_store(thread, own_word(thread), 4, gpu_stage_load(thread, STAGE + mirrored_word(thread), 4));
}

KERNEL(reverse) {
  stage_own_word(thread);
  gpu_barrier(thread);
  store_mirrored_word(thread);
}

KERNEL(read_next_word) { gpu_load(thread, GPU_SOURCE, own_word(thread) + 4, 4); }

Test(faults, a_right_kernel_passes_also_after_a_fault) {
  EXPECT_FAULT(read_next_word, "kernel test, block 0, thread 3: the 4-byte load at byte 16 of the "
                               "source is outside its 16 bytes");
  count_up(source, THREADS);
  CHECK_OK(run(word_plan(), reverse));
  CHECK(memcmp(target, (int32_t[]){4, 3, 2, 1, 0}, 5 * sizeof *target) == 0);
}

KERNEL(write_word_before) { gpu_store(thread, (uint64_t)own_word(thread) - 4, 4, nothing); }

Test(faults, store_before_the_target) {
  EXPECT_FAULT(write_word_before, "store at byte -4 of the target is outside");
}

Test(faults, access_between_the_elements_of_a_view) {
  pc_view strided = VIEW(source, PC_I32, THREADS);
  strided.strides[0] = 2;
  for (gpu_tensor tensor = GPU_SOURCE; tensor <= GPU_TARGET; tensor++) {
    gpu_plan *plan = word_plan();
    plan->tensors[tensor] = &strided;
    CHECK_FAILS(run(plan, reverse), PC_WRONG, "is outside the view: byte 4");
  }
}

KERNEL(read_chunk) { gpu_load(thread, GPU_SOURCE, 0, 16); }

Test(faults, wide_access_at_a_misaligned_base) {
  pc_view shifted = VIEW(source + 1, PC_I32, THREADS);
  gpu_plan *plan = word_plan();
  plan->tensors[GPU_SOURCE] = &shifted;
  CHECK_FAILS(run(plan, read_chunk), PC_WRONG,
              "16-byte load at byte 0 of the source is misaligned by 4");
}

KERNEL(skip_thread_2) {
  if (gpu_thread_index(thread) != 2)
    gpu_store(thread, own_word(thread), 4, nothing);
}

Test(faults, element_left_unwritten) {
  pc_view square = VIEW(target, PC_I32, 2, 2);
  gpu_plan *plan = word_plan();
  plan->tensors[GPU_TARGET] = &square;
  CHECK_FAILS(run(plan, skip_thread_2), PC_WRONG,
              "element [1, 0] of the target was left unwritten");
}

Test(faults, element_written_by_two_launches) {
  gpu_plan *plan = word_plan();
  plan->launches[plan->launch_count++] = plan->launches[0];
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "element [0], which was already written");
}

Test(faults, a_masked_write_must_write_just_its_active_lanes) {
  uint8_t mask[THREADS] = {1, 1, 0, 1};
  gpu_plan *plan = word_plan();
  pc_transfer_desc write = {.memory = *plan->tensors[GPU_TARGET],
                            .vector = *plan->tensors[GPU_SOURCE],
                            .has_mask = true,
                            .mask = VIEW(mask, PC_I1, THREADS)};
  plan->partial_write = &write;
  CHECK_OK(run(plan, skip_thread_2));
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "element [2], which no active lane writes");
  mask[2] = 1;
  CHECK_FAILS(run(plan, skip_thread_2), PC_WRONG, "element [2] of the target was left unwritten");
}

Test(faults, launch_past_a_limit) {
  word_plan()->launches[0].grid_y = 65536;
  gpu_plan *plan = &((gpu_executor *)sim.state)->plan;
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "65536 blocks along y");
  word_plan()->launches[0].grid_x = 1U << 24;
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "16777216 blocks along x");
  word_plan()->launches[0].grid_x = 0;
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "0 blocks along x");
  word_plan()->launches[0].threads = 257;
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "257 threads");
  word_plan()->launches[0].stage_bytes = 65536;
  CHECK_FAILS(run(plan, reverse), PC_WRONG, "65568 shared bytes");
}

KERNEL(read_later_thread_without_barrier) {
  stage_own_word(thread);
  store_mirrored_word(thread);
}

KERNEL(read_earlier_thread_without_barrier) {
  stage_own_word(thread);
  gpu_stage_load(thread, STAGE, 4);
}

KERNEL(overwrite_without_barrier) {
  reverse(thread, plan);
  stage_own_word(thread);
}

KERNEL(all_write_one_slot) { gpu_table_store(thread, 1, (gpu_pair){0}); }

Test(faults, missing_barrier_in_either_order) {
  EXPECT_FAULT(read_later_thread_without_barrier, "no thread has written before a barrier");
  EXPECT_FAULT(read_earlier_thread_without_barrier, "races with a store by thread 0");
  EXPECT_FAULT(overwrite_without_barrier, "thread 2: the 4-byte load at byte 36 of shared memory "
                                          "races with a store by thread 1");
  EXPECT_FAULT(all_write_one_slot,
               "store at byte 16 of shared memory races with a store by thread 0");
}

// The last thread's own read must not hide the others'.
KERNEL(last_overwrites_what_all_read) {
  stage_own_word(thread);
  for (int round = 0; round < 10000; round++) // Enough for the stamps to start again.
    gpu_barrier(thread);
  gpu_stage_load(thread, STAGE, 16);
  if (gpu_thread_index(thread) == THREADS - 1)
    gpu_stage_store(thread, STAGE + 15, 1, nothing);
}

Test(faults, store_after_a_load_of_another_thread) {
  EXPECT_FAULT(last_overwrites_what_all_read, "races with a load by thread 0");
}

KERNEL(part_of_a_whole_chunk) {
  if (gpu_thread_index(thread) == 1)
    gpu_stage_store(thread, STAGE + 48, 16, nothing);
  if (gpu_thread_index(thread) == 2)
    gpu_stage_load(thread, STAGE + 62, 2);
}

static void overwrite_read_chunk(gpu_thread *thread, uint32_t width) {
  if (gpu_thread_index(thread) == 0)
    gpu_stage_store(thread, STAGE, 16, nothing);
  gpu_barrier(thread);
  if (gpu_thread_index(thread) == 1)
    gpu_stage_load(thread, STAGE, 16);
  if (gpu_thread_index(thread) == 3)
    gpu_stage_store(thread, STAGE + 16 - width, width, nothing);
}

KERNEL(whole_chunks_only) { overwrite_read_chunk(thread, 16); }
KERNEL(part_of_a_chunk_that_was_read) { overwrite_read_chunk(thread, 4); }

Test(faults, races_on_whole_chunks_outlast_a_narrower_access) {
  EXPECT_FAULT(part_of_a_whole_chunk,
               "2-byte load at byte 94 of shared memory races with a store by thread 1");
  EXPECT_FAULT(whole_chunks_only,
               "16-byte store at byte 32 of shared memory races with a load by thread 1");
  EXPECT_FAULT(part_of_a_chunk_that_was_read,
               "4-byte store at byte 44 of shared memory races with a load by thread 1");
}

KERNEL(only_first_block_stages) {
  if (gpu_block_index(thread) == 0)
    stage_own_word(thread);
  gpu_barrier(thread);
  gpu_stage_load(thread, STAGE, 16);
}

Test(faults, shared_memory_left_by_another_block) {
  gpu_plan *plan = word_plan();
  plan->launches[0].grid_x = 2;
  CHECK_FAILS(run(plan, only_first_block_stages), PC_WRONG, "block 1, thread 0: the 16-byte load");
}

KERNEL(thread_1_leaves_early) {
  if (gpu_thread_index(thread) != 1)
    gpu_barrier(thread);
}

Test(faults, barrier_that_not_all_reach) {
  EXPECT_FAULT(thread_1_leaves_early, "which thread 1 does not reach");
}

KERNEL(past_the_table) { gpu_table_load(thread, 2); }
KERNEL(past_the_stage) { gpu_stage_store(thread, STAGE + 64, 1, nothing); }
KERNEL(misaligned_in_the_stage) { gpu_stage_store(thread, STAGE + 8, 16, nothing); }

Test(faults, bad_shared_address) {
  EXPECT_FAULT(past_the_table, "is outside the table");
  EXPECT_FAULT(past_the_stage, "is outside the stage");
  EXPECT_FAULT(misaligned_in_the_stage, "of shared memory is misaligned");
}

static void fetch_and_reverse(gpu_thread *thread, int batches) {
  if (gpu_thread_index(thread) == 0)
    gpu_fetch(thread, STAGE, GPU_SOURCE, 0, true);
  for (int i = 0; i < batches; i++)
    gpu_end_fetch_batch(thread);
  gpu_await_older_fetches(thread);
  gpu_barrier(thread);
  store_mirrored_word(thread);
}

KERNEL(use_older_batch) { fetch_and_reverse(thread, 2); }
KERNEL(use_latest_batch) { fetch_and_reverse(thread, 1); }
KERNEL(abandon_fetch) { gpu_fetch(thread, STAGE, GPU_SOURCE, 0, true); }

Test(faults, fetch_not_waited_for) {
  CHECK_OK(run(word_plan(), use_older_batch));
  EXPECT_FAULT(use_latest_batch, "a fetch that no thread has waited for");
  EXPECT_FAULT(abandon_fetch, "ends with a fetch in flight");
}

// Multiplies 64 lines of ones by themselves. The last thread then stores `overwritten` bytes.
static void multiply_ones(gpu_thread *thread, uint32_t overwritten) {
  const gpu_chunk ones = {{0x1010101, 0x1010101, 0x1010101, 0x1010101}};
  uint32_t sums[32] = {0}, index = gpu_thread_index(thread);
  gpu_stage_store(thread, index * 32, GPU_CHUNK, ones);
  gpu_stage_store(thread, index * 32 + GPU_CHUNK, GPU_CHUNK, ones);
  gpu_wgmma_barrier(thread);
  for (int round = 0; round < 200; round++) // Enough for the stamps to start again.
    gpu_barrier(thread);
  gpu_wgmma(thread, GPU_I8, 64, sums, gpu_wgmma_descriptor(0), gpu_wgmma_descriptor(0));
  uint32_t early = sums[31];
  if (overwritten && index == GPU_WARPGROUP - 1)
    gpu_stage_store(thread, 0, overwritten, ones);
  gpu_await_wgmma(thread);
  if (index < 2)
    gpu_store(thread, (uint64_t)index * 8, 8, (gpu_chunk){{early, sums[31]}});
}

KERNEL(wait_for_wgmma) { multiply_ones(thread, 0); }
KERNEL(overwrite_wgmma_operand) { multiply_ones(thread, 4); }

Test(faults, wgmma_is_in_flight_until_it_is_waited_for) {
  gpu_plan *plan = word_plan();
  plan->launches[0] =
      (gpu_launch){.grid_x = 1, .grid_y = 1, .threads = GPU_WARPGROUP, .stage_bytes = 4096};
  CHECK_OK(run(plan, wait_for_wgmma));
  CHECK(memcmp(target, (int32_t[]){0, 32, 0, 32}, 4 * sizeof *target) == 0);
  CHECK_FAILS(run(plan, overwrite_wgmma_operand), PC_WRONG,
              "at byte 0 of shared memory is by wgmma");
}
