// padcheck fuzz
#include "cli/fuzz_report.h"
#include "cli/job.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_CASES = 30000, MAX_JOBS = 1024 };

static volatile sig_atomic_t was_interrupted;

static void interrupt(int signal_number) {
  was_interrupted = 1;
  signal(signal_number, SIG_DFL);
}

static bool show_progress(void *context, const pc_summary *so_far) {
  if (*(const bool *)context)
    fprintf(stderr, "\r\033[K%" PRId64 " cases, %" PRId64 " elements, %zu findings, %.0f s",
            so_far->tally.cases, so_far->tally.elements, json_array_size(so_far->findings),
            so_far->seconds);
  return !was_interrupted;
}

static pc_status read_campaign(const cli_arguments *arguments, pc_campaign *campaign,
                               pc_diag *diag) {
  cpu_set_t cores;
  int64_t seed = 1, jobs = sched_getaffinity(0, sizeof cores, &cores) == 0
                               ? CPU_COUNT(&cores)
                               : sysconf(_SC_NPROCESSORS_ONLN);
  campaign->cases = cli_text(arguments, OPTION_TIME) ? INT64_MAX : DEFAULT_CASES;
  PC_TRY(cli_integer(arguments, OPTION_SEED, 0, INT64_MAX, &seed, diag));
  PC_TRY(cli_integer(arguments, OPTION_CASES, 1, INT64_MAX, &campaign->cases, diag));
  PC_TRY(cli_integer(arguments, OPTION_JOBS, 1, MAX_JOBS, &jobs, diag));
  PC_TRY(cli_seconds(arguments, OPTION_TIME, &campaign->seconds, diag));
  PC_TRY(cli_seconds(arguments, OPTION_TIMEOUT, &campaign->command_seconds, diag));
  campaign->seed = (uint64_t)seed;
  campaign->jobs = (int)jobs;
  campaign->out =
      cli_text(arguments, OPTION_OUT) ? cli_text(arguments, OPTION_OUT) : "padcheck-findings";
  return pc_parse_families(cli_text(arguments, OPTION_OPS), &campaign->families, diag);
}

// `job` keeps the backend open, and with it its name.
static pc_status choose_subject(const cli_arguments *arguments, cli_job *job, pc_subject *subject,
                                pc_diag *diag) {
  *subject = (pc_subject){program_invocation_name, cli_text(arguments, OPTION_BACKEND),
                          cli_text(arguments, OPTION_OPT), cli_text(arguments, OPTION_EXEC)};
  if (!!subject->backend + !!subject->opt_command + !!subject->exec_command > 1)
    return PC_FAIL(diag, PC_INVALID, "give only one of --backend, --opt and --exec");
  if (subject->opt_command || subject->exec_command)
    return PC_OK;
  PC_TRY(cli_open_backend(arguments, NULL, job, diag));
  if (!job->backend.version)
    return PC_FAIL(diag, PC_INVALID,
                   "the interpreter would be compared with itself; name another backend");
  subject->backend = job->backend.name;
  fprintf(stderr, "padcheck: fuzzing %s (%s)\n", job->backend.name, job->backend.device);
  return PC_OK;
}

static cli_exit run_campaign(const cli_arguments *arguments, pc_campaign *campaign) {
  bool is_terminal = isatty(STDERR_FILENO);
  campaign->progress = show_progress;
  campaign->context = &is_terminal;
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
  pc_summary summary;
  pc_diag diag;
  pc_status status = pc_run_campaign(campaign, &summary, &diag);
  fputs(is_terminal ? "\r\033[K" : "", stderr);
  if (was_interrupted)
    status = PC_FAIL(&diag, PC_SYSTEM, "interrupted before the run was complete");
  if (status == PC_OK && summary.tally.cases == 0)
    status = PC_FAIL(&diag, PC_INVALID, "no case could be judged");

  if (!cli_text(arguments, OPTION_JSON))
    cli_print_summary(campaign, &summary);
  json_t *fields = cli_describe_summary(campaign, &summary);
  bool has_findings = json_array_size(summary.findings) > 0;
  pc_summary_release(&summary);
  if (status != PC_OK)
    return cli_fail_with(arguments, has_findings ? PC_WRONG : status, &diag, fields);
  return cli_finish(arguments, has_findings ? EXIT_WRONG : EXIT_AGREES, fields);
}

static cli_exit fuzz(const cli_arguments *arguments) {
  pc_campaign campaign = {.command_seconds = CLI_COMMAND_SECONDS, .open_backend = pc_backend_open};
  cli_job job = {0};
  pc_diag diag;
  pc_status status = read_campaign(arguments, &campaign, &diag);
  if (status == PC_OK)
    status = choose_subject(arguments, &job, &campaign.subject, &diag);
  cli_exit code =
      status == PC_OK ? run_campaign(arguments, &campaign) : cli_fail(arguments, status, &diag);
  cli_close_job(&job);
  return code;
}

static const cli_command command = {
    "fuzz",
    "",
    0,
    0,
    "Hold kernels, compiler passes or a runtime against the interpreter on random programs.\n"
    "Each failure is saved as a case folder, with the command that replays it.",
    "padcheck fuzz --ops=im2col,pad --time=60 --seed=7",
    {{OPTION_SEED, "case i depends only on the seed, the ops and i (default 1)"},
     {OPTION_CASES, "how many to generate (default 30000, or no limit with --time)"},
     {OPTION_TIME, "stop after this long"},
     {OPTION_OPS, "some of im2col,pad,transfer,conv (default all)"},
     {OPTION_BACKEND, "sim, hip or cuda (default: a GPU if there is one, else sim)"},
     {OPTION_OPT, "test a command that reads a module and prints it transformed"},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_JOBS, "threads (default: one a core)"},
     {OPTION_OUT, "where findings go (default padcheck-findings)"},
     {OPTION_JSON, CLI_HELP_JSON}},
    fuzz,
};
CLI_REGISTER(command, 6)
