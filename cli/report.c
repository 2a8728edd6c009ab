// padcheck report
#include "cli/report.h"

#include "check/support/junit.h"
#include "fuzz/campaign/summary.h"

// A JUnit file tells of the error too, so that none from an earlier run is left to tell of a pass.
static pc_status fail(const cli_arguments *arguments, pc_status status, const pc_diag *diag) {
  if (cli_text(arguments, OPTION_JUNIT)) {
    pc_diag reason;
    pc_junit *suite = pc_junit_begin("padcheck fuzz");
    pc_junit_add(suite, "campaign", 0, PC_JUNIT_ERROR, diag->message, NULL);
    if (pc_junit_finish(suite, cli_text(arguments, OPTION_JUNIT), &reason) != PC_OK)
      fprintf(stderr, "padcheck: %s\n", reason.message);
  }
  return status;
}

static pc_status finish(const cli_arguments *arguments, cli_job *job, pc_summary *summary,
                        pc_status status, pc_diag *diag) {
  pc_diag reason;
  if (status != PC_OK)
    json_array_append_new(summary->problems, pc_json_text(diag->message));
  if (!cli_text(arguments, OPTION_JSON))
    pc_print_summary(summary, stdout);
  if (cli_text(arguments, OPTION_JUNIT)) {
    pc_status written = pc_write_summary_junit(summary, cli_text(arguments, OPTION_JUNIT),
                                               status == PC_OK ? diag : &reason);
    status = status == PC_OK ? written : status;
  }
  pc_status verdict = pc_summary_verdict(summary, &reason);
  job->is_wrong = verdict == PC_WRONG;
  job->fields = pc_summary_json(summary);
  if (status != PC_OK)
    return job->is_wrong ? PC_WRONG : PC_SYSTEM;
  if (verdict == PC_OK || job->is_wrong)
    return PC_OK;
  *diag = reason;
  return verdict;
}

pc_status cli_report_campaign(const cli_arguments *arguments, cli_job *job, pc_record *records,
                              bool is_whole, pc_known *known, pc_status status, pc_diag *diag) {
  if (!records)
    return fail(arguments, status, diag);
  pc_summary summary;
  pc_status merged = pc_summarize(records, is_whole, known, &summary, diag);
  status = merged == PC_OK ? finish(arguments, job, &summary, status, diag)
                           : fail(arguments, merged, diag);
  pc_release_summary(&summary);
  pc_free_records(records);
  return status;
}

static pc_status gather(const cli_list *paths, pc_record **records, pc_diag *diag) {
  pc_record **end = records;
  for (int i = 0; i < paths->count; i++) {
    while (*end)
      end = &(*end)->later;
    PC_TRY(pc_gather_records(paths->items[i], end, diag));
    // A shard that never started leaves no folder. The summary then names the shard.
    if (!*end)
      fprintf(stderr, "padcheck: there is no campaign record in %s\n", paths->items[i]);
  }
  return *records
             ? PC_OK
             : PC_FAIL(diag, PC_INVALID, "there is nothing to report; give `fuzz` an --out folder");
}

static pc_status report(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_record *records = NULL;
  pc_status status = gather(&arguments->files, &records, diag);
  const char *folder = cli_text(arguments, OPTION_KNOWN);
  pc_known known = {0};
  if (status == PC_OK && folder)
    status = pc_load_known(folder, &known, diag);
  if (status != PC_OK) {
    pc_free_records(records);
    records = NULL;
  }
  status = cli_report_campaign(arguments, job, records, true, folder ? &known : NULL, status, diag);
  pc_release_known(&known);
  return status;
}

const cli_command cli_report = {
    "report",
    "DIR...",
    1,
    INT32_MAX,
    "Merge the shards of a campaign into one summary, and name any that is missing or unfinished.\n"
    "Each DIR is searched to any depth for what `fuzz --out` left there.",
    "padcheck report shards/ --junit=fuzz.xml",
    {{OPTION_KNOWN, CLI_HELP_KNOWN}, {OPTION_JUNIT, CLI_HELP_JUNIT}, {OPTION_JSON, CLI_HELP_JSON}},
    .run = report,
};
