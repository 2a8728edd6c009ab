#include "fuzz/campaign/finding.h"

#include "check/diff/case_folder.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static json_t *describe_trial(const pc_trial *trial) {
  json_t *fields = json_pack(
      "{ss sI so si sI}", "kind", pc_failure_name(trial->verdict.failure), "placement",
      (json_int_t)(trial->passes.count ? 0 : trial->generated.placement), "detail",
      pc_json_text(trial->verdict.detail.message), "inputs", trial->generated.inputs.count,
      "elements", (json_int_t)pc_tensors_count(&trial->reference.outputs));
  if (trial->passes.count)
    json_object_set_new(fields, "passes", json_string(pc_format_passes(&trial->passes).text));
  return fields;
}

// Which ops it has, and in which spelling. Compilers treat each of these by code of its own.
static json_t *describe_form(const pc_trial *trial) {
  char form[PC_ENTRY_COUNT * 16 + 32] = "";
  uint64_t features = trial->classes.words[PC_FEATURE_WORD];
  int used = 0;
  for (pc_entry entry = 0; entry < PC_ENTRY_COUNT; entry++)
    if (pc_entries_reached(&trial->classes) >> entry & 1)
      used += snprintf(form + used, sizeof form - (size_t)used, "%s%s", used ? " " : "",
                       pc_entry_name(entry));
  return json_sprintf("%s%s%s", form, features & PC_BIT(PC_REGION_MASKS) ? " vector.mask" : "",
                      features & PC_BIT(PC_MEMREFS) ? " memref" : "");
}

pc_status pc_describe_finding(const pc_finding *finding, json_t *fields, pc_diag *diag) {
  const pc_subject *subject = finding->subject;
  const pc_trial *trial = finding->trial;
  bool failed = json_object_set_new(fields, "format", json_integer(PC_FINDING_FORMAT)) ||
                json_object_update_new(fields, describe_trial(trial)) ||
                json_object_set_new(fields, "form", describe_form(trial)) ||
                json_object_set_new(fields, "needs", pc_list_needs(trial)) ||
                json_object_set_new(fields, "program", pc_json_text(subject->program));
  if (!trial->passes.count)
    failed |=
        json_object_set_new(fields,
                            subject->backend       ? "backend"
                            : subject->opt_command ? "opt"
                                                   : "exec",
                            pc_json_text(subject->backend       ? subject->backend
                                         : subject->opt_command ? subject->opt_command
                                                                : subject->exec_command)) != 0;
  if (trial->verdict.failure == PC_HANG)
    failed |= json_object_set_new(fields, "timeout", json_real(subject->seconds)) != 0;
  if (trial->explanation.report)
    failed |= json_object_set(fields, "explanation", trial->explanation.report) != 0;
  if (trial->larger_cause)
    failed |= json_object_set(fields, "larger_cause", trial->larger_cause) != 0;
  if (finding->original)
    failed |= json_object_set_new(fields, "original", describe_trial(finding->original)) != 0;
  return failed ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}

typedef struct replay {
  const char *folder;
  const json_t *subject, *trial; // The fields of each.
} replay;

static void print_path(const replay *job, const char *before, const char *name, FILE *stream) {
  fputs(before, stream);
  pc_print_shell_word(
      pc_path_format("%s%s/%s", *job->folder == '-' ? "./" : "", job->folder, name).text, stream);
}

static void print_replay(const void *context, FILE *stream) {
  const replay *job = context;
  const char *program = pc_json_get_text(job->subject, "program"),
             *passes = pc_json_get_text(job->trial, "passes");
  const char *opt = pc_json_get_text(job->subject, "opt"),
             *exec = pc_json_get_text(job->subject, "exec");
  const char *backend = pc_json_get_text(job->subject, "backend");
  program = program ? program : "padcheck";
  if (opt) {
    fprintf(stream, "(%s)", opt);
  } else if (passes) {
    pc_print_shell_word(program, stream);
    fprintf(stream, " opt - %s", passes);
  }
  if (opt || passes) {
    print_path(job, " < ", "case.mlir", stream);
    fputs(" | ", stream);
  }
  pc_print_shell_word(program, stream);
  print_path(job, " diff ", "case.mlir", stream);
  if (opt || passes) {
    fputs(" -", stream);
  } else {
    fputs(exec ? " --exec=" : " --backend=", stream);
    pc_print_shell_word(exec ? exec : backend ? backend : "", stream);
    if (pc_json_get_integer(job->trial, "placement"))
      fprintf(stream, " --placement=%" PRId64, pc_json_get_integer(job->trial, "placement"));
    if (json_object_get(job->subject, "timeout"))
      fprintf(stream, " --timeout=%g", json_number_value(json_object_get(job->subject, "timeout")));
  }
  for (int i = 0; i < pc_min(pc_json_get_integer(job->trial, "inputs"), INT16_MAX); i++)
    print_path(job, " --input=@", pc_path_format("input%d.npy", i).text, stream);
}

static pc_status set_replay(const json_t *subject, json_t *trial, const char *folder,
                            pc_diag *diag) {
  char *command;
  PC_TRY(pc_capture(print_replay, &(replay){folder, subject, trial}, &command, diag));
  bool failed = json_object_set_new(trial, "folder", pc_json_text(folder)) ||
                json_object_set_new(trial, "replay", pc_json_text(command));
  free(command);
  return failed ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}

pc_status pc_place_finding(json_t *fields, const char *folder, pc_diag *diag) {
  json_t *original = json_object_get(fields, "original");
  PC_TRY(set_replay(fields, fields, folder, diag));
  return original ? set_replay(fields, original, pc_path_format("%s/original", folder).text, diag)
                  : PC_OK;
}

static pc_status write_trial(const char *folder, const pc_trial *trial, pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  PC_TRY(pc_write_function(folder, "case.mlir", trial->generated.function, diag));
  PC_TRY(pc_write_tensors(folder, "input", &trial->generated.inputs, diag));
  PC_TRY(pc_write_tensors(folder, "expected", &trial->reference.outputs, diag));
  return trial->subject_text ? pc_write_text(folder, "after.mlir", trial->subject_text, diag)
                             : PC_OK;
}

static pc_status write_files(const char *folder, const pc_finding *finding, const json_t *fields,
                             const char *mark, pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  if (mark)
    PC_TRY(pc_write_text(folder, mark, "", diag));
  PC_TRY(write_trial(folder, finding->trial, diag));
  if (finding->original)
    PC_TRY(write_trial(pc_path_format("%s/original", folder).text, finding->original, diag));
  return pc_json_save(pc_path_format("%s/finding.json", folder).text, fields, diag);
}

static bool holds_same(const char *folder, const json_t *fields) {
  json_t *saved = json_load_file(pc_path_format("%s/finding.json", folder).text, 0, NULL);
  bool is_same = json_equal(saved, fields);
  json_decref(saved);
  return is_same;
}

static pc_status save(const pc_finding *finding, json_t *fields, const char *stem, const char *mark,
                      pc_diag *diag) {
  pc_path folder = pc_path_format("%s", stem);
  for (int copy = 2;; copy++) {
    PC_TRY(pc_place_finding(fields, folder.text, diag));
    if (access(folder.text, F_OK) != 0)
      break;
    if (holds_same(folder.text, fields))
      return PC_OK;
    folder = pc_path_format("%s.%d", stem, copy);
  }
  const char *name = strrchr(stem, '/') ? strrchr(stem, '/') + 1 : stem;
  pc_path partial = pc_path_format("%.*s.partial-%s-%d", (int)(name - stem), stem, name, gettid());
  if (!*folder.text || !*partial.text)
    return PC_FAIL(diag, PC_LIMIT, "the path of the findings folder is too long");
  pc_status status = write_files(partial.text, finding, fields, mark, diag);
  if (status == PC_OK && rename(partial.text, folder.text) != 0)
    status = pc_file_error(diag, "write", folder.text);
  if (status != PC_OK)
    pc_remove_folder(partial.text);
  return status;
}

pc_status pc_save_finding(const pc_finding *finding, json_t *fields, const char *stem,
                          const char *mark, pc_diag *diag) {
  pc_status status = save(finding, fields, stem, mark, diag);
  if (status != PC_OK) {
    json_object_set_new(fields, "folder", json_null());
    json_object_set_new(fields, "replay", json_null());
    json_object_del(fields, "original");
  }
  return status;
}

static void print_field(const json_t *fields, const char *label, const char *name, FILE *stream) {
  if (pc_json_get_text(fields, name))
    fprintf(stream, "%-8s%s\n", label, pc_json_get_text(fields, name));
}

void pc_print_finding(const json_t *fields, FILE *stream) {
  const char *kind = pc_json_get_text(fields, "kind"), *detail = pc_json_get_text(fields, "detail");
  fprintf(stream, "%s: %s\n", kind ? kind : "a failure", detail ? detail : "");
  pc_print_explanation(json_object_get(fields, "explanation"), stream);
  print_field(json_object_get(fields, "larger_cause"),
              "likely cause, as a larger form of the case shows: ", "text", stream);
  const json_t *needs = json_object_get(fields, "needs"),
               *original = json_object_get(fields, "original");
  if (original) {
    fprintf(stream, "shrunk: from %" PRId64 " result elements to %" PRId64 ", and still has",
            pc_json_get_integer(original, "elements"), pc_json_get_integer(fields, "elements"));
    for (size_t i = 0; i < json_array_size(needs); i++)
      fprintf(stream, "%s %s", i ? "," : "",
              json_is_string(json_array_get(needs, i)) ? json_string_value(json_array_get(needs, i))
                                                       : "?");
    fputc('\n', stream);
  }
  print_field(fields, "note:", "note", stream);
  print_field(fields, "passes:", "passes", stream);
  print_field(fields, "saved:", "folder", stream);
  print_field(fields, "replay:", "replay", stream);
}
