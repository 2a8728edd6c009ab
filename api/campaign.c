#include "api/report.h"
#include "fuzz/campaign/reduce.h"
#include "fuzz/campaign/summary.h"
#include "fuzz/families/avoid.h"
#include "fuzz/runner/backend_thread.h"
#include "fuzz/shrink/shrink.h"
#include "interp/base/file.h"
#include "padcheck/fuzz.h"

enum { DEFAULT_TIMEOUT = 20 };

static void ignore_progress(const pc_counts *so_far, double seconds) {
  (void)so_far;
  (void)seconds;
}

static void ignore_notice(const char *message) { (void)message; }

static pc_status check_ranges(const pc_campaign_options *options, pc_diag *diag) {
  const struct {
    const char *name;
    double value, most;
  } ranges[] = {{"the number of cases", (double)options->cases, (double)INT64_MAX},
                {"the time", options->seconds, INT32_MAX},
                {"the number of failures", (double)options->most_failures, (double)INT64_MAX},
                {"the timeout", options->timeout, INT32_MAX},
                {"the number of jobs", options->jobs, PC_MAX_JOBS},
                {"the number of shards", options->shard_count, PC_MAX_SHARDS},
                {"the shard", options->shard, options->shard_count},
                {"the number of elements", (double)options->elements, PC_MAX_CASE_ELEMENTS},
                {"the seed", (double)options->seed, (double)INT64_MAX}};
  for (int i = 0; i < PC_COUNT_OF(ranges); i++)
    if (!(ranges[i].value >= 0 && ranges[i].value <= ranges[i].most))
      return PC_FAIL(diag, PC_INVALID, "%s must be from 0 to %.0f, not %g", ranges[i].name,
                     ranges[i].most, ranges[i].value);
  if (options->known && options->shrink_runs < 0)
    return PC_FAIL(diag, PC_INVALID, "known findings are compared when shrunk, so cases must be");
  return PC_OK;
}

static pc_status name_subject(const pc_campaign_options *options, pc_subject_options *subject,
                              pc_diag *diag) {
  subject->seconds = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
  subject->skips_rewrites = true;
  subject->math = options->math;
  subject->replay = options->replay;
  if (!options->backend) {
    subject->kind = options->host_command ? PC_SUBJECT_BACKEND : options->kind;
    subject->host_command = options->host_command;
    subject->name = options->name;
    subject->host = options->host;
    return pc_check_subject_options(subject, diag);
  }
  subject->kind = PC_SUBJECT_BACKEND;
  pc_backend named = *options->backend;
  subject->name = named.name = named.name ? named.name : "the backend";
  named.device = named.device ? named.device : "";
  return pc_start_backend_thread(&named, subject->seconds, &subject->thread, diag);
}

static pc_status plan(const pc_campaign_options *options, pc_campaign *campaign, pc_diag *diag) {
  static const atomic_bool never = false;
  PC_TRY(name_subject(options, &campaign->subject, diag));
  PC_TRY(check_ranges(options, diag));
  campaign->seed = options->seed;
  campaign->seconds = options->seconds;
  campaign->cases = options->cases         ? options->cases
                    : options->seconds > 0 ? PC_NO_LIMIT
                                           : PC_DEFAULT_CASES;
  campaign->most_failures = options->most_failures ? options->most_failures : PC_NO_LIMIT;
  campaign->jobs = options->jobs ? options->jobs : 1;
  campaign->shard_count = options->shard_count ? options->shard_count : 1;
  campaign->shard = options->shard % campaign->shard_count;
  campaign->shrink_runs = options->shrink_runs
                              ? (int)pc_clamp(options->shrink_runs, 0, INT32_MAX - 1)
                              : pc_usual_shrink_runs(campaign->subject.kind);
  campaign->out = options->out;
  campaign->keeps_clean_record = options->resumes || options->shard_count > 0;
  campaign->is_fresh = !options->resumes;
  // The public headers are also C99 and C++, which lack C's atomic types.
  campaign->interrupt = options->interrupt ? (const atomic_bool *)options->interrupt : &never;
  campaign->recipe.space_text = options->space;
  campaign->recipe.elements = options->elements;
  for (int i = 0; i < options->avoided_count; i++)
    PC_TRY(pc_add_avoided(options->avoided[i], &campaign->recipe.avoided, diag));
  return pc_parse_families(options->ops, &campaign->recipe.families, diag);
}

static void print_summary(const void *context, FILE *stream) { pc_print_summary(context, stream); }

// `ending` is the status of the run, whose reason `diag` has. Findings stand whatever else fails.
static pc_status report_summary(pc_summary *summary, pc_status ending, const char *junit,
                                pc_report *report, pc_diag *diag) {
  if (ending != PC_OK)
    json_array_append_new(summary->problems, pc_json_text(diag->message));
  const pc_counts *counts = &summary->counts;
  report->cases = counts->by_outcome[PC_JUDGED];
  report->declined = counts->cases - report->cases;
  report->elements = counts->elements;
  pc_diag reason;
  pc_status status = pc_finish_report(&(pc_verdict){0}, print_summary, summary,
                                      pc_summary_json(summary), report, &reason);
  if (status == PC_OK && junit)
    status = pc_write_summary_junit(summary, junit, &reason);
  pc_diag gap;
  pc_status verdict = pc_summary_verdict(summary, &gap);
  if (verdict == PC_WRONG)
    return PC_FAIL(diag, PC_WRONG, "the campaign has new findings");
  if (ending != PC_OK)
    return ending;
  *diag = status == PC_OK ? gap : reason;
  return status == PC_OK ? verdict : status;
}

pc_status pc_fuzz_campaign(const pc_campaign_options *options, pc_report *report, pc_diag *diag) {
  *report = (pc_report){0};
  pc_campaign campaign = {.progress = ignore_progress, .notice = ignore_notice};
  pc_known known = {0};
  pc_record *record = NULL;
  pc_status status = plan(options, &campaign, diag);
  if (status == PC_OK && options->known)
    status = pc_load_known(options->known, campaign.known = &known, diag);
  if (status == PC_OK)
    status = pc_run_campaign(&campaign, &record, diag);
  if (record) {
    pc_summary summary;
    pc_status merged = pc_summarize(record, false, campaign.known, &summary, diag);
    status =
        merged == PC_OK ? report_summary(&summary, status, options->junit, report, diag) : merged;
    pc_release_summary(&summary);
  }
  pc_free_records(record);
  pc_release_known(&known);
  pc_end_backend_thread(campaign.subject.thread);
  return status;
}

static void print_finding(const void *context, FILE *stream) { pc_print_finding(context, stream); }

static pc_status report_replay(const pc_subject *subject, const pc_trial *trial, pc_report *report,
                               pc_diag *diag) {
  report->cases = trial->outcome == PC_JUDGED;
  report->declined = trial->outcome != PC_JUDGED;
  report->elements = trial->verdict.elements;
  *diag = trial->verdict.detail;
  if (!trial->verdict.failure)
    return report->cases ? PC_OK : PC_UNSUPPORTED;
  pc_finding *finding = pc_new_finding();
  pc_subject_options named = {subject->kind, .name = subject->name};
  if (pc_describe_finding(finding, &named, trial, NULL, &(pc_diag){0}) == PC_OK)
    pc_finish_report(&trial->verdict, print_finding, finding, pc_finding_json(finding), report,
                     diag);
  pc_free_findings(finding);
  return PC_WRONG;
}

pc_status pc_replay_finding(const char *folder, const pc_subject *subject, pc_report *report,
                            pc_diag *diag) {
  *report = (pc_report){0};
  pc_finding *saved;
  pc_trial trial = {0};
  // The case that a finding was shrunk from is described in the finding's own file.
  bool is_original = strcmp(basename(folder), "original") == 0;
  pc_status status = pc_load_finding(
      pc_path_format("%s/%sfinding.json", folder, is_original ? "../" : "").text, &saved, diag);
  if (status == PC_OK) {
    const pc_finding *own = is_original && saved->original ? saved->original : saved;
    status = pc_test_saved_case(folder, (uint64_t)own->placement, subject, NULL, &trial, diag);
  }
  if (status == PC_OK)
    status = report_replay(subject, &trial, report, diag);
  pc_trial_release(&trial);
  pc_free_findings(saved);
  return status;
}
