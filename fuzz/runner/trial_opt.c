// A trial whose subject is a compiler command.
#include "check/diff/case_folder.h"
#include "fuzz/runner/trial.h"
#include "interp/text/printer.h"

#include <stdlib.h>

// `trial->verdict.detail` holds the reason that came with `status`.
static void take_reading_error(pc_trial *trial, pc_status status) {
  trial->verdict.failure = status == PC_INVALID ? PC_INVALID_OUTPUT : PC_NO_FAILURE;
  trial->outcome = status == PC_INVALID ? PC_JUDGED : PC_UNREADABLE;
}

pc_status pc_run_opt(const pc_command *command, const char *module, pc_program **output,
                     pc_trial *trial, pc_diag *diag) {
  pc_command_result result;
  *output = NULL;
  pc_status status = pc_run_command(command, module, NULL, &result, diag);
  if (status == PC_OK && (result.ending || result.exit_code != 0)) {
    trial->verdict.failure = pc_failure_of(result.ending);
    trial->outcome = result.ending ? PC_JUDGED : PC_REFUSED;
    pc_describe_failed_run(command, &result, &trial->verdict.detail);
  } else if (status == PC_OK) {
    pc_status reading = pc_program_parse("<output>", result.output, result.output_length, output,
                                         &trial->verdict.detail);
    if (reading != PC_OK) {
      take_reading_error(trial, reading);
      *output = NULL;
      trial->subject_text = result.output;
      result.output = NULL;
    }
  }
  pc_command_result_release(&result);
  return status;
}

pc_status pc_trial_judge_output(pc_trial *trial, const pc_program *output, const char *name,
                                const char *text, pc_diag *diag) {
  const pc_function *after;
  pc_status status = pc_program_function(output, name, &after, &trial->verdict.detail);
  if (status != PC_OK) {
    take_reading_error(trial, status);
    return PC_OK;
  }
  PC_TRY(pc_function_text(after, name, &trial->subject_text, diag));
  pc_diag reason;
  if (strcmp(trial->subject_text, text) == 0) {
    trial->outcome = PC_UNCHANGED;
  } else if (pc_judge(&trial->reference, after, NULL, &trial->verdict, &reason) != PC_OK) {
    trial->outcome = PC_UNREADABLE;
    trial->verdict = (pc_verdict){.detail = reason};
  }
  return PC_OK;
}

pc_status pc_trial_opt(pc_trial *trial, const pc_command *command, pc_diag *diag) {
  char *text;
  pc_program *output;
  PC_TRY(pc_case_text(trial->generated.function, &text, diag));
  pc_status status = pc_run_opt(command, text, &output, trial, diag);
  if (output)
    status = pc_trial_judge_output(trial, output, "main", text, diag);
  pc_program_free(output);
  free(text);
  return status;
}
