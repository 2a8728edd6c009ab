// A record's memory, and its form in the campaign's file.
#include "fuzz/campaign/record.h"

#include <stdlib.h>

static const char *const state_names[] = {"running", "complete", "stopped"};

static json_t *write_state(const void *member) {
  return json_string(state_names[*(const pc_run_state *)member]);
}

static pc_status read_state(json_t *value, void *member, pc_diag *diag) {
  for (int state = 0; state < PC_COUNT_OF(state_names); state++) {
    if (pc_json_is_text(value, state_names[state])) {
      *(pc_run_state *)member = (pc_run_state)state;
      return PC_OK;
    }
  }
  return PC_FAIL(diag, PC_INVALID, "it is not running, complete or stopped");
}

static json_t *write_batches(const void *member) {
  const pc_batches *batches = member;
  json_t *list = json_array();
  PC_FOR_EACH (batch, batches->items, batches->count)
    if (batch->count > 0)
      pc_json_append(&list, json_pack("[Ii]", (json_int_t)batch->first, batch->count));
  return list;
}

static pc_status read_batches(json_t *list, void *member, pc_diag *diag) {
  pc_batches *batches = member;
  batches->count = (int)json_array_size(list);
  if (!(batches->items = calloc(json_array_size(list) + 1, sizeof(pc_batch))))
    return PC_OUT_OF_MEMORY(diag);
  bool is_valid = json_is_array(list);
  for (int i = 0; is_valid && i < batches->count; i++) {
    json_int_t first = 0, count = 0;
    is_valid = json_unpack(json_array_get(list, (size_t)i), "[II]", &first, &count) == 0;
    batches->items[i] = (pc_batch){pc_max(first, 0), (int)pc_clamp(count, 0, INT32_MAX)};
  }
  return is_valid ? PC_OK : PC_FAIL(diag, PC_INVALID, "it is not a list of [first, count]");
}

static json_t *write_findings(const void *member) {
  json_t *list = json_array();
  for (const pc_finding *finding = *(pc_finding *const *)member; finding; finding = finding->next)
    pc_json_append(&list, pc_finding_json(finding));
  return list;
}

static pc_status read_findings(json_t *list, void *member, pc_diag *diag) {
  pc_finding **link = member;
  for (size_t i = 0; i < json_array_size(list); i++, link = &(*link)->next)
    PC_TRY(pc_read_finding(json_array_get(list, i), link, diag));
  return json_is_array(list) ? PC_OK : PC_FAIL(diag, PC_INVALID, "it is not a list");
}

static json_t *write_sample(const void *member) { return json_string(member); }

static pc_status read_sample(json_t *value, void *member, pc_diag *diag) {
  const char *letters;
  PC_TRY(pc_text_codec.read(value, (void *)&letters, diag));
  snprintf(member, sizeof(pc_verdict_sample), "%s", letters ? letters : "");
  return PC_OK;
}

static const pc_codec sample_codec = {write_sample, read_sample},
                      state_codec = {write_state, read_state},
                      batches_codec = {write_batches, read_batches},
                      findings_codec = {write_findings, read_findings};

#define FIELD(name, member, codec) PC_FIELD(pc_record, name, member, codec, PC_REQUIRED)
static const pc_field fields[] = {
    FIELD("format", format, pc_integer_codec),
    FIELD("campaign", options, pc_object_codec),
    FIELD("shard", shard, pc_integer_codec),
    FIELD("run", run, pc_text_codec),
    FIELD("state", state, state_codec),
    FIELD("seconds", seconds, pc_real_codec),
    FIELD("next", next, pc_integer_codec),
    FIELD("pending", pending, batches_codec),
    FIELD("counts", counts, pc_counts_codec),
    FIELD("witnesses", representatives, findings_codec),
    FIELD("build", build, pc_text_codec),
    PC_FIELD(pc_record, "subject", subject, pc_text_codec, PC_IF_SET),
    PC_FIELD(pc_record, "verdicts", verdicts, sample_codec, PC_IF_SET),
    PC_FIELD(pc_record, "replays", replays, pc_object_codec, PC_IF_SET),
};
static const pc_record blank;
static const pc_stored_format format = {fields, PC_COUNT_OF(fields), &blank};

static pc_status read_record(pc_record *record, pc_diag *diag) {
  pc_status status = pc_read_fields(&format, record->stored, record, diag);
  json_incref(record->options);
  PC_TRY(status);
  record->shard_count = pc_json_get_integer(record->options, "shards");
  if (record->shard < 0 || record->shard >= record->shard_count ||
      record->shard_count > PC_MAX_SHARDS || record->next < 0)
    return PC_FAIL(diag, PC_INVALID, "a number is out of range");
  return PC_OK;
}

pc_status pc_load_record(const char *path, pc_record **record, pc_diag *diag) {
  if (!(*record = calloc(1, sizeof **record)) || !((*record)->path = strdup(path)))
    return PC_OUT_OF_MEMORY(diag);
  PC_TRY(pc_json_load(path, PC_RECORD_FORMAT, &(*record)->stored, diag));
  pc_status status = read_record(*record, diag);
  if (status == PC_INVALID)
    pc_diag_prefix(diag, "%s is damaged", path);
  return status;
}

json_t *pc_record_json(const pc_record *record) {
  return pc_write_fields(&format, record, record->stored);
}

void pc_free_records(pc_record *record) {
  for (pc_record *later; record; record = later) {
    later = record->later;
    free(record->pending.items);
    pc_release_counts(&record->counts);
    pc_free_findings(record->representatives);
    json_decref(record->options);
    json_decref(record->stored);
    free(record->path);
    free(record);
  }
}
