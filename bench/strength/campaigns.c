// How many entries a whole campaign makes of a fault.
#include "bench/strength/strength.h"
#include "check/diff/case_folder.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SECONDS_A_CAMPAIGN = 600 };

static grouping count_entries(const lab *bench, const json_t *findings) {
  json_t *sorts = json_object();
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *finding = json_array_get(findings, i);
    json_object_set_new(sorts, pc_json_get_text(finding, "signature"), json_true());
    if (!bench->is_verbose)
      continue;
    printf("entry: %s, %s ", pc_json_get_text(finding, "signature"), getenv(FAULTS_VARIABLE));
    json_dumpf(json_object_get(finding, "needs"), stdout, 0);
    putchar('\n');
  }
  grouping found = {(int)json_array_size(findings), (int)json_object_size(sorts)};
  json_decref(sorts);
  return found;
}

grouping run_campaign(const lab *bench, fault_id first, fault_id second, uint64_t seed,
                      int64_t cases) {
  setenv(FAULTS_VARIABLE, pc_path_format("%s,%s", faults[first].name, faults[second].name).text,
         true);
  setenv("PROGRAM", PLANTED_PROGRAM, true);
  setenv("BACKEND", faults[first].vehicle == IN_KERNEL ? PLANTED_PLUGIN : "sim", true);
  pc_path text =
      pc_path_format("out=$(mktemp -d) && \"$PROGRAM\" fuzz --backend=\"$BACKEND\" "
                     "--seed=%" PRIu64 " --cases=%" PRId64 " --out=\"$out\" --json; rm -r \"$out\"",
                     seed, cases);
  pc_command_result result;
  pc_diag diag;
  require(pc_run_command(&(pc_command){text.text, SECONDS_A_CAMPAIGN, NULL}, NULL, NULL, &result,
                         &diag),
          &diag);
  json_t *summary = json_loads(result.output, 0, NULL);
  if (!json_is_array(json_object_get(summary, "findings")))
    require(PC_FAIL(&diag, PC_SYSTEM, "the campaign gave no findings: %.900s", result.errors),
            &diag);
  grouping found = count_entries(bench, json_object_get(summary, "findings"));
  json_decref(summary);
  pc_command_result_release(&result);
  return found;
}
