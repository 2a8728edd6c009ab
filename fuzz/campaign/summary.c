#include "fuzz/campaign/summary.h"

#include "fuzz/campaign/grouping.h"
#include "fuzz/campaign/record.h"
#include "interp/base/file.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>

static pc_status add_record(const char *path, json_t *records, pc_diag *diag) {
  json_t *record;
  PC_TRY(pc_load_record(path, &record, diag));
  if (json_array_append_new(records, record) != 0 ||
      json_object_set_new(record, "path", pc_json_text(path)) != 0)
    return PC_OUT_OF_MEMORY(diag);
  const json_t *representatives = json_object_get(record, "witnesses");
  for (size_t i = 0; i < json_array_size(representatives); i++) {
    const char *folder = pc_json_get_text(json_array_get(representatives, i), "folder");
    if (folder)
      PC_TRY(pc_place_finding(
          json_array_get(representatives, i),
          pc_path_format("%.*s%s", (int)(basename(path) - path), path, basename(folder)).text,
          diag));
  }
  return PC_OK;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

pc_status pc_gather_records(const char *path, json_t *records, pc_diag *diag) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
  if (!walk)
    return pc_file_error(diag, "read", path);
  pc_status status = PC_OK;
  for (const FTSENT *entry; status == PC_OK && (entry = fts_read(walk));) {
    errno = entry->fts_errno;
    if (entry->fts_info == FTS_DNR ||
        (entry->fts_info == FTS_NS && entry->fts_level == 0 && errno != ENOENT))
      status = pc_file_error(diag, "read", entry->fts_path);
    else if (entry->fts_info == FTS_F &&
             (entry->fts_level == 0 || fnmatch(PC_RECORD_PATTERN, entry->fts_name, 0) == 0))
      status = add_record(entry->fts_path, records, diag);
  }
  fts_close(walk);
  return status;
}

static pc_status check_same_campaign(const json_t *first, const json_t *record, pc_diag *diag) {
  const char *name;
  json_t *value;
  json_object_foreach (json_object_get(first, "campaign"), name, value)
    if (!json_equal(value, json_object_get(json_object_get(record, "campaign"), name)))
      return PC_FAIL(
          diag, PC_INVALID,
          "%s and %s are of different campaigns: they differ in \"%s\". Name the files of one",
          pc_json_get_text(first, "path"), pc_json_get_text(record, "path"), name);
  return PC_OK;
}

// Puts each shard's record in its place. One that is named twice counts once.
static pc_status sort_shards(const json_t *records, const json_t **shards, pc_diag *diag) {
  for (size_t i = 0; i < json_array_size(records); i++) {
    const json_t *record = json_array_get(records, i);
    PC_TRY(check_same_campaign(json_array_get(records, 0), record, diag));
    const json_t **place = &shards[pc_json_get_integer(record, "shard")];
    if (*place &&
        !(json_equal(json_object_get(*place, "run"), json_object_get(record, "run")) &&
          json_equal(json_object_get(*place, "counts"), json_object_get(record, "counts"))))
      return PC_FAIL(diag, PC_INVALID, "%s and %s are two runs of the same shard",
                     pc_json_get_text(*place, "path"), pc_json_get_text(record, "path"));
    *place = record;
  }
  return PC_OK;
}

// Null if there is none.
static const char *problem_of(const json_t *record, const json_t *first) {
  if (!record)
    return "is missing";
  if (strcmp(pc_json_get_text(record, "state"), "complete") != 0)
    return strcmp(pc_json_get_text(record, "state"), "stopped") == 0 ? "stopped at --max-failures"
                                                                     : "has not finished";
  return json_equal(json_object_get(record, "build"), json_object_get(first, "build"))
             ? NULL
             : "tested another build than the others";
}

static json_t *list_problems(const json_t *const *shards, int count, const json_t *first) {
  json_t *problems = json_array();
  // Shard N of N is shard 0, so that either way of counting covers a campaign.
  for (int shard = 0; shard < count; shard++) {
    const char *problem = problem_of(shards[shard], first);
    json_t *text = !problem     ? NULL
                   : count == 1 ? json_sprintf("the run %s", problem)
                   : shard == 0
                       ? json_sprintf("shard 0/%d (or %d/%d) %s", count, count, count, problem)
                       : json_sprintf("shard %d/%d %s", shard, count, problem);
    if (problem && json_array_append_new(problems, text) != 0) {
      json_decref(problems);
      return NULL;
    }
  }
  return problems;
}

static json_t *list_unreached(json_t *classes) {
  json_t *names = json_array(), *count;
  const char *name;
  json_object_foreach (classes, name, count)
    if (json_integer_value(count) == 0)
      json_array_append_new(names, json_string(name));
  return names;
}

static pc_status merge(const json_t *const *shards, int count, const json_t *first, bool is_whole,
                       json_t *summary, pc_diag *diag) {
  json_t *representatives = json_array(), *missing = json_array();
  double seconds = 0;
  bool has_memory = true;
  for (int shard = 0; shard < count; shard++) {
    const json_t *own = json_object_get(shards[shard], "witnesses");
    pc_add_counts(summary, json_object_get(shards[shard], "counts"));
    seconds += json_number_value(json_object_get(shards[shard], "seconds"));
    for (size_t i = 0; i < json_array_size(own); i++)
      has_memory &= pc_add_representative(representatives, json_array_get(own, i));
    if (is_whole && !shards[shard])
      json_array_append_new(missing, json_integer(shard));
  }
  const json_t *campaign = json_object_get(first, "campaign");
  has_memory &=
      json_object_update_new(
          summary, json_pack("{sf sO? sO? so so so so}", "seconds", seconds, "seed",
                             json_object_get(campaign, "seed"), "backend",
                             json_object_get(campaign, "backend"), "findings",
                             pc_list_entries(representatives, json_object_get(summary, "groups")),
                             "never_reached", list_unreached(json_object_get(summary, "classes")),
                             "missing_shards", missing, "problems",
                             is_whole ? list_problems(shards, count, first) : json_array())) == 0;
  json_decref(representatives);
  return has_memory ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_summarize(const json_t *records, bool is_whole, json_t **summary, pc_diag *diag) {
  const json_t *first = json_array_get(records, 0);
  int count = (int)pc_json_get_integer(json_object_get(first, "campaign"), "shards");
  const json_t **shards = calloc((size_t)count + 1, sizeof(const json_t *));
  *summary = json_object();
  pc_status status =
      shards && *summary ? sort_shards(records, shards, diag) : PC_OUT_OF_MEMORY(diag);
  if (status == PC_OK)
    status = merge(shards, count, first, is_whole, *summary, diag);
  free(shards);
  if (status != PC_OK) {
    json_decref(*summary);
    *summary = NULL;
  }
  return status;
}

pc_status pc_summary_verdict(const json_t *summary, pc_diag *diag) {
  const json_t *problems = json_object_get(summary, "problems");
  if (json_array_size(json_object_get(summary, "findings")) ||
      pc_json_get_integer(summary, "failures"))
    return PC_WRONG;
  if (json_array_size(problems))
    return PC_FAIL(diag, PC_INVALID, "the campaign is not whole: %s%s",
                   json_string_value(json_array_get(problems, 0)),
                   json_array_size(problems) > 1 ? ", and more" : "");
  return pc_json_get_integer(summary, "judged") > 0
             ? PC_OK
             : PC_FAIL(diag, PC_INVALID, "no case could be judged");
}
