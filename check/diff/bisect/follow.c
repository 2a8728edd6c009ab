// Following one function through a log. Every version is held against the first, in order: a later
// pass may hide an earlier one's fault, so halving could name the wrong pass.
#include "check/diff/bisect/bisect.h"

#include "check/diff/bisect/unit.h"
#include "check/diff/case_folder.h"

#include <stdlib.h>

// With more changes to its callees than this between two of its own dumps, they are searched by
// halving after all. Else a caller of n functions would be run n times for each pass.
enum { MOST_CALLEE_STEPS = 16 };

typedef struct search {
  const pc_bisect *bisect;
  const pc_histories *histories;
  const pc_history *history;
  int *marks;
  pc_bisect_result *result;
  pc_given_inputs given;
  pc_point_pool pool;
  // `previous` is the last that was looked at. It is parsed only if its text was new.
  pc_unit reference, last_good, previous;
  bool is_previous_readable, has_changed, starts_late;
  pc_status obstacle_status;
} search;

static const pc_dump *dump_numbered(const search *state, int number) {
  return state->histories->dumps.items[number - 1];
}

static void move_unit(pc_unit *target, pc_unit *source) {
  pc_release_unit(target);
  *target = *source;
  *source = (pc_unit){0};
}

static bool has_bindings(const pc_function *function) {
  const pc_values *arguments = &function->body->arguments;
  return arguments->count > 0 && arguments->items[arguments->count - 1]->binding;
}

static pc_status take_as_reference(search *state, const pc_dump *dump, pc_unit *unit,
                                   const char *reason, pc_diag *diag) {
  pc_bisect_result *result = state->result;
  *(result->first ? &result->restart : &result->first) = result->last_good = dump;
  result->restart_reason = reason;
  state->starts_late |= !result->restart && result->unreadable;
  pc_release_unit(&state->last_good);
  move_unit(&state->reference, unit);
  pc_tensors_release(&state->given);
  pc_point_pool_release(&state->pool);
  return pc_read_given_inputs(state->reference.function, state->bisect->values,
                              result->has_given_inputs ? state->bisect->value_count : 0,
                              &state->given, diag);
}

// Fills the result's sweep, whose verdict says whether the unit is wrong.
static pc_status run_unit(search *state, const pc_unit *unit, pc_diag *diag) {
  pc_sweep_result *result = &state->result->sweep;
  const pc_unit *good = state->last_good.function ? &state->last_good : &state->reference;
  result->verdict.failure = PC_NO_FAILURE;
  // Many passes change only names, or attributes that do not affect the result.
  if (pc_prints_the_same(good->function, unit->function))
    return PC_OK;
  pc_sweep sweep = state->bisect->sweep;
  sweep.reference = state->reference.function;
  sweep.given = &state->given;
  sweep.pool = &state->pool;
  pc_subject subject = pc_function_subject(unit->function);
  pc_sweep_result_release(result);
  return pc_sweep_subject(&sweep, &subject, result, diag);
}

static void note_unreadable(search *state, const pc_dump *dump, pc_status status,
                            const pc_diag *reason) {
  pc_bisect_result *result = state->result;
  result->unreadable++;
  if (!pc_bisect_ends_unjudged(result)) {
    result->obstacle = dump;
    result->obstacle_reason = *reason;
    state->obstacle_status = status;
  }
}

static void fail_as_invalid(pc_bisect_result *result, const pc_diag *reason) {
  pc_sweep_result_release(&result->sweep);
  result->sweep = (pc_sweep_result){.verdict = {PC_INVALID_OUTPUT, .detail = *reason}};
}

// For a unit whose text is new. An error ends the search.
static pc_status judge_unit(search *state, const pc_dump *dump, pc_unit *unit, pc_diag *diag) {
  pc_bisect_result *result = state->result;
  pc_diag reason;
  pc_status status = pc_parse_unit(unit, state->bisect->name, &reason);
  state->is_previous_readable = true;
  if (status == PC_OK && !result->first)
    return take_as_reference(state, dump, unit, NULL, diag);
  if (status == PC_OK && has_bindings(unit->function) && !has_bindings(state->reference.function))
    return take_as_reference(state, dump, unit, "its arguments became bindings", diag);
  if (status == PC_OK) {
    status = run_unit(state, unit, &reason);
    if ((status != PC_OK || result->sweep.verdict.failure) && unit->symbols[0]->dump == dump &&
        unit->symbols[0]->may_be_namesake) {
      pc_sweep_result_release(&result->sweep);
      result->sweep = (pc_sweep_result){0};
      return take_as_reference(state, dump, unit,
                               "it differs, but the passes start again, so it may be a namesake",
                               diag);
    }
  } else if (result->first && pc_shows_invalid_ir(status, &reason, unit->is_whole)) {
    fail_as_invalid(result, &reason);
    status = PC_OK;
  }
  if (status != PC_OK) {
    state->is_previous_readable = false;
    result->sweep.verdict.failure = PC_NO_FAILURE;
    note_unreadable(state, dump, status, &reason);
    return PC_OK;
  }
  result->judged++;
  *(result->sweep.verdict.failure ? &result->culprit : &result->last_good) = dump;
  if (!result->culprit)
    move_unit(&state->last_good, unit);
  return PC_OK;
}

static pc_status gather(search *state, int number, pc_unit *unit, pc_diag *diag) {
  return pc_gather_unit(state->histories, state->history, number, ++*state->marks, unit, diag);
}

static pc_status visit(search *state, int number, pc_diag *diag) {
  pc_bisect_result *result = state->result;
  const pc_dump *dump = dump_numbered(state, number);
  pc_unit unit;
  pc_status status = gather(state, number, &unit, diag);
  bool is_new = status == PC_OK && !pc_units_have_same_text(&unit, &state->previous);
  state->has_changed |= is_new && state->previous.count;
  move_unit(&state->previous, &unit);
  PC_TRY(status);
  if (is_new) {
    status = gather(state, number, &unit, diag);
    status = status == PC_OK ? judge_unit(state, dump, &unit, diag) : status;
    pc_release_unit(&unit);
  } else if (state->is_previous_readable) {
    result->judged++;
    result->last_good = dump;
  } else {
    result->unreadable++;
  }
  return status;
}

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

typedef struct changes {
  pc_arena arena;
  const pc_unit *unit;
  int after, before;
  int count, *dumps;
} changes;

static void list_changes(void *context) {
  changes *list = context;
  for (int i = 1; i < list->unit->count; i++) {
    const pc_history *callee = list->unit->symbols[i]->history;
    int at = 0;
    if (callee)
      pc_version_at(callee, list->after, &at);
    while (callee && ++at < callee->count &&
           callee->versions[at]->dump->section.number < list->before)
      if (callee->versions[at]->text != callee->versions[at - 1]->text)
        PC_APPEND(&list->arena, list->dumps, list->count,
                  callee->versions[at]->dump->section.number);
  }
  if (list->count)
    qsort(list->dumps, (size_t)list->count, sizeof *list->dumps, by_value);
}

// The last of the changes is wrong. Makes the first such the culprit.
static pc_status halve(search *state, const changes *list, pc_diag *diag) {
  pc_bisect_result *result = state->result;
  int low = 0, high = list->count - 1;
  while (low < high) {
    int middle = low + (high - low) / 2;
    result->culprit = NULL;
    pc_release_unit(&state->previous);
    PC_TRY(visit(state, list->dumps[middle], diag));
    *(result->culprit ? &high : &low) = middle + !result->culprit;
  }
  result->culprit = NULL;
  pc_release_unit(&state->previous);
  return visit(state, list->dumps[high], diag);
}

// Visits the dumps between these two in which a function pass changed a callee.
static pc_status visit_callees(search *state, int after, int before, pc_diag *diag) {
  changes list = {.unit = &state->previous, .after = after, .before = before};
  pc_status status = pc_arena_guard(&list.arena, list_changes, &list, diag);
  bool skips = list.count > MOST_CALLEE_STEPS;
  for (int i = skips ? list.count - 1 : 0;
       i < list.count && status == PC_OK && !state->result->culprit; i++)
    status = visit(state, list.dumps[i], diag);
  if (status == PC_OK && skips && state->result->culprit)
    status = halve(state, &list, diag);
  pc_arena_free(&list.arena);
  return status;
}

static pc_status search_log(search *state, pc_diag *diag) {
  const pc_history *history = state->history;
  pc_bisect_result *result = state->result;
  for (int i = 0; i < history->count && !result->culprit; i++) {
    int number = history->versions[i]->dump->section.number;
    int next = i + 1 < history->count ? history->versions[i + 1]->dump->section.number : INT32_MAX;
    PC_TRY(visit(state, number, diag));
    if (!result->culprit)
      PC_TRY(visit_callees(state, number, next, diag));
  }
  if (history->dropped_in && !result->culprit) {
    pc_diag_set(diag, "the pass drops the public function @%.*s",
                PC_SPAN_ARGS(result->function->name));
    fail_as_invalid(result, diag);
    result->culprit = history->dropped_in;
  }
  return PC_OK;
}

// The passes at the ends of a function's history need a dump on their other side.
static pc_status require_both_ends(const search *state, const pc_history *history, pc_diag *diag) {
  const pc_dump *first = history->versions[0]->dump,
                *last = history->versions[history->count - 1]->dump;
  if (!first->section.is_before && !first->partner)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "there is no dump of @%.*s before %.*s, so that pass is not judged; add "
                   "--mlir-print-ir-before-all",
                   PC_SPAN_ARGS(history->versions[0]->name), PC_SPAN_ARGS(first->section.pass));
  if (last->section.is_before && !last->partner && !state->histories->omits_unchanged)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "there is no whole dump of @%.*s after %.*s, so that pass is not judged",
                   PC_SPAN_ARGS(history->versions[0]->name), PC_SPAN_ARGS(last->section.pass));
  return PC_OK;
}

static pc_status find_gap(const search *state, pc_diag *diag) {
  const pc_bisect_result *result = state->result;
  pc_span name = result->function->name;
  // Text that no pass changed needs no reading.
  if (state->has_changed && pc_bisect_ends_unjudged(result)) {
    *diag = result->obstacle_reason;
    if (result->last_good)
      pc_diag_prefix(diag, "@%.*s could be judged only as far as dump %d", PC_SPAN_ARGS(name),
                     result->last_good->section.number);
    else
      pc_diag_prefix(diag, "no pass could be judged");
    return state->obstacle_status == PC_UNDEFINED ? PC_UNDEFINED : PC_UNSUPPORTED;
  }
  const pc_dump *gap_end = result->restart      ? result->restart
                           : state->starts_late ? result->first
                                                : NULL;
  if (gap_end)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the steps of @%.*s up to dump %d could not be judged",
                   PC_SPAN_ARGS(name), gap_end->section.number);
  for (int i = 0; i < state->previous.count; i++)
    if (state->previous.symbols[i]->history)
      PC_TRY(require_both_ends(state, state->previous.symbols[i]->history, diag));
  return PC_OK;
}

void pc_follow_function(const pc_bisect *bisect, const pc_histories *histories,
                        const pc_history *history, int *marks, pc_bisect_result *result) {
  search state = {bisect, histories, history, .result = result};
  state.marks = marks;
  result->function = history->in_module ? history->in_module : history->versions[0];
  result->status = search_log(&state, &result->gap);
  if (result->culprit && history->is_guessed) {
    result->culprit = NULL;
    result->sweep.verdict.failure = PC_NO_FAILURE;
    result->status = PC_FAIL(&result->gap, PC_UNSUPPORTED,
                             "threads have mixed the dumps of several functions called @%.*s; make "
                             "the log with --mlir-disable-threading",
                             PC_SPAN_ARGS(result->function->name));
  }
  if (result->status == PC_OK && !result->culprit)
    result->status = find_gap(&state, &result->gap);
  pc_tensors_release(&state.given);
  pc_point_pool_release(&state.pool);
  pc_release_unit(&state.reference);
  pc_release_unit(&state.last_good);
  pc_release_unit(&state.previous);
}
