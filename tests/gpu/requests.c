// The benchmark's counts of memory requests, on patterns whose answers are known.
#include "tests/gpu/support.h"

#include "bench/gpu/traced.h"

#define KERNEL(name) static void name(gpu_thread *thread, __attribute__((unused)) const void *plan)

// Lane i accesses `width` bytes at `first + i * step`.
static struct pattern { uint32_t width, step, first; } pattern;

static uint32_t own_offset(gpu_thread *thread) {
  return pattern.first + gpu_thread_index(thread) * pattern.step;
}

KERNEL(load_pattern) { gpu_load(thread, GPU_SOURCE, own_offset(thread), pattern.width); }

KERNEL(stage_pattern) {
  GPU_NO_UNROLL
  for (uint32_t at = gpu_thread_index(thread) * 16; at < 8192; at += GPU_WARP * 16)
    (gpu_stage_store)(thread, at, 16, (gpu_chunk){{0}}); // Not counted.
  gpu_barrier(thread);
  gpu_stage_load(thread, own_offset(thread), pattern.width);
}

// Half of the lanes skip the first of two iterations.
KERNEL(load_with_skips) {
  uint32_t lane = gpu_thread_index(thread);
  GPU_UNROLL
  for (uint32_t i = 0; i < 2; i++)
    if (i == 1 || lane % 2 == 0)
      gpu_load(thread, GPU_SOURCE, i * 1024 + lane * 4, 4);
}

static void load_own_word(gpu_thread *thread) {
  gpu_load(thread, GPU_SOURCE, (uint64_t)gpu_thread_index(thread) * 4, 4);
}

KERNEL(load_in_two_branches) {
  if (gpu_thread_index(thread) % 2) // NOLINT(bugprone-branch-clone)
    load_own_word(thread);
  else
    load_own_word(thread);
}

// Lane i goes round i % 4 times, and then all meet again.
KERNEL(load_in_ragged_loop) {
  uint32_t left = gpu_thread_index(thread) % 4;
  GPU_NO_UNROLL
  while (left-- > 0)
    load_own_word(thread);
  load_own_word(thread);
}

#undef for
#undef while

SIM_SUITE(requests);

static bench_counts count(void (*body)(gpu_thread *, const void *), uint32_t threads,
                          uint32_t blocks) {
  static _Alignas(16) char source[8192];
  pc_view from = VIEW(source, PC_I8, sizeof source), to = VIEW(source, PC_I8, 0);
  gpu_plan *plan = &((gpu_executor *)sim.state)->plan;
  gpu_begin_plan(plan, &from, &to, NULL);
  plan->launches[plan->launch_count++] =
      (gpu_launch){.grid_x = blocks, .grid_y = 1, .threads = threads, .stage_bytes = 8192};
  bench_counts counts = {0};
  sim_kernel traced = {"test", body};
  CHECK_OK(bench_count_plan(sim.state, plan, &traced, &traced, 1, &counts, &diag));
  return counts;
}

static void expect_tally(bench_tally tally, uint64_t requests, uint64_t cost, uint64_t least) {
  CHECK_EQUAL(tally.requests, requests);
  CHECK_EQUAL(tally.cost, cost);
  CHECK_EQUAL(tally.least_cost, least);
}

typedef struct known_answer {
  struct pattern pattern;
  uint64_t cost, least;
} known_answer;

static void expect_answers(void (*body)(gpu_thread *, const void *), bench_access kind,
                           const known_answer *answers, size_t size) {
  for (const known_answer *known = answers; known < answers + size / sizeof *answers; known++) {
    pattern = known->pattern;
    test_subject = text_of("width %u, step %u", pattern.width, pattern.step);
    expect_tally(count(body, GPU_WARP, 1).of[kind], 1, known->cost, known->least);
  }
}

Test(requests, sectors_of_one_warp) {
  static const known_answer answers[] = {
      {{4, 4, 0}, 4, 4},     {{4, 4, 4}, 5, 4},      {{4, 8, 0}, 8, 4},
      {{4, 128, 0}, 32, 4},  {{4, 0, 0}, 1, 1},      {{2, 2, 0}, 2, 2},
      {{16, 16, 0}, 16, 16}, {{16, 16, 16}, 17, 16}, {{1, 64, 0}, 32, 1}};
  expect_answers(load_pattern, BENCH_LOAD, answers, sizeof answers);
}

Test(requests, bank_conflicts_of_one_warp) {
  static const known_answer answers[] = {
      {{4, 4, 0}, 1, 1},   {{4, 8, 0}, 2, 1},   {{4, 12, 0}, 1, 1},   {{4, 128, 0}, 32, 1},
      {{4, 132, 0}, 1, 1}, {{4, 0, 0}, 1, 1},   {{1, 1, 0}, 1, 1},    {{2, 16, 0}, 4, 1},
      {{8, 8, 0}, 2, 2},   {{16, 16, 0}, 4, 4}, {{16, 64, 0}, 16, 4}, {{16, 144, 0}, 4, 4}};
  expect_answers(stage_pattern, BENCH_SHARED, answers, sizeof answers);
}

Test(requests, each_warp_of_each_block_makes_its_own) {
  pattern = (struct pattern){4, 4, 0};
  expect_tally(count(load_pattern, 72, 3).of[BENCH_LOAD], 9, 27, 27);
}

Test(requests, lanes_that_skip_an_iteration_join_the_next) {
  expect_tally(count(load_with_skips, GPU_WARP, 1).of[BENCH_LOAD], 2, 8, 6);
}

Test(requests, lanes_in_different_branches_do_not_join) {
  expect_tally(count(load_in_two_branches, GPU_WARP, 1).of[BENCH_LOAD], 2, 8, 4);
}

Test(requests, lanes_meet_again_after_a_loop) {
  expect_tally(count(load_in_ragged_loop, GPU_WARP, 1).of[BENCH_LOAD], 4, 16, 3 + 2 + 1 + 4);
}
