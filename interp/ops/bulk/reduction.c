// A body that only adds an input's element to the output's, or keeps the larger or the smaller: a
// pooling, a col2im or a linalg.reduce.
#include "interp/exec/rounding/reduction.h"
#include "interp/exec/rounding/fastmath.h"
#include "interp/fast/convert.h"
#include "interp/fast/reduce.h"
#include "interp/ops/loop_nest.h"

#include <math.h>

enum { FEWEST_POINTS = 32, MEASURED_AT_ONCE = 1 << 14 };

typedef struct reduction {
  pc_exec *exec;
  const pc_op *op, *step; // The second combines.
  const pc_loop_nest *loops;
  int input;
  bool has_term_first;
  const pc_tensor *terms, *results;
  pc_reduce_nest nest;
} reduction;

// ---- Whether the op suits

static bool match_combiner(const pc_op *step, pc_combiner *combiner) {
  pc_op_kind kind = step->kind;
  pc_dtype dtype = combiner->dtype, from = combiner->term_dtype;
  combiner->adds = kind == PC_OP_ADDF;
  combiner->keeps_smaller = kind == PC_OP_MINIMUMF || kind == PC_OP_MINSI || kind == PC_OP_MINUI;
  combiner->is_unsigned = kind == PC_OP_MAXUI || kind == PC_OP_MINUI;
  if (dtype == PC_I1 || dtype > PC_F64 || from > PC_F64)
    return false;
  if (combiner->adds)
    return from == dtype || dtype == PC_F32;
  return from == dtype && (combiner->keeps_smaller || combiner->is_unsigned ||
                           kind == PC_OP_MAXIMUMF || kind == PC_OP_MAXSI);
}

static bool match_body(reduction *job) {
  const pc_block *body = job->op->regions[0];
  const pc_structured *structured = job->loops->structured;
  int output = structured->input_count;
  const pc_op *cast = body->first->kind == PC_OP_EXTF && !body->first->flags ? body->first : NULL;
  const pc_op *step = job->step = cast ? cast->next : body->first;
  if (structured->operand_count != output + 1 || step->next != body->last ||
      pc_operand(body->last, 0)->op != step || step->operands[1].count != 1)
    return false;
  const pc_value *so_far = body->arguments.items[output];
  job->has_term_first = pc_operand(step, 0) != so_far;
  const pc_value *term = pc_operand(step, !job->has_term_first);
  if (pc_operand(step, job->has_term_first) != so_far || (cast && term->op != cast))
    return false;
  term = cast ? pc_operand(cast, 0) : term;
  while (job->input < output && body->arguments.items[job->input] != term)
    job->input++;
  job->terms = job->loops->tensors[job->input];
  job->results = job->loops->tensors[output];
  job->nest.combiner =
      (pc_combiner){.dtype = pc_result(step)->type->dtype, .term_dtype = term->type->dtype};
  return job->input < output && job->terms && job->results &&
         match_combiner(step, &job->nest.combiner);
}

// Of the loops in one index of the results, all but the last are taps.
static bool assign_roles(reduction *job) {
  const pc_map *map = job->loops->structured->maps[job->loops->structured->input_count];
  uint64_t seen = 0;
  for (int d = 0; d < map->result_count; d++) {
    pc_linear index;
    int last = -1, count = 0;
    pc_expr_as_linear(map->results[d], &index);
    for (int loop = 0; loop < map->dim_count; loop++) {
      if (!index.factors[loop] || job->loops->counts[loop] == 1)
        continue;
      if (seen >> loop & 1)
        return false;
      seen |= PC_BIT(loop);
      last = loop;
      count++;
    }
    if (count)
      job->nest.roles[last] = count == 1 ? PC_REDUCE_OWN : PC_REDUCE_SHIFTED;
  }
  return true;
}

static bool match_loops(reduction *job) {
  const pc_structured *structured = job->loops->structured;
  const pc_view *terms = &job->terms->view, *results = &job->results->view;
  pc_linear from = {0}, to = {0};
  // The plain way also checks the indices of the operands that it does not use.
  for (int i = 0; i < structured->operand_count; i++)
    if (job->loops->tensors[i] &&
        !pc_linear_offset(job->loops, i, &job->loops->tensors[i]->view, &to))
      return false;
  pc_linear_offset(job->loops, job->input, terms, &from);
  pc_reduce_nest *nest = &job->nest;
  nest->terms = (char *)terms->data + from.constant * (int64_t)pc_dtype_size(terms->dtype);
  nest->results = (char *)results->data + to.constant * (int64_t)pc_dtype_size(results->dtype);
  nest->loop_count = structured->loop_count;
  for (int i = 0; i < nest->loop_count; i++)
    nest->loops[i] = (pc_reduce_loop){job->loops->counts[i], from.factors[i], to.factors[i]};
  return assign_roles(job);
}

static pc_measure measure_all(const pc_view *view) {
  return pc_measure_elements(view->data, view->dtype, pc_view_count(view));
}

static bool reaches_all_results(const reduction *job) {
  int64_t count = 1;
  for (int i = 0; i < job->nest.loop_count; i++)
    count *= job->nest.roles[i] == PC_REDUCE_TAP ? 1 : job->nest.loops[i].count;
  return count == pc_tensor_count(job->results);
}

// Whether the kernel's floats are those of the plain way, in this run.
static bool floats_suit(const reduction *job) {
  // A maximum that takes its term first keeps the last NaN.
  if (job->has_term_first && !job->nest.combiner.adds &&
      measure_all(&job->terms->view).has_nonfinite)
    return false;
  // Zeros and NaNs are marked afterwards, whether or not a term met them.
  if ((job->step->flags || job->exec->options->marks_nans) && !reaches_all_results(job))
    return false;
  return pc_note_fixed_combiner(job->exec, job->step);
}

static bool suits(reduction *job) {
  const pc_exec *exec = job->exec;
  const pc_structured *structured = job->loops->structured;
  if (exec->options->plain || exec->observer || exec->state->faults ||
      pc_count_points(job->loops->counts, structured->loop_count) < FEWEST_POINTS ||
      !memchr(structured->is_reduction, true, (size_t)structured->loop_count) || !match_body(job))
    return false;
  const pc_view *terms = &job->terms->view;
  return job->terms->storage != job->results->storage && pc_view_is_dense(terms) &&
         pc_view_is_dense(&job->results->view) && !pc_tensor_count_undefined(job->terms, NULL) &&
         !pc_tensor_count_undefined(job->results, NULL) && match_loops(job) &&
         (!pc_dtype_is_float(terms->dtype) || floats_suit(job));
}

// ---- Sums

// As for a contraction, the sizes and quanta of all terms decide, and not those of each sum.
static pc_status note_sums(const reduction *job) {
  const pc_view *view = &job->terms->view;
  pc_sum_bounds *bounds = job->exec->options->bounds;
  pc_sum_rule rule = {bounds, job->results->view.dtype, .terms = 1, .factor_count = 1,
                      .factors[0].dtype = view->dtype};
  for (int i = 0; i < job->nest.loop_count; i++)
    rule.terms *= job->nest.roles[i] == PC_REDUCE_TAP ? job->nest.loops[i].count : 1;
  pc_measure start = measure_all(&job->results->view), terms = {.quantum = INFINITY};
  bool is_exact = true, must_push;
  // Only bounds want to know more than that.
  for (int64_t first = 0, count = pc_view_count(view); first < count && (is_exact || bounds);
       first += MEASURED_AT_ONCE) {
    pc_merge_measures(
        &terms, pc_measure_elements((char *)view->data + (size_t)first * pc_dtype_size(view->dtype),
                                    view->dtype, pc_min(MEASURED_AT_ONCE, count - first)));
    is_exact =
        !terms.has_nonfinite && !start.has_nonfinite &&
        pc_every_order_is_exact(rule.dtype, (double)rule.terms * terms.largest + start.largest,
                                fmin(terms.quantum, start.quantum));
  }
  PC_TRY(pc_note_sum(job->exec, job->op, is_exact, &must_push));
  if (!bounds)
    return PC_OK;
  rule.quantum = terms.quantum;
  pc_note_sum_rule(&rule);
  return pc_sum_is_divided(job->op) ? pc_note_divided_sum(job->exec, job->op, &must_push) : PC_OK;
}

// The results are dense, so an offset is the index of its tally.
static void tally_terms(const reduction *job, pc_tallies *tallies) {
  const pc_reduce_nest *nest = &job->nest;
  pc_dtype dtype = nest->combiner.term_dtype;
  int64_t point[PC_MAX_MAP_SIZE] = {0};
  int64_t first = (nest->results - (char *)job->results->view.data) /
                  (int64_t)pc_dtype_size(nest->combiner.dtype);
  const pc_reduce_loop *last = &nest->loops[nest->loop_count - 1];
  do {
    int64_t term = 0, result = first;
    for (int i = 0; i < nest->loop_count - 1; i++) {
      term += point[i] * nest->loops[i].term_step;
      result += point[i] * nest->loops[i].result_step;
    }
    for (int64_t i = 0; i < last->count; i++, term += last->term_step, result += last->result_step)
      pc_tally_term(
          tallies, result,
          &(double){pc_float_decode(dtype, pc_load_bits(nest->terms, pc_dtype_size(dtype), term))});
  } while (pc_next_position(point, job->loops->counts, nest->loop_count - 1));
}

// ---- Running

// Makes the results undefined that the run wants to follow.
static pc_status mark_results(const reduction *job, bool nans, bool zeros) {
  const pc_view *view = &job->results->view;
  for (int64_t i = 0, count = nans || zeros ? pc_view_count(view) : 0; i < count; i++) {
    double value =
        pc_float_decode(view->dtype, pc_load_bits(view->data, pc_dtype_size(view->dtype), i));
    if (isnan(value) ? nans : value == 0 && zeros)
      PC_TRY(pc_tensor_set(job->results, i, (pc_scalar){.is_undefined = true}, job->exec->diag));
  }
  return PC_OK;
}

static pc_status run(const reduction *job) {
  pc_exec *exec = job->exec;
  const pc_sum_bounds *bounds = exec->options->bounds;
  __attribute__((cleanup(pc_close_reductions))) pc_reductions sums = {0};
  PC_TRY(pc_spend_ahead(
      exec->steps, pc_count_points(job->loops->counts, job->nest.loop_count) / PC_ELEMENTS_A_STEP,
      exec->diag));
  if (job->nest.combiner.adds && bounds && (bounds->math || bounds->mode != PC_NEAREST)) {
    PC_TRY(pc_open_reductions(exec, job->op, job->loops->counts, job->loops->tensors, &sums));
    tally_terms(job, pc_first_tallies(&sums));
  } else if (job->nest.combiner.adds && (bounds || !exec->discards_report)) {
    PC_TRY(note_sums(job));
  }
  bool has_nan = pc_run_reduction(&job->nest);
  exec->report->computed_nans += has_nan;
  PC_TRY(mark_results(job, has_nan && exec->options->marks_nans,
                      bounds && bounds->mode == PC_MARK_ZEROS && job->step->flags & PC_FLAG_NSZ));
  return pc_bound_reductions(exec, &sums);
}

pc_status pc_try_reduction(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                           bool *is_done) {
  reduction job = {exec, op, .loops = nest};
  *is_done = suits(&job);
  return *is_done ? run(&job) : PC_OK;
}
