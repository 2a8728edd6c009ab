#include "check/diff/opt.h"

#include "check/compare/subject.h"
#include "check/diff/case_folder.h"
#include "check/diff/pairs.h"
#include "check/support/tool_failure.h"
#include "interp/ir/ir.h"

#include <stdlib.h>

// Malformed output is the command's fault. Output that padcheck does not support is nobody's.
static pc_status unreadable(pc_status reading, pc_response *response) {
  response->is_invalid = reading == PC_INVALID;
  response->outcome = PC_UNREADABLE;
  return response->is_invalid ? PC_WRONG : PC_UNSUPPORTED;
}

static pc_status read_output(const pc_command *command, pc_command_result *result,
                             pc_program **output, pc_response *response, pc_diag *diag) {
  pc_status status =
      pc_program_parse("<output>", result->output, result->output_length, output, diag);
  if (status == PC_INVALID && pc_is_syntax_error(diag) && pc_tool_reads(command, result->output))
    status = PC_UNSUPPORTED;
  if (status != PC_OK) {
    response->text = result->output;
    result->output = NULL;
    return unreadable(status, response);
  }
  // A pipeline has the exit code of its last tool, which may have been given nothing.
  const char *error = (*output)->function_count ? NULL : strstr(result->errors, "error: ");
  if (!error)
    return PC_OK;
  pc_program_free(*output);
  *output = NULL;
  return PC_FAIL(diag, PC_UNSUPPORTED, "no output: %s", pc_printable_line(error).text);
}

pc_status pc_transform_module(const pc_command *command, const char *module, bool blames_passes,
                              pc_program **output, pc_response *response, pc_diag *diag) {
  pc_command_result result;
  *output = NULL;
  response->outcome = PC_REFUSED;
  pc_status status = pc_run_command(command, module, NULL, &result, diag);
  if (status == PC_OK)
    status = read_output(command, &result, output, response, diag);
  if (status == PC_UNSUPPORTED && response->outcome == PC_REFUSED && blames_passes) {
    status = pc_classify_refusal(command, module, NULL, &result, diag);
    response->is_invalid = status == PC_WRONG;
  }
  pc_command_result_release(&result);
  return status;
}

static pc_status run_transformed(const pc_transformed *function, const pc_request *request,
                                 pc_response *response, pc_diag *diag) {
  const pc_function *after;
  pc_status status = pc_program_function(function->output, function->name, &after, diag);
  if (status == PC_INVALID && pc_has_lowered(function->output, function->name))
    status = PC_FAIL(diag, PC_UNSUPPORTED, PC_LOWERED_REASON);
  if (status != PC_OK)
    return unreadable(status, response);
  PC_TRY(pc_text_with_callees(after, function->name, &response->text, diag));
  if (strcmp(response->text, function->text) == 0) {
    response->outcome = PC_UNCHANGED;
    return PC_FAIL(diag, PC_UNSUPPORTED, "the command changed nothing");
  }
  status = pc_run_in_place_of(after, NULL, request, response, diag);
  // A signature that the inputs no longer fit.
  return status == PC_INVALID ? PC_UNSUPPORTED : status;
}

static pc_status run_of_module(const pc_subject *self, const pc_request *request,
                               pc_response *response, pc_diag *diag) {
  return run_transformed(self->state, request, response, diag);
}

pc_subject pc_transformed_subject(const pc_transformed *function) {
  return (pc_subject){function->name, (void *)function, .run = run_of_module};
}

static pc_status run_alone(const pc_subject *self, const pc_request *request, pc_response *response,
                           pc_diag *diag) {
  char *text;
  pc_program *output;
  PC_TRY(pc_case_text(request->function, &text, diag));
  pc_status status = pc_transform_module(self->state, text, true, &output, response, diag);
  if (status == PC_OK)
    status = run_transformed(&(pc_transformed){output, "main", text}, request, response, diag);
  pc_program_free(output);
  free(text);
  return status;
}

pc_subject pc_opt_subject(const pc_command *command) {
  return (pc_subject){command->text, (void *)command, run_alone, .kind = PC_SUBJECT_OPT};
}
