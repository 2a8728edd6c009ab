#include "bench/gpu/count.h"

#include "bench/gpu/requests.h"
#include "bench/gpu/sample.h"

#include <stdio.h>
#include <string.h>

#define IMAGES 2
// At least this many blocks are traced. The step between them is a prime, so that it lines up with
// few patterns of the tiles.
#define TRACED_BLOCKS 32

static uint32_t choose_block_step(const gpu_plan *plan) {
  static const uint32_t primes[] = {1, 3, 5, 11, 23, 47};
  uint32_t fewest = UINT32_MAX, step = 1;
  for (int i = 0; i < plan->launch_count; i++)
    fewest = GPU_MIN(fewest, plan->launches[i].grid_x);
  for (size_t i = 0; i < sizeof primes / sizeof *primes; i++)
    step = primes[i] * TRACED_BLOCKS <= fewest ? primes[i] : step;
  return step;
}

static void print_ratio(uint64_t count, uint64_t of, double scale) {
  if (of == 0)
    printf(" |");
  else
    printf(" %.1f |", scale * (double)count / (double)of);
}

static void print_row(const char *name, const gpu_plan *plan, const bench_counts *counts) {
  printf("| %s | %s |", name, gpu_kernel_name(plan->launches[plan->launch_count - 1].kernel));
  for (bench_access kind = BENCH_LOAD; kind < BENCH_ACCESS_KINDS; kind++) {
    const bench_tally *tally = &counts->of[kind];
    print_ratio(tally->requests, counts->stored_bytes, 1024);
    print_ratio(tally->cost, tally->requests, 1);
    print_ratio(tally->least_cost, tally->requests, 1);
  }
  printf("\n");
}

static pc_status count_path(gpu_executor *sim, const bench_problem *problem, const char *name,
                            bool is_experimental, pc_diag *diag) {
  bench_counts counts = {0};
  PC_TRY(bench_plan(problem, (bench_target){GPU_AMPERE, true, is_experimental}, &sim->plan, diag));
  PC_TRY(bench_count_plan(sim, &sim->plan, bench_traced_kernels, sim_own_kernels,
                          choose_block_step(&sim->plan), &counts, diag));
  print_row(name, &sim->plan, &counts);
  return PC_OK;
}

static pc_status count_case(gpu_executor *sim, const bench_case *item, const char *name,
                            bench_sample *sample, pc_diag *diag) {
  bench_problem problem;
  PC_TRY(bench_fill_sample(item, IMAGES, sample, &problem, diag));
  if (item->op == BENCH_CONV) { // The random operands serve as packed ones too.
    gpu_packing packings[GPU_MOST_PACKINGS];
    for (int i = gpu_pack_conv(&problem.conv, packings); i-- > 0;)
      packings[i].operand->data = packings[i].copy.memory.data;
  }
  PC_TRY(count_path(sim, &problem, name, false, diag));
  if (!bench_is_experiment(item, (bench_target){GPU_AMPERE, true, true}))
    return PC_OK;
  bench_tensor(&problem, GPU_TARGET)->data = sample->tensors[GPU_TARGET];
  PC_TRY(count_path(sim, &problem, name, true, diag));
  if (memcmp(sample->result, sample->tensors[GPU_TARGET], sample->sizes[GPU_TARGET]) != 0)
    return PC_FAIL(diag, PC_WRONG, "the experimental kernel gives another result");
  return PC_OK;
}

pc_status bench_print_counts(const char *only, pc_diag *diag) {
  pc_backend sim;
  PC_TRY(pc_backend_open("sim:sm_90", &sim, diag));
  printf("Counts on a simulated sm_90, at a batch of %d. They are not times. Requests are for each "
         "KiB of the result, and what follows them is for each request.\n\n"
         "| case | kernel | loads | sectors | least | stores | sectors | least | shared | passes "
         "| least |\n|",
         IMAGES);
  for (int column = 0; column < 2 + 3 * BENCH_ACCESS_KINDS; column++)
    printf(" --- |");
  printf("\n");
  pc_status status = PC_OK;
  bool has_case = false;
  for (size_t i = 0; status == PC_OK && i < bench_case_count; i++) {
    char name[96];
    bench_name_case(&bench_cases[i], name, sizeof name);
    if (!strstr(name, only))
      continue;
    has_case = true;
    bench_sample sample;
    status = count_case(sim.state, &bench_cases[i], name, &sample, diag);
    bench_free_sample(&sample);
    if (status != PC_OK)
      pc_diag_prefix(diag, "%s", name);
  }
  pc_backend_close(&sim);
  return has_case ? status : PC_FAIL(diag, PC_INVALID, "no case has '%s' in its name", only);
}
