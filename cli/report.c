// padcheck report
#include "cli/subject.h"
#include "fuzz/campaign/summary.h"

static pc_status gather(const cli_list *paths, json_t *records, pc_diag *diag) {
  for (int i = 0; i < paths->count; i++) {
    size_t before = json_array_size(records);
    PC_TRY(pc_gather_records(paths->items[i], records, diag));
    // A shard that never started leaves no folder. The summary then names the shard.
    if (json_array_size(records) == before)
      fprintf(stderr, "padcheck: there is no campaign record in %s\n", paths->items[i]);
  }
  return json_array_size(records)
             ? PC_OK
             : PC_FAIL(diag, PC_INVALID, "there is nothing to report; give `fuzz` an --out folder");
}

static cli_exit report(const cli_arguments *arguments) {
  json_t *records = json_array();
  pc_diag diag;
  pc_status status = gather(&arguments->files, records, &diag);
  cli_exit code = status == PC_OK ? cli_finish_campaign(arguments, records, true, status, &diag)
                                  : cli_fail_campaign(arguments, status, &diag);
  json_decref(records);
  return code;
}

const cli_command cli_report = {
    "report",
    "DIR...",
    1,
    INT32_MAX,
    "Merge the shards of a campaign into one summary, and name any that is missing or unfinished.\n"
    "Each DIR is searched to any depth for what `fuzz --out` left there.",
    "padcheck report shards/ --junit=fuzz.xml",
    {{OPTION_JUNIT, CLI_HELP_JUNIT}, {OPTION_JSON, CLI_HELP_JSON}},
    .run = report,
};
