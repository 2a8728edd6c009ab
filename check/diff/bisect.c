// Every dump is held against the first, in order: a later pass may hide an earlier one's fault, so
// halving could name the wrong pass.
#include "check/diff/bisect.h"

#include "interp/base/file.h"
#include "interp/text/printer.h"

#include <stdlib.h>

typedef struct search {
  const pc_bisect *bisect;
  pc_bisect_result *result;
  pc_program *first_program;
  const pc_function *reference;
  pc_given_inputs given;
  char *last_good_text;
} search;

// Blank lines go before the text, so that messages give lines of the log.
static pc_status parse_section(const search *state, const pc_dump_section *section,
                               pc_program **program, pc_diag *diag) {
  size_t lines = (size_t)section->line;
  char *text = malloc(lines + section->text.length);
  if (!text)
    return PC_OUT_OF_MEMORY(diag);
  memset(text, '\n', lines);
  memcpy(text + lines, section->text.start, section->text.length);
  pc_status status =
      pc_program_parse(state->bisect->name, text, lines + section->text.length, program, diag);
  free(text);
  return status;
}

static bool holds_function(const pc_dump_section *section, const char *wanted) {
  pc_span name;
  for (const char *at = section->text.start;
       pc_next_dumped_function(&at, section->text.start + section->text.length, &name);)
    if (pc_span_is(name, wanted))
      return true;
  return false;
}

static bool has_bindings(const pc_function *function) {
  const pc_values *arguments = &function->body->arguments;
  return arguments->count > 0 && arguments->items[arguments->count - 1]->binding;
}

static void print_with_callees(const void *context, FILE *stream) {
  const pc_function *function = context;
  for (int i = 0; i < function->program->function_count; i++)
    if (!function->program->functions[i]->refusal)
      pc_function_print(function->program->functions[i], PC_CUSTOM_SYNTAX, stream);
}

// Most passes change nothing, so a dump that prints as the last good one is not run again.
static pc_status judge_function(search *state, const pc_function *function, pc_diag *diag) {
  char *text;
  PC_TRY(pc_capture(print_with_callees, function, &text, diag));
  pc_status status = PC_OK;
  if (!state->last_good_text || strcmp(text, state->last_good_text) != 0) {
    pc_sweep sweep = {state->reference, &state->given, state->bisect->seed,
                      .most_runs = PC_SWEEP_RUNS, .node_classes = state->bisect->node_classes};
    pc_subject subject = pc_function_subject(function);
    pc_sweep_result_release(&state->result->sweep);
    status = pc_sweep_subject(&sweep, &subject, &state->result->sweep, diag);
  }
  free(status == PC_OK ? state->last_good_text : text);
  if (status == PC_OK)
    state->last_good_text = text;
  return status;
}

static pc_status take_as_reference(search *state, const pc_dump_section *section,
                                   pc_program *program, const pc_function *function,
                                   pc_diag *diag) {
  *(state->reference ? &state->result->restart : &state->result->first) = state->result->last_good =
      *section;
  state->result->starts_late |= !state->reference && state->result->unreadable;
  pc_tensors_release(&state->given);
  pc_program_free(state->first_program);
  state->first_program = program;
  state->reference = function;
  PC_TRY(pc_read_given_inputs(function, state->bisect->values, state->bisect->value_count,
                              &state->given, diag));
  return judge_function(state, function, diag);
}

static pc_status visit(search *state, const pc_dump_section *section, pc_diag *diag) {
  pc_bisect_result *result = state->result;
  pc_program *program = NULL;
  const pc_function *function = NULL;
  pc_diag reason;
  result->dumps++;
  pc_status status = parse_section(state, section, &program, &reason);
  if (status == PC_OK)
    status = pc_program_function(program, result->function, &function, &reason);
  if (status == PC_OK &&
      (!state->reference || (has_bindings(function) && !has_bindings(state->reference))))
    return take_as_reference(state, section, program, function, diag);
  if (status == PC_OK)
    status = judge_function(state, function, &reason);
  pc_program_free(program);

  if (status == PC_OK) {
    result->judged++;
    *(result->sweep.verdict.failure ? &result->culprit : &result->last_good) = *section;
  } else if (result->unreadable++ == 0 || result->obstacle.number < result->last_good.number) {
    result->obstacle = *section;
    result->obstacle_reason = reason;
  }
  return PC_OK;
}

static pc_status search_log(search *state, pc_diag *diag) {
  pc_bisect_result *result = state->result;

  for (pc_dump_section section = {0};
       !result->culprit.number && pc_next_dump_section(state->bisect->log, &section);)
    if (holds_function(&section, result->function))
      PC_TRY(visit(state, &section, diag));
  if (result->judged > 0)
    return PC_OK;
  if (result->unreadable)
    return PC_FAIL(diag, PC_UNSUPPORTED, "no pass could be judged: %s",
                   result->obstacle_reason.message);
  return PC_FAIL(diag, PC_INVALID, "%s has %s dump of @%s, so there is nothing to compare",
                 state->bisect->name, result->dumps ? "only one" : "no", result->function);
}

pc_status pc_run_bisect(const pc_bisect *bisect, pc_bisect_result *result, pc_diag *diag) {
  *result = (pc_bisect_result){.function = bisect->function + (*bisect->function == '@')};
  search state = {.bisect = bisect, .result = result};
  pc_status status = search_log(&state, diag);
  free(state.last_good_text);
  pc_tensors_release(&state.given);
  pc_program_free(state.first_program);
  return status;
}

pc_status pc_list_dumped_functions(const pc_bisect *bisect, json_t *names, pc_diag *diag) {
  pc_dump_section section = {0};
  pc_span name;
  while (pc_next_dump_section(bisect->log, &section))
    for (const char *at = section.text.start;
         pc_next_dumped_function(&at, section.text.start + section.text.length, &name);)
      json_object_setn_new_nocheck(names, name.start, name.length, json_true());
  if (!section.number)
    return PC_FAIL(diag, PC_INVALID,
                   "%s has no \"IR Dump\" banner; make it with --mlir-print-ir-after-all 2>FILE",
                   bisect->name);
  return PC_OK;
}

pc_status pc_require_whole_log(const pc_bisect_result *result, pc_diag *diag) {
  if (pc_bisect_ends_unjudged(result))
    return PC_FAIL(diag, PC_UNSUPPORTED, "@%s could be judged only as far as dump %d",
                   result->function, result->last_good.number);
  int gap_end = result->starts_late ? result->first.number : result->restart.number;
  if (gap_end)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the steps of @%s up to dump %d could not be judged",
                   result->function, gap_end);
  return PC_OK;
}
