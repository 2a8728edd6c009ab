// Running what the parser's target has read, every way that padcheck can. All ways must agree.
#ifndef PADCHECK_FUZZ_TARGETS_RUNNING_H
#define PADCHECK_FUZZ_TARGETS_RUNNING_H

#include "check/diff/sweep.h"
#include "padcheck/check.h"

#include <stdlib.h>

enum { MOST_ELEMENTS_FOR_SIM = 20000, RUNS_A_FUNCTION = 3 };

typedef struct subjects {
  const pc_function *reprinted[2]; // Null where it cannot be printed.
  const pc_backend *sim;
  pc_random random;
} subjects;

static inline void require(bool holds, const char *what, const pc_diag *diag) {
  if (!holds) {
    fprintf(stderr, "%s; the last message was: %s\n", what, diag->message);
    abort();
  }
}

static inline void require_reprints_agree(const subjects *all, const pc_reference *reference) {
  for (int form = 0; form < PC_COUNT_OF(all->reprinted); form++) {
    if (!all->reprinted[form])
      continue;
    pc_verdict verdict;
    pc_diag diag = {0};
    pc_subject reprinted = pc_function_subject(all->reprinted[form]);
    pc_status status = pc_judge(reference, &reprinted, NULL, &verdict, &diag);
    require(status == PC_OK || status == PC_LIMIT, "the printed program is not judged", &diag);
    require(!verdict.failure && !verdict.within_bound, "the printed program gives other results",
            &verdict.detail);
  }
}

static inline void require_sim_agrees(subjects *all, const pc_reference *reference) {
  if (pc_tensors_count(reference->inputs) + pc_tensors_count(&reference->outputs) >
      MOST_ELEMENTS_FOR_SIM)
    return;
  pc_verdict verdict;
  pc_diag diag;
  pc_subject sim = pc_backend_subject(all->sim, NULL);
  pc_reference placed = *reference;
  placed.placement = (uint64_t)pc_below(&all->random, 4);
  // A sum in another order may leave nothing to judge, or steer the program.
  if (pc_judge(&placed, &sim, NULL, &verdict, &diag) == PC_OK)
    require(!verdict.failure ||
                (!pc_reference_is_exact(reference) && verdict.failure != PC_WRONG_VALUE &&
                 verdict.failure != PC_KERNEL_FAULT),
            "sim disagrees", &verdict.detail);
}

static inline pc_status check(const pc_reference *reference, const pc_tensors *candidates,
                              pc_check_report *report, pc_diag *diag) {
  return pc_check(reference->function, reference->inputs->items, reference->inputs->count,
                  candidates->items, candidates->count, report, diag);
}

// Where a sum rounds, a changed bit may be within its bound, or beyond judging; and a NaN or a zero
// may stay one. Never is it simply right.
static inline void require_spoiling_shows(subjects *all, const pc_reference *reference,
                                          const pc_tensors *candidates) {
  const pc_tensor *candidate = &candidates->items[pc_below(&all->random, candidates->count)];
  if (pc_tensor_count(candidate) == 0)
    return;
  pc_dtype dtype = candidate->view.dtype;
  int64_t index = pc_between(&all->random, 0, pc_tensor_count(candidate) - 1);
  pc_scalar right = pc_tensor_get(candidate, index), wrong = right;
  wrong.bits ^= PC_BIT(dtype == PC_I1 ? 0 : pc_below(&all->random, 8 * (int)pc_dtype_size(dtype)));
  pc_diag diag = {0};
  if (right.is_undefined || (pc_is_nan(dtype, right.bits) && pc_is_nan(dtype, wrong.bits)) ||
      (pc_dtype_is_float(dtype) &&
       pc_float_decode(dtype, right.bits) == pc_float_decode(dtype, wrong.bits)) ||
      pc_tensor_set(candidate, index, wrong, &diag) != PC_OK)
    return;
  pc_check_report report;
  pc_status status = check(reference, candidates, &report, &diag);
  require((status == PC_WRONG && report.mismatches == 1) || status == PC_LIMIT ||
              (!pc_reference_is_exact(reference) &&
               (status == PC_UNSUPPORTED || (status == PC_OK && report.within_bound == 1))),
          "a spoiled candidate output is not caught", &diag);
}

static inline void require_same_in_place(const pc_reference *reference, const pc_tensors *targets,
                                         bool has_undefined) {
  pc_view *views = calloc((size_t)targets->count, sizeof *views);
  pc_diag diag = {0};
  require(views, "there is no memory", &diag);
  for (int i = 0; i < targets->count; i++) {
    views[i] = targets->items[i].view;
    memset(views[i].data, PC_POISON_BYTE,
           (size_t)pc_view_count(&views[i]) * pc_dtype_size(views[i].dtype));
  }
  pc_status status = pc_run_to(reference->function, NULL, reference->inputs->items,
                               reference->inputs->count, views, targets->count, NULL, &diag);
  require(status == PC_LIMIT || status == (has_undefined ? PC_UNDEFINED : PC_OK),
          "pc_run_to() ends otherwise than pc_run()", &diag);
  for (int i = 0; i < targets->count && status == PC_OK; i++)
    require(memcmp(views[i].data, reference->outputs.items[i].view.data,
                   (size_t)pc_view_count(&views[i]) * pc_dtype_size(views[i].dtype)) == 0,
            "pc_run_to() gives other bits than pc_run()", &diag);
  free(views);
}

static inline pc_status clone_all(const pc_tensors *tensors, pc_tensors *clones, pc_diag *diag) {
  PC_TRY(pc_tensors_grow(clones, tensors->count, diag));
  for (int i = 0; i < tensors->count; i++)
    PC_TRY(pc_tensor_clone(&tensors->items[i], &clones->items[i], diag));
  return PC_OK;
}

static inline void require_all_agree(subjects *all, const pc_reference *reference) {
  require_reprints_agree(all, reference);
  require_sim_agrees(all, reference);
  pc_tensors candidates = {0};
  pc_diag diag;
  if (reference->outputs.count && clone_all(&reference->outputs, &candidates, &diag) == PC_OK) {
    int64_t undefined = 0;
    for (int i = 0; i < candidates.count; i++)
      undefined += pc_tensor_count_undefined(&candidates.items[i], NULL);
    pc_status status = check(reference, &candidates, NULL, &diag);
    require(status == PC_LIMIT ||
                status == (undefined < pc_tensors_count(&candidates) ? PC_OK : PC_INVALID),
            "the interpreter's own result does not pass", &diag);
    require_spoiling_shows(all, reference, &candidates);
    require_same_in_place(reference, &candidates, undefined > 0);
  }
  pc_tensors_release(&candidates);
}

// A sweep's data makes every sum exact, so the same shapes are then tried with any floats.
static inline pc_status try_inputs(void *context, const pc_reference *given,
                                   pc_sweep_result *result, pc_diag *diag) {
  subjects *all = context;
  result->verdict.elements = 1;
  pc_reference rough = {0};
  require_all_agree(all, given);

  pc_tensors inputs = {0};
  pc_status status = clone_all(given->inputs, &inputs, diag);
  pc_filler filler = {PC_FILL_ANY_BITS, .random = all->random};
  bool has_floats = false;
  for (int i = 0; i < inputs.count && status == PC_OK; i++) {
    if (pc_dtype_is_float(inputs.items[i].view.dtype)) {
      pc_fill(&filler, &inputs.items[i].view);
      has_floats = true;
    }
  }
  if (has_floats && pc_run_reference(given->function, &inputs, &rough, diag) == PC_OK)
    require_all_agree(all, &rough);
  pc_reference_release(&rough);
  pc_tensors_release(&inputs);
  return status;
}

// Most programs are undefined on most inputs, or meet a limit; neither is a finding.
static inline void run_every_way(const pc_function *function, subjects *all) {
  pc_given_inputs given;
  pc_diag diag;
  if (pc_read_given_inputs(function, NULL, 0, &given, &diag) == PC_OK) {
    pc_sweep sweep = {function, &given, 1, .most_runs = RUNS_A_FUNCTION};
    pc_sweep_result result;
    pc_sweep_cases(&sweep, try_inputs, all, &result, &diag);
    pc_sweep_result_release(&result);
  }
  pc_tensors_release(&given);
}

#endif
