#include "fuzz/campaign/finding.h"

#include "check/compare/math_modes.h"
#include "check/diff/case_folder.h"
#include "check/problem/program.h"
#include "fuzz/campaign/issue.h"
#include "fuzz/campaign/symptoms.h"
#include "fuzz/shrink/shrink.h"
#include "interp/base/file.h"
#include "interp/text/printer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void name_problem(pc_finding *finding, const pc_trial *trial) {
  pc_problem problem;
  if (!pc_put_as_problem(trial->generated.function, &trial->generated.inputs, pc_family_nodes,
                         &problem))
    return;
  pc_problem_text line = pc_format_driver_line(&problem);
  finding->problem = pc_hold_text(finding, pc_format_problem(&problem).text);
  finding->driver_line = pc_hold_text(finding, *line.text ? line.text : NULL);
}

static void describe_trial(pc_finding *finding, const pc_trial *trial) {
  name_problem(finding, trial);
  finding->failure = trial->verdict.failure;
  finding->placement = trial->passes.count ? 0 : (int64_t)trial->generated.placement;
  finding->detail = pc_hold_text(finding, trial->verdict.detail.message);
  finding->inputs = trial->generated.inputs.count;
  finding->elements = pc_tensors_count(&trial->reference.outputs);
  if (trial->passes.count)
    finding->passes = pc_hold_text(finding, pc_format_passes(&trial->passes).text);
}

static json_t *describe_form(const pc_trial *trial) {
  char form[PC_ENTRY_COUNT * 16 + 32] = "";
  int used = 0;
  for (pc_entry entry = 0; entry < PC_ENTRY_COUNT; entry++)
    if (pc_entries_reached(&trial->classes) >> entry & 1)
      used += snprintf(form + used, sizeof form - (size_t)used, "%s%s", used ? " " : "",
                       pc_entry_name(entry));
  return json_sprintf("%s%s%s", form,
                      pc_has_edge(&trial->classes, PC_PROGRAM, PC_REGION_MASKS) ? " vector.mask"
                                                                                : "",
                      pc_has_edge(&trial->classes, PC_PROGRAM, PC_MEMREFS) ? " memref" : "");
}

pc_classes pc_needs_of_trial(const pc_trial *trial) {
  pc_classes classes = trial->classes;
  pc_add_data_features(trial->generated.function, &trial->generated.inputs, &classes);
  return pc_needs_of(&classes, trial->passes.count > 0);
}

pc_status pc_describe_finding(pc_finding *finding, const pc_subject_options *subject,
                              const pc_trial *trial, const pc_trial *original, pc_diag *diag) {
  if (!finding || (original && !(finding->original = pc_new_finding())))
    return PC_OUT_OF_MEMORY(diag);
  finding->format = PC_FINDING_FORMAT;
  describe_trial(finding, trial);
  if (original)
    describe_trial(finding->original, original);
  const pc_trial *smallest = trial->smallest ? trial->smallest : trial;
  finding->form = json_string_value(pc_hold_json(finding, describe_form(smallest)));
  finding->needs = (pc_needs){pc_needs_of_trial(smallest), .is_listed = true};
  if (trial->failed_reruns < trial->reruns) {
    finding->runs = 1 + trial->reruns;
    finding->failed_runs = 1 + trial->failed_reruns;
  }
  finding->program = pc_hold_text(finding, subject->program);
  finding->replay_pattern = pc_hold_text(finding, subject->replay);
  if (!trial->passes.count) {
    finding->backend = pc_hold_text(finding, pc_name_if(subject, PC_SUBJECT_BACKEND));
    finding->opt_command = pc_hold_text(finding, pc_name_if(subject, PC_SUBJECT_OPT));
    finding->exec_command = pc_hold_text(finding, pc_name_if(subject, PC_SUBJECT_EXEC));
    finding->compile_command = pc_hold_text(finding, pc_name_if(subject, PC_SUBJECT_COMPILE));
  }
  if (finding->failure == PC_HANG)
    finding->timeout = subject->seconds;
  unsigned math = subject->math | trial->reference.math; // With what a backend declares.
  if (math)
    finding->math = pc_hold_text(finding, pc_format_math(math).text);
  if (trial->verdict.fitting_math)
    finding->fitting_math = pc_hold_text(finding, pc_format_math(trial->verdict.fitting_math).text);
  if (trial->explanation.report)
    finding->explanation = pc_hold_json(finding, json_incref(trial->explanation.report));
  if (trial->smallest)
    finding->smallest = pc_hold_json(finding, pc_trial_symptoms(trial->smallest));
  if (!finding->signature)
    finding->signature = pc_hold_text(finding, pc_failure_signature(subject->kind, trial).text);
  if (original && (original->explanation.report || finding->failure != PC_WRONG_VALUE))
    finding->lasting = pc_hold_json(finding, pc_lasting_symptoms(smallest, original));
  if (finding->opt_command && smallest->subject_text) {
    char *text;
    PC_TRY(pc_case_text(smallest->generated.function, &text, diag));
    finding->changes =
        json_string_value(pc_hold_json(finding, pc_op_changes(text, smallest->subject_text)));
    free(text);
  }
  return finding->lacks_memory ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}

void pc_note_lone_failure(pc_finding *finding, const pc_subject *subject) {
  finding->note = "it did not fail again when it was run alone, so it is not shrunk";
  finding->runs = 1 + pc_usual_reruns(subject->kind);
  finding->failed_runs = 1;
}

typedef struct replay {
  const pc_finding *finding; // Names the subject.
  const pc_finding *saved;   // That finding, or its original.
} replay;

static void print_path(const char *before, const char *folder, const char *name, FILE *stream) {
  fputs(before, stream);
  pc_print_shell_word(pc_path_format("%s%s/%s", *folder == '-' ? "./" : "", folder, name).text,
                      stream);
}

static void print_replay(const void *context, FILE *stream) {
  const pc_finding *finding = ((const replay *)context)->finding;
  const pc_finding *saved = ((const replay *)context)->saved;
  const char *program = finding->program ? finding->program : "padcheck";
  const char *opt = finding->opt_command, *exec = finding->exec_command;
  // A pipe would hide how the command ended.
  bool is_piped = saved->passes || (opt && finding->failure != PC_INVALID_OUTPUT &&
                                    finding->failure != PC_CRASH && finding->failure != PC_HANG);
  if (opt && is_piped) {
    fprintf(stream, "(%s)", opt);
  } else if (is_piped) {
    pc_print_shell_word(program, stream);
    fprintf(stream, " opt - %s", saved->passes);
  }
  if (is_piped) {
    print_path(" < ", saved->folder, "case.mlir", stream);
    fputs(" | ", stream);
  }
  pc_print_shell_word(program, stream);
  print_path(" diff ", saved->folder, "case.mlir", stream);
  if (is_piped) {
    fputs(" -", stream);
  } else {
    const char *compile = finding->compile_command;
    const char *name = opt ? opt : exec ? exec : compile ? compile : finding->backend;
    fputs(opt ? " --opt=" : exec ? " --exec=" : compile ? " --compile=" : " --backend=", stream);
    pc_print_shell_word(name ? name : "", stream);
    if (saved->placement)
      fprintf(stream, " --placement=%" PRId64, saved->placement);
    if (finding->timeout > 0)
      fprintf(stream, " --timeout=%g", finding->timeout);
  }
  if (finding->math) {
    fputs(" --math=", stream);
    pc_print_shell_word(finding->math, stream);
  }
  for (int i = 0; i < pc_min(saved->inputs, INT16_MAX); i++)
    print_path(" --input=@", saved->folder, pc_path_format("input%d.npy", i).text, stream);
}

static void print_pattern(const void *context, FILE *stream) {
  const replay *command = context;
  const char *rest = command->finding->replay_pattern, *folder = command->saved->folder;
  for (const char *mark; (mark = strstr(rest, "{}")); rest = mark + 2) {
    fprintf(stream, "%.*s%s", (int)(mark - rest), rest, *folder == '-' ? "./" : "");
    pc_print_shell_word(folder, stream);
  }
  fputs(rest, stream);
}

static pc_status place(const pc_finding *finding, pc_finding *saved, const char *folder,
                       pc_diag *diag) {
  char *command;
  if (!(saved->folder = pc_hold_text(saved, folder)))
    return PC_OUT_OF_MEMORY(diag);
  PC_TRY(pc_capture(finding->replay_pattern ? print_pattern : print_replay,
                    &(replay){finding, saved}, &command, diag));
  saved->replay = pc_hold_text(saved, command);
  free(command);
  return saved->replay ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_place_finding(pc_finding *finding, const char *folder, pc_diag *diag) {
  PC_TRY(place(finding, finding, folder, diag));
  return finding->original
             ? place(finding, finding->original, pc_path_format("%s/original", folder).text, diag)
             : PC_OK;
}

static pc_status write_trial(const char *folder, const pc_trial *trial, pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  PC_TRY(pc_write_function(folder, "case.mlir", trial->generated.function, diag));
  PC_TRY(pc_write_problem_json(folder, trial->generated.function, diag));
  PC_TRY(pc_write_tensors(folder, "input", &trial->generated.inputs, diag));
  PC_TRY(pc_write_tensors(folder, "expected", &trial->reference.outputs, diag));
  return trial->subject_text ? pc_write_text(folder, "after.mlir", trial->subject_text, diag)
                             : PC_OK;
}

static pc_status write_files(const char *folder, const pc_finding *finding, const pc_trial *trial,
                             const pc_trial *original, const char *mark, pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  if (mark)
    PC_TRY(pc_write_text(folder, mark, "", diag));
  PC_TRY(write_trial(folder, trial, diag));
  // A libFuzzer input is saved before it is known to fail.
  if (finding->failure)
    PC_TRY(pc_write_issue(folder, finding, trial, diag));
  if (original)
    PC_TRY(write_trial(pc_path_format("%s/original", folder).text, original, diag));
  json_t *object = pc_finding_json(finding);
  pc_status status = pc_json_save(pc_path_format("%s/finding.json", folder).text, object, diag);
  json_decref(object);
  return status;
}

static bool holds_same(const char *folder, const pc_finding *finding) {
  json_t *saved = json_load_file(pc_path_format("%s/finding.json", folder).text, 0, NULL);
  json_t *object = pc_finding_json(finding);
  bool is_same = json_equal(saved, object);
  json_decref(saved);
  json_decref(object);
  return is_same;
}

static pc_status save(pc_finding *finding, const pc_trial *trial, const pc_trial *original,
                      const char *stem, const char *mark, pc_diag *diag) {
  pc_path folder = pc_path_format("%s", stem);
  for (int copy = 2;; copy++) {
    PC_TRY(pc_place_finding(finding, folder.text, diag));
    if (access(folder.text, F_OK) != 0)
      break;
    if (holds_same(folder.text, finding))
      return PC_OK;
    folder = pc_path_format("%s.%d", stem, copy);
  }
  const char *name = basename(stem);
  pc_path partial = pc_path_format("%.*s.partial-%s-%d", (int)(name - stem), stem, name, gettid());
  if (!*folder.text || !*partial.text)
    return PC_FAIL(diag, PC_LIMIT, "the path of the findings folder is too long");
  pc_status status = write_files(partial.text, finding, trial, original, mark, diag);
  if (status == PC_OK && rename(partial.text, folder.text) != 0)
    status = pc_file_error(diag, "write", folder.text);
  if (status != PC_OK)
    pc_remove_folder(partial.text);
  return status;
}

pc_status pc_save_finding(pc_finding *finding, const pc_trial *trial, const pc_trial *original,
                          const char *stem, const char *mark, pc_diag *diag) {
  pc_status status = save(finding, trial, original, stem, mark, diag);
  if (status != PC_OK) {
    finding->folder = finding->replay = NULL;
    // The report says so with nulls, where other fields that are not set are left out.
    finding->stored = json_pack("{snsn}", "folder", "replay");
    pc_free_findings(finding->original);
    finding->original = NULL;
  }
  return status;
}

static void print_field(const char *label, const char *text, FILE *stream) {
  if (text)
    fprintf(stream, "%-8s%s\n", label, text);
}

static void print_shrinking(const pc_finding *finding, FILE *stream) {
  int64_t before = finding->original->elements;
  bool is_wider = finding->smallest && finding->elements > before;
  fprintf(stream, "%s: from %" PRId64 " result elements to %" PRId64 "%s",
          is_wider ? "widened" : "shrunk", before, finding->elements,
          is_wider            ? " so that the cause shows"
          : finding->smallest ? ", enough to show the cause"
                              : "");
  json_t *names = pc_need_names(&finding->needs);
  for (size_t i = 0; i < json_array_size(names); i++) {
    const char *name = json_string_value(json_array_get(names, i));
    fprintf(stream, ", %s%s", i ? "" : "and still has ", name ? name : "?");
  }
  json_decref(names);
  fputc('\n', stream);
}

void pc_print_finding(const pc_finding *finding, FILE *stream) {
  fprintf(stream, "%s: %s\n", finding->failure ? pc_failure_name(finding->failure) : "a failure",
          finding->detail ? finding->detail : "");
  if (!finding->explanation)
    pc_print_problem(finding->problem, finding->driver_line, stream);
  pc_print_explanation(finding->explanation, stream);
  print_field("likely cause, as a larger form of the case shows: ",
              pc_json_get_text(finding->larger_cause, "text"), stream);
  if (finding->original)
    print_shrinking(finding, stream);
  print_field("passes with --math=", finding->fitting_math, stream);
  if (finding->runs)
    fprintf(stream,
            "intermittent: it failed in %" PRId64 " of %" PRId64 " runs, so a replay may pass\n",
            finding->failed_runs, finding->runs);
  print_field("note:", finding->note, stream);
  print_field("passes:", finding->passes, stream);
  print_field("saved:", finding->folder, stream);
  print_field("replay:", finding->replay, stream);
}

void pc_print_failure(const pc_subject_options *subject, const pc_trial *trial,
                      const pc_trial *original, FILE *stream) {
  pc_diag ignored;
  pc_finding *finding = pc_new_finding();
  if (!pc_find_problem(trial->generated.function, &(pc_problem){0}))
    pc_function_print(trial->generated.function, PC_CUSTOM_SYNTAX, stream);
  if (pc_describe_finding(finding, subject, trial, original, &ignored) == PC_OK)
    pc_print_finding(finding, stream);
  pc_free_findings(finding);
}
