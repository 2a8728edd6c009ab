// padcheck reduce
#include "fuzz/campaign/reduce.h"
#include "cli/interrupts.h"
#include "cli/job.h"

#include <stdlib.h>

static void show_notice(const char *message) { fprintf(stderr, "padcheck: %s\n", message); }

static pc_status run(const cli_arguments *arguments, pc_finding **finding, char **text,
                     pc_diag *diag) {
  pc_reduction reduction = {arguments->files.items[0], .out = cli_text(arguments, OPTION_OUT),
                            .notice = show_notice};
  int64_t runs = -1, placement = 0;
  PC_TRY(cli_read_subject(arguments, &reduction.subject, diag));
  PC_TRY(cli_integer(arguments, OPTION_SHRINK, 0, INT32_MAX - 1, &runs, diag));
  PC_TRY(cli_integer(arguments, OPTION_PLACEMENT, 0, INT64_MAX, &placement, diag));
  reduction.most_runs = (int)runs;
  reduction.has_timeout = cli_text(arguments, OPTION_TIMEOUT) != NULL;
  reduction.placement = (uint64_t)placement;
  reduction.interrupt = cli_defer_interrupts();
  return pc_reduce(&reduction, finding, text, diag);
}

static void report(const cli_arguments *arguments, cli_job *job, const pc_finding *finding,
                   const char *text) {
  if (!cli_text(arguments, OPTION_JSON)) {
    puts(finding ? text : "the case does not fail");
    if (finding)
      pc_print_finding(finding, stdout);
  }
  job->fields = finding ? pc_finding_json(finding) : NULL;
  json_object_set_new(job->fields, "text", pc_json_text(text));
  job->is_wrong = finding;
}

static pc_status reduce(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_finding *finding = NULL;
  char *text = NULL;
  pc_status status = run(arguments, &finding, &text, diag);
  if (status == PC_OK)
    report(arguments, job, finding, text);
  pc_free_findings(finding);
  free(text);
  return status;
}

const cli_command cli_reduce = {
    "reduce",
    "FINDING",
    1,
    1,
    "Shrink a failing case for as long as it fails in the same way.\n"
    "FINDING is a folder that `fuzz` saved, any case folder, or a crash file of fuzz_kernels or\n"
    "fuzz_rewrites. It is left as it is. The exit code is 1 while the case fails, and 0 once it "
    "does not.",
    "padcheck reduce padcheck-findings/seed-1-case-12",
    {{OPTION_BACKEND, "what to test, in place of what finding.json names"},
     {OPTION_OPT, CLI_HELP_OPT},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_COMPILE, CLI_HELP_COMPILE},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_PLACEMENT, CLI_HELP_PLACEMENT},
     {OPTION_SHRINK, CLI_HELP_SHRINK},
     {OPTION_OUT, "the folder to make (default FINDING-reduced)"},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = reduce,
};
