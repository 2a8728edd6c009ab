// padcheck fuzz
#include "cli/interrupts.h"
#include "cli/report.h"
#include "fuzz/families/avoid.h"
#include "fuzz/shrink/shrink.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static const char *line_clearer(void) { return isatty(STDERR_FILENO) ? "\r\033[K" : ""; }

static void show_progress(const pc_counts *so_far, double seconds) {
  if (*line_clearer())
    fprintf(stderr, "%s%" PRId64 " cases, %" PRId64 " elements, %" PRId64 " failures, %.0f s",
            line_clearer(), so_far->cases, so_far->elements, so_far->failures, seconds);
}

static void show_notice(const char *message) {
  fprintf(stderr, "%spadcheck: %s\n", line_clearer(), message);
}

static pc_status read_shard(const char *text, pc_campaign *campaign, pc_diag *diag) {
  uint64_t shard = 0, count = 1;
  const char *slash = text ? strchr(text, '/') : NULL;
  if (text &&
      (!slash || !pc_scalar_parse((pc_span){text, (size_t)(slash - text)}, PC_INDEX, &shard) ||
       !pc_scalar_parse((pc_span){slash + 1, strlen(slash + 1)}, PC_INDEX, &count) || count < 1 ||
       count > PC_MAX_SHARDS || shard > count))
    return PC_FAIL(diag, PC_INVALID,
                   "--shard takes I/N with N from 1 to %d and I from 0 to N, not '%s'",
                   PC_MAX_SHARDS, text);
  campaign->shard = (int)(shard % count);
  campaign->shard_count = (int)count;
  return PC_OK;
}

static pc_status read_campaign(const cli_arguments *arguments, pc_campaign *campaign,
                               pc_diag *diag) {
  PC_TRY(cli_read_subject(arguments, &campaign->subject, diag));
  pc_subject_options *subject = &campaign->subject;
  cpu_set_t cores;
  int64_t jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                 : sysconf(_SC_NPROCESSORS_ONLN);
  int64_t shrink_runs = pc_usual_shrink_runs(subject->kind);
  campaign->cases = cli_text(arguments, OPTION_TIME) ? PC_NO_LIMIT : PC_DEFAULT_CASES;
  PC_TRY(cli_seed(arguments, &campaign->seed, diag));
  PC_TRY(cli_integer(arguments, OPTION_CASES, 1, INT64_MAX, &campaign->cases, diag));
  PC_TRY(cli_integer(arguments, OPTION_MAX_FAILURES, 1, INT64_MAX, &campaign->most_failures, diag));
  PC_TRY(cli_integer(arguments, OPTION_ELEMENTS, 1, PC_MAX_CASE_ELEMENTS,
                     &campaign->recipe.elements, diag));
  PC_TRY(cli_integer(arguments, OPTION_SHRINK, 0, INT32_MAX - 1, &shrink_runs, diag));
  PC_TRY(cli_integer(arguments, OPTION_JOBS, 1, PC_MAX_JOBS, &jobs, diag));
  PC_TRY(cli_seconds(arguments, OPTION_TIME, &campaign->seconds, diag));
  PC_TRY(read_shard(cli_text(arguments, OPTION_SHARD), campaign, diag));
  campaign->jobs = (int)jobs;
  campaign->shrink_runs = (int)shrink_runs;
  campaign->out =
      cli_text(arguments, OPTION_OUT) ? cli_text(arguments, OPTION_OUT) : "padcheck-findings";
  campaign->keeps_clean_record =
      cli_text(arguments, OPTION_OUT) || cli_text(arguments, OPTION_SHARD);
  campaign->is_fresh = cli_text(arguments, OPTION_FRESH) != NULL;
  campaign->recipe.space_text = cli_text(arguments, OPTION_SPACE);
  const cli_list *avoided = &arguments->options[OPTION_AVOID];
  for (int i = 0; i < avoided->count; i++)
    PC_TRY(pc_add_avoided(avoided->items[i], &campaign->recipe.avoided, diag));
  return pc_parse_families(cli_text(arguments, OPTION_OPS), &campaign->recipe.families, diag);
}

// `job` keeps the backend open, and with it its name.
static pc_status choose_backend(const cli_arguments *arguments, cli_job *job,
                                pc_subject_options *subject, pc_diag *diag) {
  if (subject->kind != PC_SUBJECT_BACKEND)
    return PC_OK;
  PC_TRY(cli_open_backend(arguments, NULL, job, diag));
  subject->name = job->backend.name;
  fprintf(stderr, "padcheck: fuzzing %s (%s)\n", job->backend.name, job->backend.device);
  return PC_OK;
}

static pc_status read_known(const cli_arguments *arguments, pc_campaign *campaign, pc_known *known,
                            pc_diag *diag) {
  if (!cli_text(arguments, OPTION_KNOWN))
    return PC_OK;
  if (campaign->shrink_runs == 0)
    return PC_FAIL(diag, PC_INVALID, "--known compares shrunk cases, so --shrink cannot be 0");
  campaign->known = known;
  return pc_load_known(cli_text(arguments, OPTION_KNOWN), known, diag);
}

static pc_status fuzz(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_campaign campaign = {
      .most_failures = PC_NO_LIMIT, .progress = show_progress, .notice = show_notice};
  pc_record *record = NULL;
  pc_known known = {0};
  pc_status status = read_campaign(arguments, &campaign, diag);
  if (status == PC_OK)
    status = read_known(arguments, &campaign, &known, diag);
  if (status == PC_OK)
    status = choose_backend(arguments, job, &campaign.subject, diag);
  if (status == PC_OK) {
    campaign.interrupt = cli_defer_interrupts();
    status = pc_run_campaign(&campaign, &record, diag);
    fputs(line_clearer(), stderr);
  }
  status = cli_report_campaign(arguments, job, record, false, campaign.known, status, diag);
  pc_release_known(&known);
  return status;
}

const cli_command cli_fuzz = {
    "fuzz",
    "",
    0,
    0,
    "Hold kernels, compiler passes or a runtime against the interpreter on random programs.\n"
    "Failures are grouped by cause. Each cause is shrunk and saved as a case folder, with the "
    "command\n"
    "that replays it.",
    "padcheck fuzz --ops=im2col,pad --time=60 --seed=7",
    {{OPTION_SEED, "fixes the cases (default 1)"},
     {OPTION_CASES, "how many, in all shards together (default 30000, or no limit with --time)"},
     {OPTION_TIME, "stop after this long"},
     {OPTION_MAX_FAILURES, "stop after this many cases have failed"},
     {OPTION_OPS, "some of im2col,pad,transfer,conv,pool,col2im (default: all that a\nbackend has "
                  "kernels for; for a command, the first four)"},
     {OPTION_SPACE, "only these problems: 'conv2d dtype=f16 in_channels=64n window=3'"},
     {OPTION_AVOID, "make no case that has this, as a finding names it: 'a mask'"},
     {OPTION_ELEMENTS, "about how many a result has (default: a mix of sizes)"},
     {OPTION_BACKEND,
      "sim, hip, cuda or a plugin's path (default: a GPU if there is one, else sim)"},
     {OPTION_KERNELS_ONLY, "with sim, hip or cuda: do not try padcheck's own rewrites too"},
     {OPTION_OPT, CLI_HELP_OPT},
     {OPTION_EXEC, CLI_HELP_EXEC},
     {OPTION_MATH, CLI_HELP_MATH},
     {OPTION_COMPILE, CLI_HELP_COMPILE},
     {OPTION_TIMEOUT, CLI_HELP_TIMEOUT},
     {OPTION_KNOWN, CLI_HELP_KNOWN},
     {OPTION_SHRINK, CLI_HELP_SHRINK},
     {OPTION_JOBS, "threads (default: one a core)"},
     {OPTION_SHARD, "run every Nth case, from case I; count I from 0 or from 1"},
     {OPTION_OUT, "where findings go (default padcheck-findings); the same command\nresumes an "
                  "interrupted run from there"},
     {OPTION_FRESH, "do not resume"},
     {OPTION_JUNIT, CLI_HELP_JUNIT},
     {OPTION_JSON, CLI_HELP_JSON}},
    .run = fuzz,
};
