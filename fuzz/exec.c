#include "fuzz/exec.h"

#include "fuzz/case_folder.h"
#include "interp/base/file.h"
#include "interp/tensor/tensor_file.h"

#include <stdlib.h>

static pc_status judge_files(const char *folder, const pc_reference *reference, pc_tensors *actual,
                             pc_verdict *verdict, pc_diag *diag) {
  PC_TRY(pc_tensors_grow(actual, reference->outputs.count, diag));
  for (int i = 0; i < actual->count; i++) {
    if (pc_npy_load(pc_path_format("%s/actual%d.npy", folder, i).text,
                    reference->outputs.items[i].view.dtype, &actual->items[i],
                    &verdict->detail) != PC_OK) {
      verdict->failure = PC_INVALID_OUTPUT;
      return PC_OK;
    }
  }
  return pc_judge_outputs(reference, actual, verdict, diag);
}

static pc_status run_in(const char *folder, const pc_command *command,
                        const pc_reference *reference, pc_verdict *verdict, pc_diag *diag) {
  PC_TRY(pc_write_function(folder, "case.mlir", reference->function, diag));
  PC_TRY(pc_write_tensors(folder, "input", reference->inputs, diag));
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
  if (status == PC_OK && result.exit_code == 0 && !result.failure) {
    status = judge_files(folder, reference, &actual, verdict, diag);
  } else if (status == PC_OK) {
    verdict->failure = result.failure;
    pc_describe_failed_run(command, &result, result.failure ? &verdict->detail : diag);
    status = result.failure ? PC_OK : PC_UNSUPPORTED;
  }
  pc_tensors_release(&actual);
  pc_command_result_release(&result);
  return status;
}

pc_status pc_judge_exec(const pc_command *command, const pc_reference *reference,
                        pc_verdict *verdict, pc_diag *diag) {
  *verdict = (pc_verdict){0};
  const char *temporary = getenv("TMPDIR");
  pc_path folder =
      pc_path_format("%s/padcheck-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
  if (!mkdtemp(folder.text))
    return pc_file_error(diag, "make the folder", folder.text);
  pc_status status = run_in(folder.text, command, reference, verdict, diag);
  pc_remove_folder(folder.text);
  return status;
}
