#include "fuzz/campaign/reduce.h"
#include "check/problem/program.h"
#include "fuzz/families/problems.h"

#include "check/compare/math_modes.h"
#include "check/diff/case_folder.h"
#include "fuzz/runner/scripted.h"
#include "fuzz/shrink/shrink.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SCRIPT_BYTES = 1 << 20 };

typedef struct reducer {
  const pc_reduction *job;
  pc_path stem; // Of the folder or file that was named.
  pc_subject_options options;
  pc_finding *saved; // Blank if there is no finding.json.
  char *script;
  pc_pass_list passes;
  pc_subject subject;
  pc_trial trial, *smallest;
  pc_finding *result;
  char *text;
} reducer;

static pc_status load_case(const char *folder, pc_case *loaded, pc_diag *diag) {
  const pc_function *function;
  PC_TRY(pc_program_load(pc_path_format("%s/case.mlir", folder).text, &loaded->program, diag));
  PC_TRY(pc_program_function(loaded->program, NULL, &function, diag));
  loaded->function = (pc_function *)function;
  PC_TRY(pc_tensors_grow(&loaded->inputs, pc_function_input_count(function), diag));
  for (int i = 0; i < loaded->inputs.count; i++)
    PC_TRY(pc_npy_load(pc_path_format("%s/input%d.npy", folder, i).text,
                       pc_function_input_dtype(function, i), &loaded->inputs.items[i], diag));
  return PC_OK;
}

// A pad beside another op is not what the case is about.
static pc_status find_family(pc_case *loaded, pc_diag *diag) {
  pc_problem problem;
  if (pc_find_problem(loaded->function, &problem)) {
    loaded->family = pc_family_of_operator(problem.op);
    return PC_OK;
  }
  pc_classes classes;
  PC_TRY(pc_classes_of(loaded->function, &loaded->inputs, &classes, diag));
  loaded->family = PC_FAMILY_PAD;
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    if (!pc_families[family]->is_auxiliary &&
        pc_entries_reached(&classes) & pc_families[family]->entries)
      loaded->family = family;
  return PC_OK;
}

static pc_status test_loaded(pc_trial *trial, const pc_subject *subject, const pc_pass_list *passes,
                             pc_diag *diag) {
  trial->explains = true;
  PC_TRY(pc_run_reference(trial->generated.function, &trial->generated.inputs, &trial->reference,
                          diag));
  PC_TRY(find_family(&trial->generated, diag));
  return pc_trial_test(trial, subject, passes, diag);
}

pc_status pc_test_saved_case(const char *folder, uint64_t placement, const pc_subject *subject,
                             const pc_pass_list *passes, pc_trial *trial, pc_diag *diag) {
  *trial = (pc_trial){.generated.placement = placement};
  PC_TRY(load_case(folder, &trial->generated, diag));
  return test_loaded(trial, subject, passes, diag);
}

static pc_status take_saved_subject(reducer *state, pc_diag *diag) {
  pc_subject_options *subject = &state->options;
  const char *passes = state->saved->passes;
  const char *names[] = {[PC_SUBJECT_BACKEND] = passes ? "sim" : state->saved->backend,
                         [PC_SUBJECT_OPT] = state->saved->opt_command,
                         [PC_SUBJECT_EXEC] = state->saved->exec_command,
                         [PC_SUBJECT_COMPILE] = state->saved->compile_command};
  for (pc_subject_kind kind = PC_SUBJECT_BACKEND; kind <= PC_SUBJECT_COMPILE && !subject->name;
       kind++) {
    subject->kind = kind;
    subject->name = names[kind];
  }
  if (!subject->name)
    return PC_FAIL(diag, PC_INVALID,
                   "%s does not say what failed; give --backend, --opt, --exec or --compile",
                   state->stem.text);
  state->job->notice(pc_path_format("testing %s", passes ? passes : subject->name).text);
  return passes ? pc_parse_passes(passes, &state->passes, diag) : PC_OK;
}

static pc_status run_folder(reducer *state, pc_diag *diag) {
  pc_trial *trial = &state->trial;
  pc_path description = pc_path_format("%s/finding.json", state->stem.text);
  if (access(description.text, F_OK) == 0) {
    pc_free_findings(state->saved);
    PC_TRY(pc_load_finding(description.text, &state->saved, diag));
  }
  PC_TRY(load_case(state->stem.text, &trial->generated, diag));
  trial->generated.placement =
      state->job->placement ? state->job->placement : (uint64_t)state->saved->placement;
  PC_TRY(pc_parse_math(state->saved->math, &state->options.math, diag));
  if (!state->job->has_timeout && state->saved->timeout > 0)
    state->options.seconds = state->saved->timeout;
  if (!state->options.name)
    PC_TRY(take_saved_subject(state, diag));
  PC_TRY(pc_open_subject(&state->options, state->job->interrupt, &state->subject, diag));
  return test_loaded(trial, &state->subject, &state->passes, diag);
}

// The case is written out first, since running it may be what crashes.
static pc_status run_script(reducer *state, pc_diag *diag) {
  pc_trial *trial = &state->trial;
  size_t length;
  pc_random random;
  PC_TRY(pc_file_read(state->stem.text, MAX_SCRIPT_BYTES, &state->script, &length, diag));
  PC_TRY(pc_trial_begin_scripted(trial, (const uint8_t *)state->script, length, &random, diag));
  if (!state->options.name)
    state->options.name = "sim";
  pc_finding *drawn = pc_new_finding();
  pc_status status = pc_describe_finding(drawn, &state->options, trial, NULL, diag);
  if (status == PC_OK)
    status = pc_save_finding(drawn, trial, NULL, pc_path_format("%s-case", state->stem.text).text,
                             NULL, diag);
  if (status == PC_OK)
    state->job->notice(
        pc_path_format("as a libFuzzer input, this is the case in %s", drawn->folder).text);
  pc_free_findings(drawn);
  PC_TRY(status);
  PC_TRY(pc_open_subject(&state->options, state->job->interrupt, &state->subject, diag));
  PC_TRY(pc_trial_test(trial, &state->subject, NULL, diag));
  return trial->verdict.failure || !state->subject.tries_rewrites
             ? PC_OK
             : pc_trial_rewrites(trial, &random, diag);
}

static pc_status run_original(reducer *state, pc_diag *diag) {
  const char *path = state->job->path;
  struct stat status;
  if (stat(path, &status) != 0)
    return pc_file_error(diag, "open", path);
  const char *name = basename(path);
  bool is_in_folder =
      !S_ISDIR(status.st_mode) && (!strcmp(name, "finding.json") || !strcmp(name, "case.mlir"));
  size_t length = is_in_folder ? (size_t)(name - path) : strlen(path);
  while (length > 1 && path[length - 1] == '/')
    length--;
  state->stem = length ? pc_path_format("%.*s", (int)length, path) : pc_path_format(".");
  // The result goes beside the folder, so that needs a name.
  pc_path whole;
  if (!basename(state->stem.text)[strspn(basename(state->stem.text), ".")] &&
      realpath(state->stem.text, whole.text))
    state->stem = whole;
  if (S_ISDIR(status.st_mode) || is_in_folder)
    return run_folder(state, diag);
  if (strchr(name, '.'))
    return PC_FAIL(
        diag, PC_INVALID,
        "%s is no finding: give a folder with case.mlir and input0.npy..., or a libFuzzer input",
        path);
  return run_script(state, diag);
}

static bool is_interrupted(void *job) {
  return atomic_load(((const pc_reduction *)job)->interrupt);
}

static pc_status shrink_and_save(reducer *state, pc_diag *diag) {
  const pc_reduction *job = state->job;
  pc_shrink shrink = {&state->subject,
                      job->most_runs < 0 ? pc_usual_shrink_runs(state->options.kind)
                                         : job->most_runs,
                      is_interrupted, .context = (void *)job};
  pc_status status = pc_shrink_trial(&shrink, &state->trial, &state->smallest, diag);
  if (is_interrupted((void *)job))
    return PC_FAIL(diag, PC_SYSTEM, "interrupted");
  if (status != PC_UNSUPPORTED)
    PC_TRY(status);
  pc_finding *result = state->result = pc_new_finding();
  if (!result)
    return PC_OUT_OF_MEMORY(diag);
  result->seed = state->saved->seed;
  result->index = state->saved->index;
  result->family = pc_hold_text(result, state->saved->family);
  if (!state->smallest)
    result->note = status == PC_OK ? "it is not reduced: it fails only with its own data or with "
                                     "ops that cannot be shrunk"
                                   : pc_hold_text(result, diag->message);
  const pc_trial *trial = state->smallest ? state->smallest : &state->trial;
  const pc_trial *original = state->smallest ? &state->trial : NULL;
  PC_TRY(pc_describe_finding(result, &state->options, trial, original, diag));
  if (original)
    PC_TRY(pc_save_finding(
        result, trial, original,
        job->out ? job->out : pc_path_format("%s-reduced", state->stem.text).text, NULL, diag));
  return pc_case_text(trial->generated.function, &state->text, diag);
}

static pc_status reduce(reducer *state, pc_diag *diag) {
  PC_TRY(run_original(state, diag));
  const pc_trial *trial = &state->trial;
  if (trial->outcome == PC_REFUSED || trial->outcome == PC_UNREADABLE)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the case could not be judged: %.900s",
                   trial->verdict.detail.message);
  return trial->verdict.failure ? shrink_and_save(state, diag) : PC_OK;
}

pc_status pc_reduce(const pc_reduction *reduction, pc_finding **finding, char **text,
                    pc_diag *diag) {
  reducer state = {reduction, .options = reduction->subject, .saved = pc_new_finding()};
  pc_status status = state.saved ? reduce(&state, diag) : PC_OUT_OF_MEMORY(diag);
  *finding = state.result;
  *text = state.text;
  pc_trial_free(state.smallest);
  pc_trial_release(&state.trial);
  pc_close_subject(&state.subject);
  pc_free_findings(state.saved);
  free(state.script);
  return status;
}
