#include "cli/compile.h"

#include "check/compare/math_modes.h"
#include "check/compile/lines.h"
#include "check/compile/verdict.h"
#include "cli/interrupts.h"
#include "fuzz/families/family.h"

// A compile that prints every dump of a large program takes its time.
enum { COMPILE_SECONDS = 600 };

static pc_status begin_sweep(const cli_arguments *arguments, pc_sweep *sweep, pc_diag *diag) {
  *sweep = (pc_sweep){.most_runs = PC_SWEEP_RUNS,
                      .picture = cli_text(arguments, OPTION_PICTURE),
                      .out = cli_text(arguments, OPTION_OUT),
                      .node_classes = pc_family_nodes,
                      .assumptions = arguments->options[OPTION_ASSUME].items,
                      .assumption_count = arguments->options[OPTION_ASSUME].count};
  return cli_seed(arguments, &sweep->seed, diag);
}

static pc_status report(const cli_arguments *arguments, cli_job *job, pc_stage_results *results,
                        pc_status status, pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  job->fields = pc_stages_json(results, inputs->items, inputs->count);
  if (status == PC_OK) {
    job->is_wrong = pc_stages_are_wrong(results);
    if (!cli_text(arguments, OPTION_JSON))
      pc_print_stages(results, inputs->items, inputs->count, stdout);
    cli_note_picture(arguments, results->sweep.explanation.report);
    status = pc_require_last_stage(results, diag);
  }
  pc_sweep_result_release(&results->sweep);
  return status;
}

pc_status cli_diff_compiled(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  static const cli_option others[] = {OPTION_BACKEND, OPTION_OPT, OPTION_EXEC, OPTION_PLACEMENT,
                                      OPTION_JUNIT};
  bool has_other = arguments->files.count > 1;
  for (int i = 0; i < PC_COUNT_OF(others); i++)
    has_other |= cli_text(arguments, others[i]) != NULL;
  if (has_other)
    return PC_FAIL(diag, PC_INVALID,
                   "--compile goes with one file, and with none of --backend, --opt, --exec, "
                   "--placement and --junit");
  pc_sweep sweep;
  pc_command command = {.text = cli_text(arguments, OPTION_COMPILE), .seconds = COMPILE_SECONDS};
  pc_compiler compiler = {&command, .log_path = cli_text(arguments, OPTION_LOG),
                          cli_defer_interrupts, cli_resume_interrupts};
  PC_TRY(pc_parse_math(cli_text(arguments, OPTION_MATH), &compiler.math, diag));
  PC_TRY(begin_sweep(arguments, &sweep, diag));
  PC_TRY(cli_seconds(arguments, OPTION_TIMEOUT, &command.seconds, diag));
  PC_TRY(cli_load_function(arguments, job, diag));
  sweep.reference = job->function;
  sweep.given = &job->given;
  pc_stage_results results;
  pc_status status = pc_judge_compiler(&sweep, &compiler, &results, diag);
  return report(arguments, job, &results, status, diag);
}

bool cli_follows_program(const cli_arguments *arguments, const char *log) {
  const char *name = cli_text(arguments, OPTION_FUNCTION);
  pc_dump_section first = {0};
  return pc_is_compile_log(log) &&
         (!name || (pc_next_dump_section(log, &first) && pc_span_find(first.text, name)));
}

pc_status cli_bisect_compiled(const cli_arguments *arguments, cli_job *job, const char *name,
                              const char *log, pc_diag *diag) {
  const cli_list *inputs = &arguments->options[OPTION_INPUT];
  pc_sweep sweep;
  PC_TRY(begin_sweep(arguments, &sweep, diag));
  pc_compile_history history;
  pc_stage_results results = {0};
  pc_status status = pc_read_history(name, log, NULL, &history, diag);
  if (status == PC_OK)
    status = pc_judge_compile_log(sweep, &history, cli_text(arguments, OPTION_FUNCTION),
                                  inputs->items, inputs->count, &results, diag);
  pc_history_release(&history);
  return report(arguments, job, &results, status, diag);
}
