#include "check/diff/exec.h"

#include "check/diff/case_folder.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"

#include <stdlib.h>
#include <unistd.h>

static pc_status load_actual(const char *folder, int index, const pc_view *like, pc_tensor *actual,
                             pc_diag *diag) {
  pc_path npy = pc_path_format("%s/actual%d.npy", folder, index),
          raw = pc_path_format("%s/actual%d.bin", folder, index);
  return access(npy.text, F_OK) != 0 && access(raw.text, F_OK) == 0
             ? pc_raw_load(raw.text, like, actual, diag)
             : pc_npy_load(npy.text, like->dtype, actual, diag);
}

static pc_status judge_files(const char *folder, const pc_reference *reference, pc_tensors *actual,
                             pc_verdict *verdict, pc_diag *diag) {
  PC_TRY(pc_tensors_grow(actual, reference->outputs.count, diag));
  for (int i = 0; i < actual->count; i++) {
    pc_status status = load_actual(folder, i, &reference->outputs.items[i].view, &actual->items[i],
                                   &verdict->detail);
    // That there is no room for a file says nothing against it.
    if (status == PC_LIMIT) {
      *diag = verdict->detail;
      return status;
    }
    if (status != PC_OK) {
      verdict->failure = PC_INVALID_OUTPUT;
      return PC_OK;
    }
  }
  return pc_judge_outputs(reference, actual, verdict, diag);
}

static void print_lines(const void *list, FILE *stream) {
  for (size_t i = 0; i < json_array_size(list); i++)
    fprintf(stream, "%s\n", json_string_value(json_array_get(list, i)));
}

static pc_status write_case(const char *folder, const char *mlir, const pc_reference *reference,
                            pc_diag *diag) {
  PC_TRY(mlir ? pc_write_text(folder, "case.mlir", mlir, diag)
              : pc_write_function(folder, "case.mlir", reference->function, diag));
  PC_TRY(pc_write_tensors(folder, "input", reference->inputs, diag));
  PC_TRY(pc_write_raw_inputs(folder, reference->inputs, diag));
  json_t *flags = pc_iree_flags(reference->function, reference->inputs, &reference->outputs, false);
  char *text = NULL;
  pc_status status = flags ? pc_capture(print_lines, flags, &text, diag) : PC_OUT_OF_MEMORY(diag);
  if (status == PC_OK)
    status = pc_write_text(folder, "iree.flags", text, diag);
  free(text);
  json_decref(flags);
  return status;
}

static pc_status run_in(const char *folder, const pc_command *command,
                        const pc_reference *reference, pc_verdict *verdict, pc_diag *diag) {
  pc_command_result result;
  pc_tensors actual = {0};
  pc_command with_count = *command;
  char *text;
  if (asprintf(&text, "export PADCHECK_OUTPUTS=%d; %s", reference->outputs.count, command->text) <
      0)
    return PC_OUT_OF_MEMORY(diag);
  with_count.text = text;
  pc_status status = pc_run_command(&with_count, NULL, folder, &result, diag);
  free(text);
  if (status == PC_OK && result.exit_code == 0 && !result.ending) {
    status = judge_files(folder, reference, &actual, verdict, diag);
  } else if (status == PC_OK) {
    verdict->failure = pc_failure_of(result.ending);
    pc_describe_failed_run(command, &result, result.ending ? &verdict->detail : diag);
    status = result.ending ? PC_OK : PC_UNSUPPORTED;
  }
  pc_tensors_release(&actual);
  pc_command_result_release(&result);
  return status;
}

pc_status pc_judge_exec(const pc_command *command, const pc_reference *reference,
                        pc_verdict *verdict, pc_diag *diag) {
  return pc_judge_exec_on(command, NULL, reference, verdict, diag);
}

pc_status pc_judge_exec_on(const pc_command *command, const char *mlir,
                           const pc_reference *reference, pc_verdict *verdict, pc_diag *diag) {
  *verdict = (pc_verdict){0};
  const char *temporary = getenv("TMPDIR");
  pc_path folder =
      pc_path_format("%s/padcheck-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
  if (!mkdtemp(folder.text))
    return pc_file_error(diag, "make the folder", folder.text);
  pc_status status = write_case(folder.text, mlir, reference, diag);
  if (status == PC_OK)
    status = run_in(folder.text, command, reference, verdict, diag);
  pc_remove_folder(folder.text);
  return status;
}
