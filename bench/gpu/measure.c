#include "bench/gpu/measure.h"

#include "bench/gpu/scan.h"
#include "gpu/kernels/view.h"
#include "interp/base/diag.h"

typedef struct trial {
  bench_rig *rig;
  const bench_case *item;
  const bench_sample *sample;
  bench_target target;
  bench_problem problem; // On the device.
  bench_path path;
  // What the path's plans borrow if the op is a convolution.
  bench_problem packed;
  gpu_packing packings[GPU_MOST_PACKINGS];
  pc_diag *diag;
} trial;

// Times the path once it has given the right result, with the help of `rest` if that is not null.
static pc_status check_and_time(trial *run, const bench_path *rest, double *seconds) {
  const pc_view *target = bench_tensor(&run->problem, GPU_TARGET);
  uint64_t size = run->sample->sizes[GPU_TARGET];
  PC_TRY(bench_fill(run->rig, target, run->sample->tensors[GPU_TARGET], size, run->diag));
  if (rest)
    PC_TRY(bench_run(run->rig, rest, run->diag));
  PC_TRY(bench_run(run->rig, &run->path, run->diag));
  PC_TRY(bench_expect(run->rig, target, run->sample->result, size, run->diag));
  return bench_time(run->rig, &run->path, seconds, run->diag);
}

static gpu_plan *next_plan(trial *run) { return &run->path.steps[run->path.count++]; }

static pc_status add_step(trial *run, const bench_problem *problem) {
  if (problem->op != BENCH_CONV)
    return bench_plan(problem, run->target, next_plan(run), run->diag);
  run->packed = *problem;
  int count = gpu_pack_conv(&run->packed.conv, run->packings);
  for (gpu_packing *packing = run->packings; packing < run->packings + count; packing++) {
    PC_TRY(bench_place(run->rig, packing->operand, run->diag));
    packing->copy.vector.data = packing->operand->data;
    PC_TRY(gpu_plan_transfer_read(&packing->copy, next_plan(run), run->diag));
  }
  return bench_plan(&run->packed, run->target, next_plan(run), run->diag);
}

// Pads the input, runs the op without any padding, and pads the result if the case does.
static pc_status time_explicit_padding(trial *run, bench_result *result) {
  bench_case padding = *run->item, unpadded = *run->item;
  padding.op = BENCH_PAD;
  unpadded.size += 2 * unpadded.pad;
  unpadded.pad = unpadded.m_multiple = 0;
  bench_problem before = bench_describe(&padding), op = bench_describe(&unpadded), after;

  before.pad.source.data = bench_tensor(&run->problem, GPU_SOURCE)->data;
  PC_TRY(bench_place(run->rig, &before.pad.result, run->diag));
  bench_tensor(&op, GPU_SOURCE)->data = before.pad.result.data;
  bench_tensor(&op, GPU_TARGET)->data = bench_tensor(&run->problem, GPU_TARGET)->data;
  if (op.op == BENCH_CONV)
    op.conv.filter.data = run->problem.conv.filter.data;
  if (run->item->m_multiple)
    PC_TRY(bench_place(run->rig, &op.im2col.output, run->diag));

  run->path.count = 0;
  PC_TRY(add_step(run, &before));
  PC_TRY(add_step(run, &op));
  result->baseline = op.op == BENCH_CONV ? "pad, conv" : "pad, im2col, pad";
  if (run->item->m_multiple) {
    after = bench_describe_output_pad(&op, &run->problem);
    PC_TRY(add_step(run, &after));
  }
  result->own_seconds = result->seconds;
  return check_and_time(run, NULL, &result->baseline_seconds);
}

// Times the borders alone, both ways. The interior is the last launch of the path's one plan.
static pc_status time_borders(trial *run, bench_result *result) {
  gpu_plan *plan = &run->path.steps[0];
  bench_path interior = {.count = 1, .steps = {*plan}};
  interior.steps[0].launches[0] = plan->launches[--plan->launch_count];
  interior.steps[0].launch_count = 1;
  PC_TRY(check_and_time(run, &interior, &result->own_seconds));

  result->baseline = "scan (borders only)";
  run->path.is_scan = true;
  PC_TRY(bench_plan_scan(&run->problem.pad, plan, run->diag));
  return check_and_time(run, &interior, &result->baseline_seconds);
}

static pc_status time_default_path(trial *run, bench_result *result) {
  result->baseline = run->item->rounds ? "without wgmma" : "the default kernel";
  result->own_seconds = result->seconds;
  run->target.is_experimental = false;
  run->path.count = 0;
  PC_TRY(add_step(run, &run->problem));
  return check_and_time(run, NULL, &result->baseline_seconds);
}

pc_status bench_measure(bench_rig *rig, const bench_case *item, const bench_sample *sample,
                        bench_result *result, pc_diag *diag) {
  *result = (bench_result){0};
  trial run = {rig, item, sample, rig->target, bench_describe(item), .diag = diag};
  rig->pool_used = 0;
  for (gpu_tensor t = GPU_SOURCE; t < GPU_TENSOR_COUNT; t++) {
    pc_view *view = bench_tensor(&run.problem, t);
    if (!view)
      continue;
    PC_TRY(bench_place(rig, view, diag));
    PC_TRY(bench_fill(rig, view, sample->tensors[t], sample->sizes[t], diag));
    result->bytes += (double)gpu_dense_bytes(view);
  }
  PC_TRY(add_step(&run, &run.problem));
  PC_TRY(check_and_time(&run, NULL, &result->seconds));

  if (item->op == BENCH_CONV) {
    const pc_view *output = &run.problem.conv.output;
    result->operations = 2 * (double)(output->shape[0] * output->strides[0]) *
                         (double)(item->channels * item->window * item->window);
  }
  if (rig->target.is_experimental)
    return item->op != BENCH_CONV || rig->target.has_wgmma ? time_default_path(&run, result)
                                                           : PC_OK;
  if (item->op == BENCH_CONV || item->m_multiple)
    return time_explicit_padding(&run, result);
  // With thin slabs the interior's launch writes part of the border, which cannot be timed alone.
  bool has_whole_border = item->op == BENCH_PAD && run.path.steps[0].launch_count == 5;
  return has_whole_border ? time_borders(&run, result) : PC_OK;
}
