// The search runs backwards. A pass may leave something for a later one to repair, such as barriers
// to insert, so the cause of a failure is the start of the run of failures that reaches the end.
#include "check/compile/stages.h"

#include "check/compile/compiler.h"
#include "interp/host/trace.h"

#include <inttypes.h>
#include <stdlib.h>

// A failure lasts, so most of the stages after its start need not be run.
enum { LONGEST_LEAP = 16, LEAP_RATIO = 4 };

typedef struct judgement {
  bool is_tried, is_judged;
  pc_failure failure;
  pc_diag *detail; // Unless it agrees.
} judgement;

typedef struct search {
  const pc_sweep *sweep;
  const pc_compile_history *history;
  pc_stage_results *results;
  judgement *stages;
  pc_program *program; // Of the stage being judged,
  bool has_stopped;    // and whether it is that which gave no verdict.
  pc_subject subject;  // Runs it.
  pc_tensors largest;  // Of the sweep's largest sets of inputs the first, whose data is exact.
  pc_reference reference;
} search;

pc_dump_label pc_label_dump(const pc_dump_section *dump) {
  pc_dump_label label = {.number = dump->number, .line = dump->line, .is_before = dump->is_before};
  // Its options, and the op that it ran on, are in the log.
  int length = 0;
  while ((size_t)length < dump->pass.length && dump->pass.start[length] != '{' &&
         strncmp(dump->pass.start + length, " ('", 3) != 0)
    length++;
  snprintf(label.pass, sizeof label.pass, "%.*s", length, dump->pass.start);
  return label;
}

static pc_dump_label label_stage(const search *state, int stage) {
  const pc_stage *own = &state->history->stages[stage];
  pc_dump_label label = pc_label_dump(&own->dump);
  if (own->changed.length)
    snprintf(label.part, sizeof label.part, "%.*s", PC_SPAN_ARGS(own->changed));
  return label;
}

static pc_dump_fault fault_of(const search *state, int stage) {
  const judgement *own = &state->stages[stage];
  return (pc_dump_fault){label_stage(state, stage), own->failure, *own->detail};
}

static pc_status keep_if_largest(search *state, const pc_request *request, pc_diag *diag) {
  pc_tensors inputs = {request->input_count, (pc_tensor *)request->inputs};
  if (state->reference.function ||
      (state->largest.count && pc_tensors_count(&inputs) <= pc_tensors_count(&state->largest)))
    return PC_OK;
  pc_tensors_release(&state->largest);
  PC_TRY(pc_tensors_grow(&state->largest, inputs.count, diag));
  for (int i = 0; i < inputs.count; i++)
    PC_TRY(pc_tensor_clone(&inputs.items[i], &state->largest.items[i], diag));
  return PC_OK;
}

static pc_status run_program(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *diag) {
  search *state = self->state;
  PC_TRY(keep_if_largest(state, request, diag));
  pc_status status =
      pc_run_compiled(state->program, state->sweep->reference->name, request, response, diag);
  state->has_stopped = status == PC_UNSUPPORTED || status == PC_LIMIT;
  return status;
}

static pc_status load_stage(search *state, int stage, pc_diag *diag) {
  pc_program_free(state->program);
  pc_status status = pc_stage_program(state->history, stage, &state->program, NULL, diag);
  state->has_stopped = status != PC_OK;
  return status;
}

// `status` and `diag` are what judging the stage gave.
static pc_status record(search *state, int stage, pc_status status, const pc_verdict *verdict,
                        pc_diag *diag) {
  judgement *own = &state->stages[stage];
  *own =
      (judgement){true, status == PC_OK, status == PC_OK ? verdict->failure : PC_NO_FAILURE, NULL};
  *(own->is_judged ? &state->results->judged : &state->results->unjudged) += 1;
  if (own->is_judged && !own->failure)
    return PC_OK;
  own->detail = malloc(sizeof *own->detail);
  if (!own->detail)
    return PC_OUT_OF_MEMORY(diag);
  *own->detail = own->is_judged ? verdict->detail : *diag;
  return PC_OK;
}

static pc_status sweep_stage(search *state, int stage, pc_diag *diag) {
  pc_sweep_result *result = &state->results->sweep;
  pc_sweep_result_release(result);
  pc_status status = load_stage(state, stage, diag);
  if (status == PC_OK)
    status = pc_sweep_subject(state->sweep, &state->subject, result, diag);
  return status == PC_OK || state->has_stopped
             ? record(state, stage, status, &result->verdict, diag)
             : status;
}

static pc_status try_stage(search *state, int stage, pc_diag *diag) {
  if (state->stages[stage].is_tried)
    return PC_OK;
  pc_verdict verdict = {0};
  pc_status status = load_stage(state, stage, diag);
  if (status == PC_OK)
    status = pc_judge(&state->reference, &state->subject, NULL, &verdict, diag);
  return record(state, stage, status, &verdict, diag);
}

static bool agrees(const judgement *stage) { return stage->is_judged && !stage->failure; }

// Goes back from `*stage`, which fails, for as long as the stages fail in that way or cannot be
// judged. `*stage` ends at the earliest of those failures, and `*before` at the stage that stopped
// it.
static pc_status go_back(search *state, int first, int leap, int *stage, int *before,
                         pc_diag *diag) {
  pc_failure failure = state->stages[*stage].failure;
  while (leap > 1) {
    bool is_inside = *stage - leap >= first;
    if (is_inside)
      PC_TRY(try_stage(state, *stage - leap, diag));
    if (is_inside && state->stages[*stage - leap].failure == failure)
      *stage -= leap;
    else
      leap /= LEAP_RATIO;
  }
  for (*before = *stage - 1; *before >= first; --*before) {
    PC_TRY(try_stage(state, *before, diag));
    if (state->stages[*before].failure == failure)
      *stage = *before;
    else if (state->stages[*before].is_judged)
      break;
  }
  return PC_OK;
}

// `*good` ends at the last stage that agrees, or before `first`.
static pc_status find_cause(search *state, int first, int last, int leap, int *good,
                            pc_diag *diag) {
  pc_stage_results *results = state->results;
  for (int stage = last;; stage = *good) {
    bool is_last_run = stage == last;
    PC_TRY(go_back(state, first, leap, &stage, good, diag));
    if (*good < first || agrees(&state->stages[*good])) {
      results->culprit = fault_of(state, stage);
      return PC_OK;
    }
    if (is_last_run)
      results->changed = fault_of(state, stage);
  }
}

static void find_others(const search *state, int first, int good) {
  pc_stage_results *results = state->results;
  for (int stage = first; stage < state->history->stage_count; stage++) {
    const judgement *own = &state->stages[stage];
    bool is_result = own->failure == PC_WRONG_VALUE || own->failure == PC_WRONG_SHAPE;
    if (own->failure && stage < good &&
        (!results->repaired.failure ||
         (is_result && results->repaired.failure == PC_NEW_UNDEFINED_BEHAVIOUR)))
      results->repaired = fault_of(state, stage);
    if (own->is_tried && !own->is_judged &&
        (!results->obstacle.dump.number ||
         (stage > good && results->obstacle.dump.number < results->last_good.number)))
      results->obstacle = fault_of(state, stage);
  }
}

static void describe_writer(const pc_program *program, const pc_writer *found,
                            pc_wrong_writer *writer) {
  pc_diag place = {0};
  const pc_op *op = found->store ? found->store : found->command;
  pc_diag_locate(&place, &program->source, op->location);
  char *text = writer->description;
  size_t size = sizeof writer->description;
  writer->has_thread = found->store;
  memcpy(writer->workgroup, found->workgroup, sizeof writer->workgroup);
  memcpy(writer->thread, found->thread, sizeof writer->thread);
  if (found->store)
    snprintf(text, size, "workgroup %.70s, thread %.70s of @%.200s, by the %s on line %d",
             pc_format_list(found->workgroup, 3).text, pc_format_list(found->thread, 3).text,
             found->dispatch, pc_op_name(op->kind), place.line);
  else if (found->dispatch)
    snprintf(text, size, "%s@%.200s", found->is_launched ? "no thread of " : "", found->dispatch);
  else if (op->kind == PC_OP_RESOURCE_ALLOCA)
    snprintf(text, size, "nothing");
  else
    snprintf(text, size, "the %s on line %d", pc_op_name(op->kind), place.line);
}

// For the stage that is loaded.
static pc_status find_writer(const search *state, pc_diag *diag) {
  const pc_sweep_result *sweep = &state->results->sweep;
  pc_view shape = state->reference.outputs.items[sweep->verdict.output].view;
  pc_view_set_dense_strides(&shape);
  const pc_function *entry;
  pc_writer found;
  PC_TRY(pc_program_function(state->program, state->sweep->reference->name, &entry, diag));
  PC_TRY(pc_find_writer(entry, &sweep->inputs, sweep->verdict.output,
                        pc_view_offset(&shape, sweep->verdict.first), &found, diag));
  if (found.command)
    describe_writer(state->program, &found, &state->results->writer);
  return PC_OK;
}

static pc_status search_stages(search *state, int first, pc_search how, pc_diag *diag) {
  pc_stage_results *results = state->results;
  int end = state->history->stage_count - 1, last = end;
  for (; last >= (how == PC_ONLY_THE_LAST ? end : first); last--) {
    PC_TRY(sweep_stage(state, last, diag));
    if (state->stages[last].is_judged)
      break;
  }
  results->gap =
      last < end && state->stages[end].detail ? *state->stages[end].detail : state->history->gap;
  if (results->judged == 0) {
    *diag = results->gap;
    return end < first ? PC_FAIL(diag, PC_UNSUPPORTED,
                                 "%s has only one form of the program, so "
                                 "there is nothing to compare",
                                 state->history->name)
                       : PC_UNSUPPORTED;
  }
  results->last = label_stage(state, last);
  pc_failure failure = results->sweep.verdict.failure;
  if (how == PC_ONLY_THE_LAST)
    return PC_OK;

  PC_TRY(pc_run_reference(state->sweep->reference,
                          failure ? &results->sweep.inputs : &state->largest, &state->reference,
                          diag));
  if (failure == PC_WRONG_VALUE)
    PC_TRY(find_writer(state, diag));
  for (int stage = first; how == PC_EVERY_STAGE && stage < last; stage++)
    PC_TRY(try_stage(state, stage, diag));
  int good = last;
  if (failure)
    PC_TRY(find_cause(state, first, last, how == PC_EVERY_STAGE ? 1 : LONGEST_LEAP, &good, diag));
  if (good >= 0)
    results->last_good = label_stage(state, good);
  find_others(state, first, good);
  return PC_OK;
}

pc_status pc_judge_stages(const pc_sweep *sweep, const pc_compile_history *history, int first,
                          pc_search how, unsigned math, pc_stage_results *results, pc_diag *diag) {
  *results = (pc_stage_results){0};
  search state = {sweep, history, results,
                  .stages = calloc((size_t)history->stage_count, sizeof(judgement))};
  if (!state.stages)
    return PC_OUT_OF_MEMORY(diag);
  state.subject = (pc_subject){"the compiled program", &state, .run = run_program, .math = math};
  pc_status status = search_stages(&state, first, how, diag);
  for (int stage = 0; stage < history->stage_count; stage++)
    free(state.stages[stage].detail);
  free(state.stages);
  pc_reference_release(&state.reference);
  pc_tensors_release(&state.largest);
  pc_program_free(state.program);
  return status;
}
