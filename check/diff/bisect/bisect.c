// Which functions of a log to follow; and passes that fail or crash.
#include "check/diff/bisect/bisect.h"

#include "check/diff/bisect/unit.h"
#include "check/support/tool_failure.h"

#include <stdlib.h>

typedef struct run {
  const pc_bisect *bisect;
  pc_histories histories;
  int marks, report_count;
} run;

static void report(run *state, pc_bisect_result *result) {
  state->bisect->report(state->bisect->context, result);
  state->report_count++;
  pc_sweep_result_release(&result->sweep);
}

static bool is_wanted(const run *state, pc_span name) {
  const char *wanted = state->bisect->function;
  return !wanted || pc_span_is(name, wanted + (*wanted == '@'));
}

static bool concerns(const run *state, const pc_dump *dump) {
  bool has_wanted = !state->bisect->function;
  for (int i = 0; i < dump->symbol_count; i++)
    has_wanted |= is_wanted(state, dump->symbols[i]->name);
  return has_wanted;
}

// MLIR's error stands before the dump of a pass that failed.
static pc_status judge_failed_dump(const run *state, const pc_dump *dump, const char *messages,
                                   pc_bisect_result *result) {
  const pc_dump_section *section = &dump->section;
  const char *error = strstr(messages, "error: ");
  pc_program *program;
  pc_diag reason;
  pc_status parsing =
      pc_program_parse("the dump", section->text.start, section->text.length, &program, &reason);
  pc_program_free(program);
  bool does_not_parse = pc_shows_invalid_ir(parsing, &reason, dump->root_scope);
  bool is_invalid =
      does_not_parse ||
      (dump->is_generic && (!state->histories.dumps.items[0]->is_generic || !section->is_failed ||
                            pc_reads_like_verifier_error(messages)));
  pc_line line = pc_printable_line(error ? error + strlen("error: ") : "");
  if (!is_invalid) {
    result->obstacle = dump;
    pc_diag_set(&result->obstacle_reason, "%s", line.text);
    return PC_FAIL(&result->gap, PC_UNSUPPORTED, "the pass %.*s gave up%s%s",
                   PC_SPAN_ARGS(dump->pass), error ? ": " : "", line.text);
  }
  result->culprit = dump;
  result->sweep.verdict.failure = PC_INVALID_OUTPUT;
  pc_diag_set(&result->sweep.verdict.detail, "the pass makes IR that does not verify: %s",
              error            ? line.text
              : does_not_parse ? reason.message
                               : "MLIR has printed it in generic syntax");
  return PC_OK;
}

static pc_status report_failed_passes(run *state, pc_diag *diag) {
  const pc_dumps *dumps = &state->histories.dumps;
  bool has_crashed = false;
  for (int i = 0; i < dumps->count && !has_crashed; i++) {
    const pc_dump *dump = dumps->items[i], *failed = state->histories.first_failed;
    char *messages = strndup(dump->section.messages.start, dump->section.messages.length);
    if (!messages)
      return PC_OUT_OF_MEMORY(diag);
    const char *crash = messages[strspn(messages, " \n")] ? pc_find_crash_report(messages) : NULL;
    pc_bisect_result result = {0};
    if (crash && concerns(state, dump)) {
      has_crashed = true;
      result.culprit = dump;
      result.sweep.verdict.failure = PC_CRASH;
      pc_diag_set(&result.sweep.verdict.detail, "%s this pass, the compiler reported: %s",
                  dump->section.is_before ? "in" : "after", pc_printable_line(crash).text);
      report(state, &result);
    } else if (failed && failed->section.number == i + 2 && concerns(state, failed)) {
      result.status = judge_failed_dump(state, failed, messages, &result);
      report(state, &result);
    }
    free(messages);
  }
  if (state->histories.first_failed == dumps->items[0] && concerns(state, dumps->items[0])) {
    const pc_dump *dump = dumps->items[0];
    char *messages =
        strndup(state->bisect->log, (size_t)(dump->section.pass.start - state->bisect->log));
    if (!messages)
      return PC_OUT_OF_MEMORY(diag);
    pc_bisect_result result = {0};
    result.status = judge_failed_dump(state, dump, messages, &result);
    report(state, &result);
    free(messages);
  }
  return PC_OK;
}

static void report_cut_dump(run *state) {
  const pc_dumps *dumps = &state->histories.dumps;
  for (int i = 0; i < dumps->count; i++) {
    if (dumps->items[i]->is_cut_short && !dumps->items[i]->section.is_failed) {
      pc_bisect_result result = {.obstacle = dumps->items[i]};
      pc_diag_set(&result.obstacle_reason, "its brackets are not closed");
      result.status = PC_FAIL(&result.gap, PC_UNSUPPORTED, "dump %d is cut short", i + 1);
      report(state, &result);
      return;
    }
  }
}

// A pass may specialize a private function for its callers, so it is judged through them. It is
// followed by itself only if none reaches it, and no public function is known to stand beside it.
typedef enum round { PUBLIC, UNCALLED, UNREACHED, ROUND_COUNT } round;

static bool is_due(const run *state, const pc_history *history, round turn) {
  const pc_dumped_symbol *first = history->versions[0];
  if (state->bisect->function || !first->is_private)
    return turn == PUBLIC && is_wanted(state, first->name);
  if (history->is_reached || (history->in_module && history->in_module->scope->has_public_function))
    return false;
  return turn == (history->name->is_referenced ? UNREACHED : UNCALLED);
}

static pc_status follow_all(run *state, pc_diag *diag) {
  const pc_histories *all = &state->histories;
  const pc_bisect *bisect = state->bisect;
  int public_count = 0;
  for (int i = 0; i < all->count; i++)
    public_count += is_due(state, all->items[i], PUBLIC);
  bool inputs_are_for_all = bisect->function || public_count == 1 || all->count == 1;
  if (bisect->value_count && !inputs_are_for_all && !pc_names_get(all->names, (pc_span){"main", 4}))
    return PC_FAIL(diag, PC_INVALID, "%s has %d functions, so name one with --function",
                   bisect->name, all->count);
  for (round turn = PUBLIC; turn < ROUND_COUNT; turn++) {
    for (int i = 0; i < all->count; i++) {
      const pc_history *history = all->items[i];
      if (!is_due(state, history, turn))
        continue;
      pc_bisect_result result = {
          .has_given_inputs = inputs_are_for_all ? turn == PUBLIC || all->count == 1
                                                 : pc_span_is(history->versions[0]->name, "main")};
      pc_follow_function(bisect, all, history, &state->marks, &result);
      report(state, &result);
    }
  }
  return PC_OK;
}

static pc_status search(run *state, pc_diag *diag) {
  const pc_bisect *bisect = state->bisect;
  PC_TRY(pc_trace_histories(bisect->log, &state->histories, diag));
  if (state->histories.dumps.count == 0)
    return PC_FAIL(diag, PC_INVALID,
                   "%s has no \"IR Dump\" banner; make it with --mlir-print-ir-before-all "
                   "--mlir-print-ir-after-all 2>FILE",
                   bisect->name);
  PC_TRY(report_failed_passes(state, diag));
  report_cut_dump(state);
  PC_TRY(follow_all(state, diag));
  if (state->report_count == 0)
    return PC_FAIL(diag, PC_INVALID, "%s has no dump of %s%s, so there is nothing to compare",
                   bisect->name, bisect->function ? "the function " : "a function",
                   bisect->function ? bisect->function : "");
  return PC_OK;
}

pc_status pc_run_bisect(const pc_bisect *bisect, pc_diag *diag) {
  run state = {.bisect = bisect};
  pc_status status = search(&state, diag);
  pc_arena_free(&state.histories.dumps.arena);
  return status;
}
