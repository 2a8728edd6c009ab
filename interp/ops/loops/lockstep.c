#include "interp/ops/loops/lockstep.h"

#include "interp/exec/speculation.h"
#include "interp/ops/loops/forall.h"
#include "interp/ops/loops/scf.h"
#include "interp/ops/loops/shared_tensor.h"
#include "interp/ops/loops/threads.h"
#include "interp/ops/tiling/inner_tiled.h"

#include <stdlib.h>

enum { MAX_THREADS = 1024 };

// One op, as the threads that have reached it run it together.
typedef struct step {
  const pc_threads *threads;
  const bool *is_here; // For each thread.
  const pc_op *op;
  const pc_block *block; // The region that is running.
  void *state;
} step;

// Something that one thread does in its turn.
typedef pc_status (*action)(const step *at, int thread);

static pc_status run_together(const step *at);

// Up to `end`, which ends the block or needs the other threads.
static pc_status run_alone(pc_exec *exec, const pc_op *first, const pc_op *end) {
  for (const pc_op *op = first; op != end; op = op->next) {
    pc_status status = pc_run_op(exec, op);
    PC_TRY(status == PC_UNDEFINED ? pc_defer_fault(exec, op) : status);
  }
  if (!exec->state->faults)
    return PC_OK;
  return end->is_lockstep ? pc_check_operands_computed(exec, end)
                          : pc_check_yield_computed(exec, end);
}

static pc_status take_turn(const step *at, int thread, action before, const pc_op *first,
                           const pc_op *end, action after) {
  pc_begin_turn(at->threads, thread);
  if (before)
    PC_TRY(before(at, thread));
  PC_TRY(run_alone(at->threads->exec, first, end));
  if (after)
    PC_TRY(after(at, thread));
  pc_end_turn(at->threads, thread);
  return PC_OK;
}

static pc_status take_turns(const step *at, action before, const pc_op *first, const pc_op *end,
                            action after) {
  bool has_work = before || after || first != end || at->threads->exec->state->faults;
  for (int thread = 0; has_work && thread < at->threads->count; thread++)
    if (at->is_here[thread])
      PC_TRY(take_turn(at, thread, before, first, end, after));
  return PC_OK;
}

static pc_status each_thread(const step *at, action act) {
  for (int thread = 0; thread < at->threads->count; thread++) {
    if (!at->is_here[thread])
      continue;
    pc_begin_turn(at->threads, thread);
    PC_TRY(act(at, thread));
    pc_end_turn(at->threads, thread);
  }
  return PC_OK;
}

// Each thread does `enter` before the block's first op, and `leave` in place of its terminator.
static pc_status run_block(const step *at, action enter, action leave) {
  const pc_block *block = at->block;
  for (const pc_op *first = block->first, *end = first;; first = end = end->next, enter = NULL) {
    while (end != block->last && !end->is_lockstep)
      end = end->next;
    PC_TRY(take_turns(at, enter, first, end, end == block->last ? leave : NULL));
    if (end == block->last)
      return PC_OK;
    PC_TRY(run_together(&(step){at->threads, at->is_here, .op = end}));
  }
}

static int count_here(const bool *is_here, int first, int end) {
  int count = 0;
  for (int thread = first; thread < end; thread++)
    count += is_here[thread];
  return count;
}

// ---- scf.if and scf.for

static pc_status yield_results(const step *at, int thread) {
  (void)thread;
  pc_yield(at->threads->exec, at->block, &at->op->results);
  return PC_OK;
}

static pc_status read_condition(const step *at, int thread) {
  int64_t condition = 0;
  PC_TRY(pc_read_indices(at->threads->exec, &at->op->operands[0], &condition));
  PC_NOTIFY(at->threads->exec, branch, at->op, condition != 0);
  ((bool *)at->state)[thread] = condition;
  return PC_OK;
}

static pc_status run_if(step at) {
  bool conditions[MAX_THREADS] = {0}, takes_branch[MAX_THREADS];
  at.state = conditions;
  PC_TRY(each_thread(&at, read_condition));
  for (int r = 0; r < PC_MAX_REGIONS && at.op->regions[r]; r++) {
    for (int thread = 0; thread < at.threads->count; thread++)
      takes_branch[thread] = at.is_here[thread] && conditions[thread] == (r == 0);
    if (count_here(takes_branch, 0, at.threads->count))
      PC_TRY(run_block(&(step){at.threads, takes_branch, at.op, .block = at.op->regions[r]}, NULL,
                       yield_results));
  }
  return PC_OK;
}

static pc_status begin_for(const step *at, int thread) {
  return pc_for_begin(at->threads->exec, at->op, (pc_for *)at->state + thread);
}

static pc_status begin_for_trip(const step *at, int thread) {
  pc_for_bind(at->threads->exec, (pc_for *)at->state + thread);
  return PC_OK;
}

static pc_status end_for_trip(const step *at, int thread) {
  pc_for_advance(at->threads->exec, (pc_for *)at->state + thread);
  return PC_OK;
}

static pc_status run_trips(step at) {
  pc_exec *exec = at.threads->exec;
  const pc_for *loops = at.state;
  PC_TRY(each_thread(&at, begin_for));
  double most = 0;
  for (int thread = 0; thread < at.threads->count; thread++)
    most = loops[thread].trips > most ? loops[thread].trips : most;

  bool continues[MAX_THREADS];
  at.is_here = continues;
  at.block = at.op->regions[0];
  PC_OPEN_LOOP(loop, exec, at.op, most);
  while ((double)loop.begun < most) {
    for (int thread = 0; thread < at.threads->count; thread++)
      continues[thread] = (double)loop.begun < loops[thread].trips;
    PC_TRY(pc_begin_trip(exec, &loop));
    PC_TRY(run_block(&at, begin_for_trip, end_for_trip));
  }
  return PC_OK;
}

static pc_status run_for(step at) {
  pc_for *loops = at.state = calloc((size_t)at.threads->count, sizeof *loops);
  pc_status status = loops ? run_trips(at) : PC_OUT_OF_MEMORY(at.threads->exec->diag);
  free(loops);
  return status;
}

// ---- scf.forall: each thread that reaches it becomes one thread for each iteration.

typedef struct foralls {
  pc_forall *loops; // One for each of those that reach it.
  int count, iterations;
} foralls;

static void end_foralls(foralls *all) {
  for (int i = 0; all->loops && i < all->count; i++)
    pc_forall_end(&all->loops[i]);
  free(all->loops);
}

static pc_status begin_forall(const step *at, int thread) {
  foralls *all = at->state;
  pc_forall *loop = &all->loops[thread];
  PC_TRY(pc_forall_begin(at->threads->exec, at->op, loop));
  double iterations = pc_count_points(loop->counts, loop->rank);
  if (iterations * all->count > MAX_THREADS)
    return PC_FAIL(at->threads->exec->diag, PC_UNSUPPORTED,
                   "more than %d threads that wait for each other are not supported", MAX_THREADS);
  if (all->iterations >= 0 && all->iterations != (int)iterations)
    return PC_FAIL(at->threads->exec->diag, PC_UNSUPPORTED,
                   "subgroups with different numbers of lanes are not supported");
  all->iterations = (int)iterations;
  return PC_OK;
}

static pc_status begin_iteration(const step *at, int thread) {
  const foralls *all = at->state;
  const pc_forall *loop = &all->loops[thread / all->iterations];
  int64_t iteration[PC_MAX_INDICES] = {0}, rest = thread % all->iterations;
  for (int i = 0; i < loop->rank; i++) {
    int64_t d = pc_op_list(at->op, PC_FORALL_ORDER)->ints[i];
    iteration[d] = rest % loop->counts[d];
    rest /= loop->counts[d];
  }
  PC_NOTIFY(at->threads->exec, trip, at->op, thread % all->iterations);
  pc_forall_bind(at->threads->exec, loop, iteration);
  return PC_OK;
}

static pc_status end_iteration(const step *at, int thread) {
  const foralls *all = at->state;
  return pc_forall_insert(at->threads->exec, &all->loops[thread / all->iterations]);
}

static pc_status run_forall(step at) {
  pc_exec *exec = at.threads->exec;
  __attribute__((cleanup(end_foralls))) foralls all = {
      calloc((size_t)at.threads->count, sizeof(pc_forall)), at.threads->count, .iterations = -1};
  if (!all.loops)
    return PC_OUT_OF_MEMORY(exec->diag);
  at.state = &all;
  PC_TRY(each_thread(&at, begin_forall));
  PC_NOTIFY(exec, loop, at.op, all.iterations);
  if (all.iterations <= 0)
    return PC_OK;

  __attribute__((cleanup(pc_threads_release))) pc_threads threads = {0};
  PC_TRY(pc_threads_fork(at.threads, all.iterations, &threads));
  bool is_here[MAX_THREADS];
  for (int thread = 0; thread < threads.count; thread++)
    is_here[thread] = at.is_here[thread / all.iterations];
  return run_block(&(step){&threads, is_here, at.op, at.op->regions[0], &all}, begin_iteration,
                   end_iteration);
}

// ---- Barriers

static pc_status require_all_threads(const step *at) {
  int count = count_here(at->is_here, 0, at->threads->count);
  if (count < at->threads->count)
    return PC_UNDEFINED_BEHAVIOUR(at->threads->exec, "only %d of %d threads reach this barrier",
                                  count, at->threads->count);
  return PC_OK;
}

typedef struct barrier {
  int count;                // Of its results.
  pc_shared_tensor *shared; // For each result.
  pc_tensor *inputs;        // For each thread and result: what the region started from.
} barrier;

static pc_status enter_region(const step *at, int thread) {
  const pc_exec *exec = at->threads->exec;
  const barrier *state = at->state;
  const pc_values *inputs = &at->op->operands[0];
  for (int i = 0; i < inputs->count; i++) {
    if (i < state->count && inputs->items[i]->type->kind == PC_TENSOR)
      state->inputs[thread * state->count + i] =
          pc_tensor_share(&pc_cell_of(exec, inputs->items[i])->tensor);
    pc_take(exec, at->op, inputs->items[i], pc_cell_of(exec, at->block->arguments.items[i]));
  }
  return PC_OK;
}

static pc_status leave_region(const step *at, int thread) {
  const pc_exec *exec = at->threads->exec;
  const barrier *state = at->state;
  pc_yield(exec, at->block, &at->op->results);
  for (int i = 0; i < state->count; i++) {
    const pc_value *result = at->op->results.items[i];
    if (result->type->kind != PC_TENSOR)
      continue;
    PC_TRY(pc_merge_changes(exec, &state->inputs[thread * state->count + i],
                            &pc_cell_of(exec, result)->tensor, &state->shared[i]));
    // Later threads add their changes to the same storage.
    *pc_vacate(exec, result) = pc_tensor_share(&state->shared[i].merged);
  }
  return PC_OK;
}

static pc_status run_barrier_region(step at) {
  PC_TRY(require_all_threads(&at));
  int count = at.op->results.count, input_count = at.threads->count * count;
  barrier state = {count, calloc((size_t)count + 1, sizeof *state.shared),
                   calloc((size_t)input_count + 1, sizeof *state.inputs)};
  at.state = &state;
  at.block = at.op->regions[0];
  pc_status status = state.shared && state.inputs ? run_block(&at, enter_region, leave_region)
                                                  : PC_OUT_OF_MEMORY(at.threads->exec->diag);
  for (int i = 0; state.shared && i < count; i++)
    pc_shared_tensor_release(&state.shared[i]);
  for (int i = 0; state.inputs && i < input_count; i++)
    pc_tensor_drop(&state.inputs[i]);
  free(state.shared);
  free(state.inputs);
  return status;
}

// Nothing says what a tensor was before the threads changed it, so the changes cannot be merged.
static pc_status pass_value_barrier(const step *at, int thread) {
  (void)thread;
  if (pc_operand_type(at->op, 0)->kind == PC_TENSOR)
    return PC_FAIL(at->threads->exec->diag, PC_UNSUPPORTED,
                   "in an scf.forall over threads, this is supported only for vectors");
  return pc_eval_barrier(at->threads->exec, at->op);
}

// Outside a forall over threads there is one thread, and nothing to wait for.
pc_status pc_eval_barrier_region(pc_exec *exec, const pc_op *op) {
  const pc_block *body = op->regions[0];
  for (int i = 0; i < body->arguments.count; i++)
    pc_take(exec, op, op->operands[0].items[i], pc_cell_of(exec, body->arguments.items[i]));
  PC_TRY(pc_run_block(exec, body));
  pc_yield(exec, body, &op->results);
  return PC_OK;
}

// ---- Matrix instructions

static pc_status run_inner_tiled(const step *at) {
  const pc_threads *threads = at->threads;
  const pc_inner_tiled *tiled = at->op->tiled;
  for (int first = 0; first < threads->count; first += tiled->lane_count) {
    int count =
        count_here(at->is_here, first, (int)pc_min(first + tiled->lane_count, threads->count));
    if (count == 0)
      continue;
    if (count < tiled->lane_count)
      return PC_UNDEFINED_BEHAVIOUR(threads->exec, "only %d of the subgroup's %d lanes are here",
                                    count, tiled->lane_count);
    pc_lane_tiles lanes[PC_MAX_MATRIX_LANES];
    for (int lane = 0; lane < count; lane++) {
      for (int i = 0; i < 3; i++)
        lanes[lane].operands[i] =
            &pc_thread_cell(threads, first + lane, tiled->product.operands[i])->tensor;
      lanes[lane].result = &pc_thread_cell(threads, first + lane, pc_result(at->op))->tensor;
    }
    PC_TRY(pc_multiply_tiles(threads->exec, at->op, lanes));
  }
  return PC_OK;
}

// ---- Any op that the threads run together

static pc_status evaluate(const step *at) {
  switch (at->op->kind) {
  case PC_OP_IF:
    return run_if(*at);
  case PC_OP_FOR:
    return run_for(*at);
  case PC_OP_FORALL:
    if (at->op->mapping != PC_TO_LANES)
      break;
    return run_forall(*at);
  case PC_OP_BARRIER_REGION:
    return run_barrier_region(*at);
  case PC_OP_VALUE_BARRIER:
    PC_TRY(require_all_threads(at));
    return each_thread(at, pass_value_barrier);
  case PC_OP_INNER_TILED:
    return run_inner_tiled(at);
  default:
    break;
  }
  return PC_FAIL(at->threads->exec->diag, PC_UNSUPPORTED,
                 "threads that wait for each other inside this op are not supported");
}

static pc_status observe_before(const step *at, int thread) {
  (void)thread;
  pc_exec *exec = at->threads->exec;
  bool skip = false; // The other threads need this one's part, so it is run anyway.
  return exec->observer->before(exec->observer->state, exec, at->op, &skip);
}

static pc_status observe_after(const step *at, int thread) {
  (void)thread;
  const pc_exec *exec = at->threads->exec;
  return exec->observer->after(exec->observer->state, exec, at->op);
}

static pc_status run_together(const step *at) {
  pc_exec *exec = at->threads->exec;
  pc_status status = PC_OBSERVES(exec, before) ? each_thread(at, observe_before) : PC_OK;
  if (status == PC_OK)
    status = evaluate(at);
  if (status == PC_OK && PC_OBSERVES(exec, after))
    status = each_thread(at, observe_after);
  if (status != PC_OK && exec->diag->line == 0)
    pc_diag_blame(exec->diag, exec->function->program, at->op);
  return status;
}

pc_status pc_run_in_lockstep(pc_exec *exec, const pc_op *forall) {
  __attribute__((cleanup(pc_kept_values_release))) pc_kept_values kept = {0};
  PC_TRY(pc_find_kept_values(exec, forall, &kept));
  return run_forall((step){&(pc_threads){exec, &kept, .count = 1}, (bool[]){true}, .op = forall});
}
