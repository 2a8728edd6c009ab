#include "check/inputs/search/watch.h"

#include "check/compare/subject.h"
#include "interp/exec/exec.h"
#include "interp/ir/structured.h"

#include <stdlib.h>

typedef struct site {
  const pc_op *op;
  pc_goal *goal;
  bool is_wanted;
} site;

typedef struct watcher {
  pc_run_observer observer;
  int count, wanted; // Sites, by the address of their op; and those still to be seen.
  site *sites;
} watcher;

static int compare_sites(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const site *)a)->op, second = (uintptr_t)((const site *)b)->op;
  return (first > second) - (first < second);
}

static site *first_site(const watcher *state, const pc_op *op) {
  site *found =
      bsearch(&(site){.op = op}, state->sites, (size_t)state->count, sizeof(site), compare_sites);
  while (found && found > state->sites && found[-1].op == op)
    found--;
  return found;
}

// A callee has a goal for each call, and one run of the code answers all of them.
static void reach(watcher *state, const pc_op *op, const pc_block *block) {
  for (site *each = first_site(state, op);
       each && each < state->sites + state->count && each->op == op; each++) {
    if (each->goal->block != block || each->goal->state == PC_GOAL_REACHED)
      continue;
    each->goal->state = PC_GOAL_REACHED;
    state->wanted -= each->is_wanted;
  }
}

static bool is_indexed_copy(const pc_op *op) {
  return op->kind == PC_OP_EXT_GATHER || op->kind == PC_OP_EXT_SCATTER;
}

static void on_access(void *context, const pc_access *access) {
  // These read their mask for inactive lanes too.
  if (is_indexed_copy(access->op) && access->operand != pc_operand(access->op, 0))
    return;
  bool touches = !access->mask && pc_tensor_count(access->elements) > 0;
  if (access->mask) {
    PC_FOR_EACH_POSITION (lane, access->mask)
      touches |= pc_view_load(access->mask, lane) != 0;
  }
  if (touches)
    reach(context, access->op, NULL);
}

static bool has_points(const pc_exec *exec, const pc_structured *loops) {
  for (int i = 0; i < loops->operand_count; i++)
    if (loops->operands[i]->type->kind != PC_SCALAR &&
        pc_view_count(pc_view_of(exec, loops->operands[i])) == 0)
      return false;
  return true;
}

static pc_status before(void *context, pc_exec *exec, const pc_op *op, bool *skip) {
  watcher *state = context;
  (void)skip;
  if (op == op->parent->first && op->parent->parent)
    reach(state, op->parent->parent, op->parent);
  const site *own = first_site(state, op);
  if (own && pc_op_is(op->kind, PC_STRUCTURED) && has_points(exec, op->structured))
    reach(state, op, NULL);
  // Some ops list every element for an observer of accesses, which is slow.
  state->observer.access = own && (!op->regions[0] || is_indexed_copy(op)) ? on_access : NULL;
  return state->wanted > 0 ? PC_OK : PC_FAIL(exec->diag, PC_LIMIT, "all was seen");
}

static void on_branch(void *context, const pc_op *op, bool condition) {
  if (op->kind == PC_OP_IF && op->regions[!condition])
    reach(context, op, op->regions[!condition]);
}

static void on_loop(void *context, const pc_op *op, double trips) {
  if (trips > 0 && (op->kind == PC_OP_FOR || op->kind == PC_OP_FORALL))
    reach(context, op, op->regions[0]);
}

// The run has been judged already, so how it ends does not matter here.
static pc_status watch(const pc_model *model, const pc_function *function, watcher *state,
                       const pc_tensors *inputs, pc_diag *diag) {
  pc_tensors mapped = {0}, outputs = {0};
  pc_status status = pc_tensors_grow(&mapped, pc_function_input_count(function), diag);
  if (status == PC_OK)
    status = pc_tensors_grow(&outputs, pc_function_output_count(function), diag);
  for (int i = 0; i < mapped.count && status == PC_OK; i++)
    mapped.items[i] =
        pc_tensor_share(&inputs->items[pc_counterpart(model->request.reference, function, i)]);
  if (status == PC_OK)
    pc_run_with(function, NULL, mapped.items, mapped.count,
                &(pc_run_options){.observer = &state->observer}, outputs.items, NULL,
                &(pc_diag){0});
  pc_tensors_release(&mapped);
  pc_tensors_release(&outputs);
  return status;
}

pc_status pc_watch_runs(pc_model *model, const bool *is_wanted, const pc_tensors *inputs,
                        pc_diag *diag) {
  site *sites = malloc((size_t)(model->goal_count + 1) * sizeof *sites);
  pc_status status = sites ? PC_OK : PC_OUT_OF_MEMORY(diag);
  for (int side = 0; side < 2 && status == PC_OK; side++) {
    watcher state = {{&state, before, .branch = on_branch, .loop = on_loop}, .sites = sites};
    for (int i = 0; i < model->goal_count; i++) {
      pc_goal *goal = &model->goals[i];
      if (goal->kind != PC_GOAL_CODE || goal->is_of_subject != side ||
          goal->state == PC_GOAL_REACHED)
        continue;
      sites[state.count++] = (site){goal->op, goal, is_wanted[i]};
      state.wanted += is_wanted[i];
    }
    qsort(sites, (size_t)state.count, sizeof *sites, compare_sites);
    if (state.wanted > 0)
      status = watch(model, side ? model->request.other : model->request.reference, &state, inputs,
                     diag);
  }
  free(sites);
  return status;
}
