#include "check/diff/exec.h"

#include "check/diff/case_folder.h"
#include "check/support/tool_failure.h"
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

static pc_status load_outputs(const char *folder, pc_response *response, pc_diag *diag) {
  for (int i = 0; i < response->output_count; i++) {
    pc_view like = response->outputs[i].view;
    pc_status status = load_actual(folder, i, &like, &response->outputs[i], diag);
    // That there is no room for a file says nothing against it.
    response->is_invalid = status != PC_OK && status != PC_LIMIT;
    PC_TRY(response->is_invalid ? PC_WRONG : status);
  }
  return PC_OK;
}

static void print_lines(const void *list, FILE *stream) {
  for (size_t i = 0; i < json_array_size(list); i++)
    fprintf(stream, "%s\n", json_string_value(json_array_get(list, i)));
}

static pc_status write_case(const char *folder, const pc_request *request,
                            const pc_response *response, pc_diag *diag) {
  pc_tensors inputs = {request->input_count, (pc_tensor *)request->inputs},
             outputs = {response->output_count, response->outputs};
  PC_TRY(request->text ? pc_write_text(folder, "case.mlir", request->text, diag)
                       : pc_write_function(folder, "case.mlir", request->function, diag));
  PC_TRY(pc_write_tensors(folder, "input", &inputs, diag));
  PC_TRY(pc_write_raw_inputs(folder, &inputs, diag));
  json_t *flags = pc_iree_flags(request->function, &inputs, &outputs, false);
  char *text = NULL;
  pc_status status = flags ? pc_capture(print_lines, flags, &text, diag) : PC_OUT_OF_MEMORY(diag);
  if (status == PC_OK)
    status = pc_write_text(folder, "iree.flags", text, diag);
  free(text);
  json_decref(flags);
  return status;
}

static pc_status run_in(const char *folder, const pc_command *command, pc_response *response,
                        pc_diag *diag) {
  char *text;
  if (asprintf(&text, "export PADCHECK_OUTPUTS=%d; %s", response->output_count, command->text) < 0)
    return PC_OUT_OF_MEMORY(diag);
  pc_command_result result;
  pc_status status = pc_run_compiler(&(pc_command){text, command->seconds, command->abandon}, NULL,
                                     folder, &result, diag);
  response->is_invalid = status == PC_WRONG;
  pc_command_result_release(&result);
  free(text);
  return status == PC_OK ? load_outputs(folder, response, diag) : status;
}

static pc_status run(const pc_subject *self, const pc_request *request, pc_response *response,
                     pc_diag *diag) {
  const char *temporary = getenv("TMPDIR");
  pc_path folder =
      pc_path_format("%s/padcheck-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
  if (!mkdtemp(folder.text))
    return pc_file_error(diag, "make the folder", folder.text);
  pc_status status = write_case(folder.text, request, response, diag);
  if (status == PC_OK)
    status = run_in(folder.text, self->state, response, diag);
  pc_remove_folder(folder.text);
  return status;
}

pc_subject pc_exec_subject(const pc_command *command) {
  return (pc_subject){command->text, (void *)command, run, .kind = PC_SUBJECT_EXEC};
}
