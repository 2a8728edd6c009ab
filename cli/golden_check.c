// padcheck golden check
#include "check/compare/math_modes.h"
#include "check/explain/explain.h"
#include "check/support/junit.h"
#include "cli/interrupts.h"
#include "cli/report.h"
#include "fuzz/runner/health.h"
#include "golden/check.h"
#include "golden/manifest.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct check_state {
  const cli_arguments *arguments;
  const char *folder;
  cli_job *job;
  json_t *manifest, *results;
  pc_junit *junit;
  int64_t counts[PC_GOLDEN_OUTCOMES], cases, out_of_scope, elements, mismatches;
  pc_run_report use; // Of the backend, in cases that were not declined whole.
  const json_t *last_passed;
  int64_t refusals;           // Since that case.
  pc_known known;             // Zeroed without --known.
  pc_subject_options options; // Only with it.
  int64_t known_failures;
} check_state;

typedef struct named_result {
  const char *name;
  pc_golden_result result;
  pc_finding *known_as;
} named_result;

static const char *kind_of(const pc_golden_result *result) {
  return result->outcome == PC_GOLDEN_FAILED ? pc_failure_name(result->verdict.failure)
                                             : pc_golden_outcome_name(result->outcome);
}

static void print_result(const void *context, FILE *stream) {
  const named_result *named = context;
  const pc_golden_result *result = &named->result;
  fprintf(stream, "%s: %s", named->name, kind_of(result));
  if (named->known_as) {
    fprintf(stream, ", known as %s\n", named->known_as->known_as);
    return;
  }
  if (result->placement)
    fprintf(stream, " on misaligned, strided views (--placement=%" PRIu64 ")", result->placement);
  fprintf(stream, ": %s\n", result->verdict.detail.message);
  pc_print_explanation(result->explanation, stream);
  if (result->verdict.fitting_math)
    fprintf(stream, "%s\n", pc_advise_math(&result->verdict).text);
}

static json_t *describe_result(const named_result *named) {
  const pc_golden_result *result = &named->result;
  const pc_verdict *verdict = &result->verdict;
  json_t *fields =
      json_pack("{so ss sI}", "name", pc_json_text(named->name), "outcome",
                pc_golden_outcome_name(result->outcome), "elements", (json_int_t)verdict->elements);
  if (result->outcome != PC_GOLDEN_PASSED)
    json_object_set_new(fields, "detail", pc_json_text(verdict->detail.message));
  if (result->outcome == PC_GOLDEN_FAILED)
    json_object_update_new(
        fields,
        json_pack("{ss sI si so sI sO?}", "kind", kind_of(result), "mismatches",
                  (json_int_t)verdict->mismatches, "output", verdict->output, "first",
                  verdict->mismatches ? pc_json_integers(verdict->first, verdict->rank)
                                      : json_null(),
                  "placement", (json_int_t)result->placement, "explanation", result->explanation));
  if (named->known_as)
    json_object_set_new(fields, "known_as", json_string(named->known_as->known_as));
  if (verdict->fitting_math)
    json_object_set_new(fields, "fitting_math",
                        json_string(pc_format_math(verdict->fitting_math).text));
  return fields;
}

static pc_status record(check_state *state, const named_result *named, double seconds,
                        pc_diag *diag) {
  static const pc_junit_outcome junit_outcomes[] = {[PC_GOLDEN_PASSED] = PC_JUNIT_PASSED,
                                                    [PC_GOLDEN_FAILED] = PC_JUNIT_FAILED,
                                                    [PC_GOLDEN_DAMAGED] = PC_JUNIT_ERROR,
                                                    [PC_GOLDEN_UNJUDGED] = PC_JUNIT_ERROR,
                                                    [PC_GOLDEN_DECLINED] = PC_JUNIT_SKIPPED};
  const pc_golden_result *result = &named->result;
  state->cases++;
  state->known_failures += named->known_as != NULL;
  state->out_of_scope += result->is_out_of_scope;
  state->counts[result->outcome]++;
  if (result->outcome <= PC_GOLDEN_FAILED) {
    state->elements += result->verdict.elements;
    state->mismatches += result->verdict.mismatches;
    pc_add_run_report(&state->use, &result->verdict.report);
  }
  if (result->outcome != PC_GOLDEN_PASSED && !cli_text(state->arguments, OPTION_JSON)) {
    print_result(named, stdout);
    fflush(stdout);
  }
  char *body;
  PC_TRY(pc_capture(print_result, named, &body, diag));
  pc_junit_add(state->junit, named->name, seconds,
               named->known_as ? PC_JUNIT_SKIPPED : junit_outcomes[result->outcome],
               result->verdict.detail.message, body);
  free(body);
  return json_array_append_new(state->results, describe_result(named)) == 0
             ? PC_OK
             : PC_OUT_OF_MEMORY(diag);
}

// See fuzz/runner/health.h.
static pc_status check_health(const check_state *state, pc_diag *diag) {
  if (!state->last_passed || !state->refusals)
    return PC_OK;
  pc_golden_result again;
  pc_status status =
      pc_golden_check_case(state->folder, state->last_passed, &state->job->subject, &again);
  json_decref(again.explanation);
  if (status != PC_OK)
    *diag = again.verdict.detail;
  return again.outcome == PC_GOLDEN_DECLINED ? pc_fail_as_stopped(&again.verdict.detail, diag)
                                             : status;
}

static pc_status check_cases(check_state *state, pc_diag *diag) {
  const json_t *cases = json_object_get(state->manifest, "cases");
  for (size_t i = 0; i < json_array_size(cases); i++) {
    const json_t *entry = json_array_get(cases, i);
    named_result named = {pc_json_get_text(entry, "name"), .known_as = NULL};
    double start = pc_seconds_now();
    pc_status status =
        pc_golden_check_case(state->folder, entry, &state->job->subject, &named.result);
    pc_diag reason = named.result.verdict.detail;
    if (status == PC_OK && named.result.outcome == PC_GOLDEN_FAILED)
      status = pc_match_saved_case(&state->known, &state->options, &state->job->subject,
                                   pc_path_format("%s/%s", state->folder, named.name).text,
                                   named.result.placement, &named.result.verdict, &named.known_as,
                                   &reason);
    // The signal may have reached the subject too, which is then no finding.
    if (atomic_load(state->job->command.abandon))
      status =
          PC_FAIL(diag, PC_SYSTEM, "interrupted after %zu of %zu cases", i, json_array_size(cases));
    else if (status != PC_OK)
      *diag = reason;
    else
      status = record(state, &named, pc_seconds_now() - start, diag);
    json_decref(named.result.explanation);
    PC_TRY(status);
    if (named.result.outcome == PC_GOLDEN_PASSED) {
      state->last_passed = entry;
      state->refusals = 0;
    } else if (named.result.outcome == PC_GOLDEN_DECLINED &&
               pc_health_check_is_due(++state->refusals)) {
      PC_TRY(check_health(state, diag));
    }
  }
  return check_health(state, diag);
}

// A case that the manifest has lost would else go unchecked in silence.
static pc_status report_unlisted_cases(check_state *state, pc_diag *diag) {
  json_t *strays = json_array();
  pc_status status = pc_list_strays(state->folder, state->manifest, strays, diag);
  for (size_t i = 0; i < json_array_size(strays) && status == PC_OK; i++) {
    named_result named = {json_string_value(json_array_get(strays, i)),
                          .result.outcome = PC_GOLDEN_DAMAGED};
    pc_diag_set(&named.result.verdict.detail,
                "it is a case folder, but the manifest does not list it");
    if (access(pc_path_format("%s/%s/case.mlir", state->folder, named.name).text, F_OK) == 0)
      status = record(state, &named, 0, diag);
  }
  json_decref(strays);
  return status;
}

static pc_status check_set(check_state *state, pc_diag *diag) {
  const cli_arguments *arguments = state->arguments;
  if (cli_text(arguments, OPTION_EXEC) && cli_text(arguments, OPTION_BACKEND))
    return PC_FAIL(diag, PC_INVALID, "give only one of --backend and --exec");
  PC_TRY(pc_manifest_open(state->folder, &state->manifest, diag));
  PC_TRY(cli_open_subject(arguments, NULL, NULL, state->job, diag));
  if (cli_text(arguments, OPTION_KNOWN)) {
    const pc_subject *subject = &state->job->subject;
    state->options = (pc_subject_options){subject->kind, subject->name, .math = subject->math};
    PC_TRY(pc_load_known(cli_text(arguments, OPTION_KNOWN), &state->known, diag));
    PC_TRY(pc_replay_known(&state->known, &state->options, subject, diag));
  }
  PC_TRY(check_cases(state, diag));
  return report_unlisted_cases(state, diag);
}

static void print_totals(const check_state *state) {
  printf("%" PRId64 " of %" PRId64 " cases passed on %s", state->counts[PC_GOLDEN_PASSED],
         state->cases, state->job->subject.name);
  if (state->job->backend.version)
    printf(" (%s)", state->job->backend.device);
  for (pc_golden_outcome outcome = PC_GOLDEN_FAILED; outcome < PC_GOLDEN_OUTCOMES; outcome++)
    if (state->counts[outcome])
      printf(", %" PRId64 " %s", state->counts[outcome], pc_golden_outcome_name(outcome));
  if (state->known_failures)
    printf(" (%" PRId64 " of the failures are known)", state->known_failures);
  printf("; %" PRId64 " elements compared\n", state->elements);
  if (state->use.declined_ops)
    printf("in the cases that ran, %" PRId64 " ops ran on the interpreter, not on %s (%s)\n",
           state->use.declined_ops, state->job->subject.name, state->use.declined_reason);
  pc_print_known(&state->known, stdout);
}

static json_t *describe_totals(const check_state *state) {
  json_t *fields = json_pack(
      "{sI sI sI sI sI}", "cases", (json_int_t)state->cases, "elements",
      (json_int_t)state->elements, "mismatches", (json_int_t)state->mismatches, "backend_ops",
      (json_int_t)state->use.backend_ops, "declined_ops", (json_int_t)state->use.declined_ops);
  if (state->cases)
    json_object_set_new(fields, pc_subject_kind_name(state->job->subject.kind),
                        pc_json_text(state->job->subject.name));
  for (pc_golden_outcome outcome = 0; outcome < PC_GOLDEN_OUTCOMES; outcome++)
    json_object_set_new(fields, pc_golden_outcome_name(outcome),
                        json_integer(state->counts[outcome]));
  if (cli_text(state->arguments, OPTION_KNOWN)) {
    json_object_set_new(fields, "known_failures", json_integer(state->known_failures));
    json_object_set_new(fields, "known_findings", pc_known_json(&state->known));
  }
  json_object_set(fields, "results", state->results);
  return fields;
}

// Why a run in which no case failed is still no pass.
static pc_status find_gap(const check_state *state, pc_diag *diag) {
  if (state->counts[PC_GOLDEN_DAMAGED])
    return PC_FAIL(diag, PC_INVALID, "the set %s is damaged", state->folder);
  if (state->counts[PC_GOLDEN_UNJUDGED])
    return PC_FAIL(diag, PC_UNSUPPORTED, "some cases could not be judged");
  if (!state->counts[PC_GOLDEN_PASSED] && !state->counts[PC_GOLDEN_FAILED])
    return PC_FAIL(diag, PC_UNSUPPORTED, "nothing was judged: every case was declined");
  return pc_require_most_cases(state->cases - state->out_of_scope,
                               state->counts[PC_GOLDEN_DECLINED] - state->out_of_scope, 0, diag);
}

static pc_status check(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  job->command.abandon = cli_defer_interrupts();
  const char *junit_path = cli_text(arguments, OPTION_JUNIT);
  check_state state = {arguments, arguments->files.items[0], job, .results = json_array(),
                       .junit = junit_path ? pc_junit_begin("padcheck golden") : NULL};
  pc_diag junit_diag;
  pc_status status = check_set(&state, diag);
  if (status == PC_OK)
    status = find_gap(&state, diag);
  // A CI server that reads only the XML must not see a pass either.
  if (status != PC_OK && !state.counts[PC_GOLDEN_DAMAGED] && !state.counts[PC_GOLDEN_UNJUDGED])
    pc_junit_add(state.junit, "the whole set", 0, PC_JUNIT_ERROR, diag->message, NULL);
  pc_add_known_to_junit(&state.known, state.junit);
  if (state.cases && !cli_text(arguments, OPTION_JSON))
    print_totals(&state);
  if (junit_path && pc_junit_finish(state.junit, junit_path, &junit_diag) != PC_OK) {
    if (status != PC_OK)
      fprintf(stderr, "padcheck: %s\n", diag->message);
    status = PC_SYSTEM;
    *diag = junit_diag;
  }
  job->fields = describe_totals(&state);
  job->is_wrong =
      state.counts[PC_GOLDEN_FAILED] > state.known_failures || pc_has_changed_known(&state.known);
  pc_release_known(&state.known);
  json_decref(state.results);
  json_decref(state.manifest);
  return status != PC_OK && job->is_wrong ? PC_WRONG : status;
}

const cli_command cli_golden_check = {
    "golden check",
    "DIR",
    1,
    1,
    "Hold a backend or a command against the results in a golden set.\n"
    "A wrong result, a crash or a hang is exit 1. A damaged set, or one that was mostly refused, "
    "is 2.",
    "padcheck golden check golden/set --backend=sim --junit=golden.xml",
    {{OPTION_BACKEND,
      "interp, sim, hip, cuda or a plugin (default: a GPU if there is one, else sim)"},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_MATH, CLI_HELP_MATH},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_KNOWN, CLI_HELP_KNOWN},
     {OPTION_JUNIT, "also write the results as JUnit XML"},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = check,
};
