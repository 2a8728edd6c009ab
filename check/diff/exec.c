#include "check/diff/exec.h"

#include "check/diff/case_folder.h"
#include "check/diff/op_files.h"
#include "check/problem/program.h"
#include "check/support/tool_failure.h"
#include "interp/base/file.h"

#include <stdlib.h>
#include <unistd.h>

static pc_status load_outputs(const char *folder, pc_response *response, pc_diag *diag) {
  for (int i = 0; i < response->output_count; i++) {
    pc_view like = response->outputs[i].view;
    pc_status status = pc_load_actual(pc_path_format("%s/actual%d", folder, i).text, &like,
                                      &response->outputs[i], diag);
    response->is_invalid = status == PC_WRONG;
    PC_TRY(status);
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
  return status;
}

static pc_status run_case(const char *folder, const pc_command *command, const pc_request *request,
                          pc_op_files *ops, pc_response *response, pc_diag *diag) {
  PC_TRY(write_case(folder, request, response, diag));
  pc_problem problem;
  PC_TRY(pc_find_problem(request->function, &problem)
             ? pc_write_problem_json(folder, request->function, diag)
             : pc_write_op_files(folder, request, ops, diag));
  PC_TRY(run_in(folder, command, response, diag));
  return pc_has_op_results(ops) && !pc_has_actual(pc_path_format("%s/actual0", folder).text)
             ? pc_run_with_op_results(ops, request, response, diag)
             : load_outputs(folder, response, diag);
}

static pc_status run(const pc_subject *self, const pc_request *request, pc_response *response,
                     pc_diag *diag) {
  const char *temporary = getenv("TMPDIR");
  pc_path folder =
      pc_path_format("%s/padcheck-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
  if (!mkdtemp(folder.text))
    return pc_file_error(diag, "make the folder", folder.text);
  pc_op_files ops = {0};
  pc_status status = run_case(folder.text, self->state, request, &ops, response, diag);
  pc_release_op_files(&ops);
  pc_remove_folder(folder.text);
  return status;
}

pc_subject pc_exec_subject(const pc_command *command) {
  return (pc_subject){command->text, (void *)command, run, .kind = PC_SUBJECT_EXEC};
}
