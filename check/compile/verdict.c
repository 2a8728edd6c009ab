#include "check/compile/verdict.h"

#include "check/compile/compiler.h"
#include "interp/base/file.h"

static pc_status save_log(const char *path, const pc_command_result *result, pc_diag *diag) {
  if (!path || !result->errors || !result->output)
    return PC_OK;
  pc_span pieces[] = {{result->errors, strlen(result->errors)},
                      {result->output, result->output_length}};
  return pc_file_write(path, pieces, PC_COUNT_OF(pieces), diag);
}

static pc_status compile(const pc_sweep *sweep, const pc_compiler *compiler, pc_dump_choice dumps,
                         pc_compilation *compilation, pc_diag *diag) {
  pc_command command = *compiler->command;
  if (compiler->begin)
    command.abandon = compiler->begin();
  pc_status status =
      pc_compile(&command, sweep->reference->program->source.text, dumps,
                 compiler->log_path ? compiler->log_path : "<log>", compilation, diag);
  if (compiler->end)
    compiler->end();
  return status;
}

// The pass that a compiler breaks in is the last one that it starts before its first error.
static pc_status blame_last_pass(const pc_sweep *sweep, const pc_compiler *compiler,
                                 pc_stage_results *results, pc_diag *diag) {
  pc_compilation again;
  pc_status status = compile(sweep, compiler, PC_EVERY_START, &again, diag);
  bool has_failed = status == PC_CRASHED || status == PC_UNSUPPORTED;
  const char *log = again.result.errors;
  const char *error = status == PC_UNSUPPORTED ? strstr(log, "error: ") : NULL;
  for (pc_dump_section dump = {0};
       has_failed && pc_next_dump_section(log, &dump) && (!error || dump.pass.start < error);)
    results->culprit = (pc_dump_fault){pc_label_dump(&dump), results->sweep.verdict.failure,
                                       results->sweep.verdict.detail};
  if (status != PC_SYSTEM)
    status = save_log(compiler->log_path, &again.result, diag);
  pc_compilation_release(&again);
  return status;
}

static pc_status compile_and_judge(const pc_sweep *sweep, const pc_compiler *compiler,
                                   pc_search how, pc_stage_results *results, bool *has_compiled,
                                   pc_diag *diag) {
  pc_compilation compilation;
  pc_status status = compile(
      sweep, compiler, how == PC_ONLY_THE_LAST ? PC_LAST_DUMPS : PC_EVERY_DUMP, &compilation, diag);
  *has_compiled = status == PC_OK;
  pc_diag reason;
  if (save_log(compiler->log_path, &compilation.result, &reason) != PC_OK)
    status = PC_FAIL(diag, PC_SYSTEM, "%s", reason.message);
  if (status == PC_OK)
    status = pc_judge_stages(sweep, &compilation.history, 0, how, compiler->math, results, diag);
  pc_compilation_release(&compilation);
  return status;
}

static pc_status judge_breakdown(const pc_sweep *sweep, const pc_compiler *compiler,
                                 pc_status status, pc_stage_results *results, pc_diag *diag) {
  pc_verdict *verdict = &results->sweep.verdict;
  if (status == PC_UNSUPPORTED)
    pc_diag_prefix(diag, "the compiler gave no program");
  PC_TRY(pc_judge_status(status, &(pc_response){.is_invalid = true}, verdict, diag));
  return verdict->failure == PC_HANG ? PC_OK : blame_last_pass(sweep, compiler, results, diag);
}

pc_status pc_judge_compiler(const pc_sweep *sweep, const pc_compiler *compiler,
                            pc_stage_results *results, pc_diag *diag) {
  *results = (pc_stage_results){0};
  bool has_compiled;
  pc_status status =
      compile_and_judge(sweep, compiler, PC_ONLY_THE_LAST, results, &has_compiled, diag);
  if (!has_compiled)
    return judge_breakdown(sweep, compiler, status, results, diag);
  bool is_wrong = status == PC_OK && results->sweep.verdict.failure;
  if (!is_wrong && !*results->gap.message)
    return status;

  pc_stage_results all = {0};
  pc_diag reason;
  pc_status searching =
      compile_and_judge(sweep, compiler, PC_TO_THE_CAUSE, &all, &has_compiled, &reason);
  // A failure stands even if the second compile does not show it.
  if (searching == PC_OK && (!is_wrong || all.sweep.verdict.failure)) {
    pc_sweep_result_release(&results->sweep);
    *results = all;
    return PC_OK;
  }
  pc_sweep_result_release(&all.sweep);
  if (searching == PC_SYSTEM) {
    *diag = reason;
    return searching;
  }
  if (is_wrong)
    pc_diag_set(&results->obstacle.detail, "no pass can be named, since a second compile %s%.800s",
                searching == PC_OK ? "gave a right program" : "failed: ",
                searching == PC_OK ? "" : reason.message);
  return status;
}

pc_status pc_judge_compile_log(pc_sweep sweep, const pc_compile_history *history, const char *name,
                               const char *const *values, int value_count,
                               pc_stage_results *results, pc_diag *diag) {
  *results = (pc_stage_results){0};
  pc_program *source;
  pc_given_inputs given = {0};
  sweep.given = &given;
  pc_status status = pc_stage_program(history, 0, &source, NULL, diag);
  if (status == PC_OK)
    status = pc_program_function(source, name, &sweep.reference, diag);
  if (status == PC_OK)
    status = pc_read_given_inputs(sweep.reference, values, value_count, &given, diag);
  if (status == PC_OK)
    status = pc_judge_stages(&sweep, history, 1, PC_EVERY_STAGE, 0, results, diag);
  pc_tensors_release(&given);
  pc_program_free(source);
  return status;
}

pc_status pc_require_last_stage(const pc_stage_results *results, pc_diag *diag) {
  if (pc_stages_are_wrong(results) || !*results->gap.message)
    return PC_OK;
  *diag = results->gap;
  pc_diag_prefix(diag, "the last stage before LLVM is not judged");
  return PC_UNSUPPORTED;
}
