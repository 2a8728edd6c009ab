#include "fuzz/finding.h"

#include "fuzz/case_folder.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct replay {
  const char *folder;
  const pc_subject *subject;
  const pc_trial *trial;
} replay;

static void print_path(const replay *job, const char *before, const char *name, FILE *stream) {
  fputs(before, stream);
  pc_print_shell_word(
      pc_path_format("%s%s/%s", *job->folder == '-' ? "./" : "", job->folder, name).text, stream);
}

static void print_replay(const void *context, FILE *stream) {
  const replay *job = context;
  const pc_trial *trial = job->trial;
  bool is_rewrite = *trial->passes || job->subject->opt_command;
  if (is_rewrite) {
    if (job->subject->opt_command) {
      fprintf(stream, "(%s)", job->subject->opt_command);
    } else {
      pc_print_shell_word(job->subject->program, stream);
      fprintf(stream, " opt - %s", trial->passes);
    }
    print_path(job, " < ", "case.mlir", stream);
    fputs(" | ", stream);
  }
  pc_print_shell_word(job->subject->program, stream);
  print_path(job, " diff ", "case.mlir", stream);
  if (is_rewrite) {
    fputs(" -", stream);
  } else {
    fputs(job->subject->exec_command ? " --exec=" : " --backend=", stream);
    pc_print_shell_word(
        job->subject->exec_command ? job->subject->exec_command : job->subject->backend, stream);
    if (trial->generated.placement)
      fprintf(stream, " --placement=%" PRIu64, trial->generated.placement);
  }
  for (int i = 0; i < trial->generated.inputs.count; i++)
    print_path(job, " --input=@", pc_path_format("input%d.npy", i).text, stream);
}

static pc_status describe(const replay *job, uint64_t seed, int64_t index, json_t **finding,
                          pc_diag *diag) {
  char *command;
  PC_TRY(pc_capture(print_replay, job, &command, diag));
  const pc_subject *subject = job->subject;
  const pc_trial *trial = job->trial;
  const char *key = *trial->passes         ? "passes"
                    : subject->backend     ? "backend"
                    : subject->opt_command ? "opt"
                                           : "exec";
  const char *value = *trial->passes         ? trial->passes
                      : subject->backend     ? subject->backend
                      : subject->opt_command ? subject->opt_command
                                             : subject->exec_command;
  *finding = json_pack(
      "{si sI sI ss ss so sI so so so}", "format", PC_FINDING_FORMAT, "seed", (json_int_t)seed,
      "case", (json_int_t)index, "ops", pc_family_name(trial->generated.family), "kind",
      pc_failure_name(trial->verdict.failure), key, pc_json_text(value), "placement",
      (json_int_t)trial->generated.placement, "detail", pc_json_text(trial->verdict.detail.message),
      "folder", pc_json_text(job->folder), "replay", pc_json_text(command));
  free(command);
  return *finding ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

static pc_status write_files(const char *folder, const pc_trial *trial, const json_t *finding,
                             pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  PC_TRY(pc_write_function(folder, "case.mlir", trial->generated.function, diag));
  PC_TRY(pc_write_tensors(folder, "input", &trial->generated.inputs, diag));
  PC_TRY(pc_write_tensors(folder, "expected", &trial->reference.outputs, diag));
  if (trial->subject_text)
    PC_TRY(pc_write_text(folder, "after.mlir", trial->subject_text, diag));
  char *text = json_dumps(finding, JSON_INDENT(2));
  pc_status status =
      text ? pc_write_text(folder, "finding.json", text, diag) : PC_OUT_OF_MEMORY(diag);
  free(text);
  return status;
}

pc_status pc_save_finding(const char *out, const pc_subject *subject, uint64_t seed, int64_t index,
                          const pc_trial *trial, json_t **finding, pc_diag *diag) {
  // An earlier run's finding of the same name is kept.
  pc_path stem = pc_path_format("%s/seed-%" PRIu64 "-case-%" PRId64, out, seed, index),
          folder = stem;
  for (int copy = 2; access(folder.text, F_OK) == 0; copy++)
    folder = pc_path_format("%s.%d", stem.text, copy);
  PC_TRY(describe(&(replay){folder.text, subject, trial}, seed, index, finding, diag));

  pc_path partial = pc_path_format("%s/.partial-%d", out, gettid());
  pc_status status = *folder.text && *partial.text
                         ? write_files(partial.text, trial, *finding, diag)
                         : PC_FAIL(diag, PC_LIMIT, "the path of the findings folder is too long");
  if (status == PC_OK && rename(partial.text, folder.text) != 0)
    status = pc_file_error(diag, "write", folder.text);
  if (status != PC_OK) {
    pc_remove_folder(partial.text);
    json_object_set_new(*finding, "folder", json_null());
    json_object_set_new(*finding, "replay", json_null());
  }
  return status;
}
