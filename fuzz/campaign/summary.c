#include "fuzz/campaign/summary.h"

#include "fuzz/campaign/grouping.h"
#include "fuzz/campaign/refusals.h"
#include "fuzz/runner/health.h"
#include "interp/base/file.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>

static pc_status load_moved_record(const char *path, pc_record **record, pc_diag *diag) {
  PC_TRY(pc_load_record(path, record, diag));
  pc_move_refusals((*record)->counts.refusals, path);
  int length = (int)(basename(path) - path);
  for (pc_finding *finding = (*record)->representatives; finding; finding = finding->next)
    if (finding->folder)
      PC_TRY(pc_place_finding(
          finding, pc_path_format("%.*s%s", length, path, basename(finding->folder)).text, diag));
  return PC_OK;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

pc_status pc_gather_records(const char *path, pc_record **records, pc_diag *diag) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
  if (!walk)
    return pc_file_error(diag, "read", path);
  pc_status status = PC_OK;
  for (const FTSENT *entry; status == PC_OK && (entry = fts_read(walk));) {
    while (*records)
      records = &(*records)->later;
    errno = entry->fts_errno;
    if (entry->fts_info == FTS_DNR ||
        (entry->fts_info == FTS_NS && entry->fts_level == 0 && errno != ENOENT))
      status = pc_file_error(diag, "read", entry->fts_path);
    else if (entry->fts_info == FTS_F &&
             (entry->fts_level == 0 || fnmatch(PC_RECORD_PATTERN, entry->fts_name, 0) == 0))
      status = load_moved_record(entry->fts_path, records, diag);
  }
  fts_close(walk);
  return status;
}

static pc_status check_same_campaign(const pc_record *first, const pc_record *record,
                                     pc_diag *diag) {
  const char *name;
  json_t *value;
  json_object_foreach (first->options, name, value)
    if (!json_equal(value, json_object_get(record->options, name)))
      return PC_FAIL(
          diag, PC_INVALID,
          "%s and %s are of different campaigns: they differ in \"%s\". Name the files of one",
          first->path, record->path, name);
  return PC_OK;
}

static bool are_copies(const pc_record *a, const pc_record *b) {
  json_t *first = pc_counts_json(&a->counts), *second = pc_counts_json(&b->counts);
  bool are_same = strcmp(a->run, b->run) == 0 && json_equal(first, second);
  json_decref(first);
  json_decref(second);
  return are_same;
}

// Puts each shard's record in its place. One that is named twice counts once.
static pc_status sort_shards(pc_record *records, pc_record **shards, pc_diag *diag) {
  for (pc_record *record = records; record; record = record->later) {
    PC_TRY(check_same_campaign(records, record, diag));
    // Some options are there only if they were given.
    PC_TRY(check_same_campaign(record, records, diag));
    const pc_record *twin = shards[record->shard];
    if (twin && !are_copies(twin, record))
      return PC_FAIL(diag, PC_INVALID, "%s and %s are two runs of the same shard", twin->path,
                     record->path);
    shards[record->shard] = record;
  }
  return PC_OK;
}

// Null if there is none.
static const char *problem_of(const pc_record *record, const pc_record *first) {
  if (!record)
    return "is missing";
  if (record->state != PC_COMPLETE)
    return record->state == PC_STOPPED ? "stopped at --max-failures" : "has not finished";
  return strcmp(record->build, first->build) == 0 ? NULL : "tested another build than the others";
}

static json_t *describe_problem(int shard, int count, const char *problem) {
  if (count == 1)
    return json_sprintf("the run %s", problem);
  // Shard N of N is shard 0, so that either way of counting covers a campaign.
  return shard == 0 ? json_sprintf("shard 0/%d (or %d/%d) %s", count, count, count, problem)
                    : json_sprintf("shard %d/%d %s", shard, count, problem);
}

static void add_shard(pc_summary *summary, pc_record *record) {
  pc_add_counts(&summary->counts, &record->counts);
  summary->seconds += record->seconds;
  for (pc_finding *finding = record->representatives; finding; finding = finding->next)
    finding->known_as = NULL;
  while (record->representatives)
    pc_add_representative(&summary->representatives, pc_unlink_finding(&record->representatives));
}

pc_status pc_summarize(pc_record *records, bool is_whole, pc_known *known, pc_summary *summary,
                       pc_diag *diag) {
  *summary = (pc_summary){.seed = pc_json_get_integer(records->options, "seed"),
                          .backend = pc_json_get_text(records->options, "backend"),
                          .math = pc_json_get_text(records->options, "math"),
                          .known = known,
                          .missing_shards = json_array(),
                          .problems = json_array()};
  int count = (int)records->shard_count;
  pc_record **shards = calloc((size_t)count, sizeof(pc_record *));
  pc_status status = shards ? sort_shards(records, shards, diag) : PC_OUT_OF_MEMORY(diag);
  for (int shard = 0; shard < count && status == PC_OK; shard++) {
    const char *problem = is_whole ? problem_of(shards[shard], records) : NULL;
    if (problem)
      pc_json_append(&summary->problems, describe_problem(shard, count, problem));
    if (shards[shard])
      add_shard(summary, shards[shard]);
    else if (is_whole)
      pc_json_append(&summary->missing_shards, json_integer(shard));
  }
  free(shards);
  PC_TRY(status);
  PC_TRY(pc_sort_refusals(&summary->counts.refusals, diag));
  for (const pc_record *record = records; record && known; record = record->later)
    if (record->replays != known->replays)
      pc_merge_replays(known, record->replays);
  if (known && !json_object_get(records->options, "known") && summary->counts.failures)
    pc_json_append(
        &summary->problems,
        json_string(
            "no failure counts as known, since not all were shrunk: give `fuzz` --known too"));
  if (known)
    summary->known_failures =
        pc_mark_known(summary->representatives, summary->counts.groups, known);
  summary->entry_count = pc_mark_entries(summary->representatives, summary->counts.groups);
  return summary->problems && summary->missing_shards ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

void pc_release_summary(pc_summary *summary) {
  pc_release_counts(&summary->counts);
  pc_free_findings(summary->representatives);
  json_decref(summary->missing_shards);
  json_decref(summary->problems);
}

pc_status pc_require_evidence(const pc_counts *counts, pc_diag *diag) {
  if (counts->by_outcome[PC_JUDGED] == 0)
    return PC_FAIL(diag, PC_INVALID, "no case could be judged");
  return pc_require_most_cases(counts->cases, counts->by_outcome[PC_REFUSED],
                               counts->by_outcome[PC_UNREADABLE], diag);
}

pc_status pc_summary_verdict(const pc_summary *summary, pc_diag *diag) {
  if (summary->entry_count || summary->counts.failures > summary->known_failures ||
      (summary->known && pc_has_changed_known(summary->known)))
    return PC_WRONG;
  if (json_array_size(summary->problems))
    return PC_FAIL(diag, PC_INVALID, "the campaign is not whole: %s%s",
                   json_string_value(json_array_get(summary->problems, 0)),
                   json_array_size(summary->problems) > 1 ? ", and more" : "");
  return pc_require_evidence(&summary->counts, diag);
}
