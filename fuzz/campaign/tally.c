#include "fuzz/campaign/tally.h"

#include "fuzz/campaign/refusals.h"
#include "fuzz/families/generator.h"

enum { MAX_REASONS = 200 };

static void count_named(json_t **table, const char *name, int64_t count) {
  *table = *table ? *table : json_object();
  if (!__builtin_add_overflow(count, pc_json_get_integer(*table, name), &count))
    json_object_set_new(*table, name, json_integer(count));
}

void pc_tally_trial(pc_tally *tally, const pc_trial *trial) {
  pc_counts *counts = &tally->counts;
  const pc_verdict *verdict = &trial->verdict;
  counts->cases++;
  counts->by_outcome[trial->outcome]++;
  counts->redraws += trial->redraws;
  counts->backend_ops += verdict->report.backend_ops;
  counts->declined_ops += verdict->report.declined_ops;
  if (trial->outcome != PC_JUDGED)
    return;
  counts->elements += verdict->elements;
  counts->failures += verdict->failure != PC_NO_FAILURE;
  tally->hits.by_family[trial->generated.family]++;
  if (trial->generated.spec)
    pc_note_case_ranges(trial->generated.spec, &tally->hits.ranges);
  if (trial->learned_space)
    count_named(&counts->learned, trial->learned_space, 1);
  unsigned passes = 0;
  for (int i = 0; i < trial->passes.count && !verdict->failure; i++)
    passes |= 1U << trial->passes.items[i].pass;
  for (; passes; passes &= passes - 1)
    tally->hits.by_pass[__builtin_ctz(passes)]++;
  PC_FOR_EACH_CLASS (id, &trial->classes)
    tally->hits.by_class[id]++;
}

static const char *without_place(const pc_diag *reason) {
  const char *after_place = reason->line ? strstr(reason->message, ": ") : NULL;
  return after_place ? after_place + 2 : reason->message;
}

void pc_tally_reason(pc_tally *tally, const pc_diag *reason) {
  count_named(&tally->counts.reasons, pc_printable_line(without_place(reason)).text, 1);
}

void pc_tally_refusal(pc_tally *tally, int64_t index, pc_outcome outcome, const pc_diag *reason) {
  pc_tally_reason(tally, reason);
  pc_add_refusal(&tally->counts.refusals, index, outcome, without_place(reason));
}

void pc_tally_group(pc_tally *tally, const char *group) {
  count_named(&tally->counts.groups, group, 1);
}

void pc_tally_clear(pc_tally *tally) {
  pc_release_counts(&tally->counts);
  memset(tally, 0, sizeof *tally);
}

// Messages that hold a case's own numbers would grow the table without end.
static void fold_new_reasons(const json_t *known, json_t *reasons) {
  const char *reason;
  json_t *count;
  void *next;
  int64_t others = 0;
  json_object_foreach_safe (reasons, next, reason, count) {
    if (json_object_size(known) >= MAX_REASONS && !json_object_get(known, reason)) {
      others += json_integer_value(count);
      json_object_del(reasons, reason);
    }
  }
  if (others)
    json_object_set_new(reasons, "other reasons", json_integer(others));
}

void pc_tally_move(pc_counts *counts, pc_hits *hits, pc_tally *part) {
  for (size_t i = 0; i < offsetof(pc_hits, ranges) / sizeof(int64_t); i++)
    ((int64_t *)hits)[i] += ((const int64_t *)&part->hits)[i];
  pc_unite_ranges(&hits->ranges, &part->hits.ranges);
  fold_new_reasons(counts->reasons, part->counts.reasons);
  pc_add_counts(counts, &part->counts);
  pc_tally_clear(part);
}

void pc_name_hits(pc_counts *counts, pc_hits *hits, const pc_recipe *recipe) {
  pc_classes scope = pc_classes_in_scope(recipe);
  pc_add_ranges_to_table(&hits->ranges, &counts->ranges);
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    if ((pc_families[family]->draw && !recipe->problem_families) ||
        pc_drawn_families(recipe) >> family & 1)
      count_named(&counts->families, pc_family_name(family), hits->by_family[family]);
  for (pc_pass pass = 0; pass < PC_PASS_COUNT; pass++)
    count_named(&counts->passes, pc_pass_name(pass), hits->by_pass[pass]);
  PC_FOR_EACH_CLASS (id, &scope)
    count_named(&counts->classes, pc_name_class(id).text, hits->by_class[id]);
  memset(hits, 0, sizeof *hits);
}

static json_t *write_table(const void *member) {
  json_t *table = *(json_t *const *)member;
  return table ? json_incref(table) : json_object();
}

static pc_status read_table(json_t *value, void *member, pc_diag *diag) {
  return pc_object_codec.read(value, member, diag);
}

static json_t *write_widths(const void *member) {
  return pc_json_integers(member, PC_ACCESS_WIDTHS);
}

static pc_status read_widths(json_t *value, void *member, pc_diag *diag) {
  for (size_t width = 0; width < PC_ACCESS_WIDTHS; width++)
    PC_TRY(pc_integer_codec.read(json_array_get(value, width), (int64_t *)member + width, diag));
  return PC_OK;
}

static const pc_codec table_codec = {write_table, read_table},
                      refusals_codec = {write_table, read_table},
                      ranges_codec = {write_table, read_table},
                      widths_codec = {write_widths, read_widths};

// A member is a table, or else one or more int64_t.
#define FIELD(...) PC_FIELD(pc_counts, __VA_ARGS__)
static const pc_field fields[] = {
    FIELD("cases", cases, pc_integer_codec, PC_REQUIRED),
    FIELD("judged", by_outcome[PC_JUDGED], pc_integer_codec, PC_REQUIRED),
    FIELD("refused", by_outcome[PC_REFUSED], pc_integer_codec, PC_ALWAYS),
    FIELD("unchanged", by_outcome[PC_UNCHANGED], pc_integer_codec, PC_ALWAYS),
    FIELD("unreadable", by_outcome[PC_UNREADABLE], pc_integer_codec, PC_ALWAYS),
    FIELD("elements", elements, pc_integer_codec, PC_ALWAYS),
    FIELD("failures", failures, pc_integer_codec, PC_REQUIRED),
    FIELD("redraws", redraws, pc_integer_codec, PC_ALWAYS),
    FIELD("backend_ops", backend_ops, pc_integer_codec, PC_ALWAYS),
    FIELD("declined_ops", declined_ops, pc_integer_codec, PC_ALWAYS),
    FIELD("ops", families, table_codec, PC_ALWAYS),
    FIELD("passes", passes, table_codec, PC_ALWAYS),
    FIELD("classes", classes, table_codec, PC_REQUIRED),
    FIELD("bytes_loaded", loaded, widths_codec, PC_ALWAYS),
    FIELD("bytes_stored", stored, widths_codec, PC_ALWAYS),
    FIELD("reasons", reasons, table_codec, PC_REQUIRED),
    FIELD("refusals", refusals, refusals_codec, PC_ALWAYS),
    FIELD("groups", groups, table_codec, PC_REQUIRED),
    FIELD("learned", learned, table_codec, PC_ALWAYS),
    FIELD("ranges", ranges, ranges_codec, PC_ALWAYS),
};
static const pc_stored_format format = {fields, PC_COUNT_OF(fields), NULL};

// `*total` gains the names that it lacks. Of two values that are not counts, it keeps its own.
static void add_table(json_t **total, json_t *part) {
  const char *name;
  json_t *value;
  json_object_foreach (part, name, value) {
    *total = *total ? *total : json_object();
    json_t *own = json_object_get(*total, name);
    if (!own)
      json_object_set_new(*total, name, json_deep_copy(value));
    else if (json_is_object(own))
      add_table(&own, value);
    else if (json_is_integer(own))
      count_named(total, name, json_integer_value(value));
  }
}

void pc_add_counts(pc_counts *total, const pc_counts *part) {
  for (const pc_field *field = fields; field < fields + format.count; field++) {
    void *sum = (char *)total + field->offset;
    const void *term = (const char *)part + field->offset;
    if (field->codec == &table_codec)
      add_table(sum, *(json_t *const *)term);
    else if (field->codec == &refusals_codec)
      pc_merge_refusals(sum, *(json_t *const *)term);
    else if (field->codec == &ranges_codec)
      pc_unite_range_tables(sum, *(json_t *const *)term);
    else
      for (size_t i = 0; i < field->size / sizeof(int64_t); i++)
        ((uint64_t *)sum)[i] += ((const uint64_t *)term)[i];
  }
  add_table(&total->others, part->others);
}

void pc_release_counts(pc_counts *counts) {
  for (const pc_field *field = fields; field < fields + format.count; field++)
    if (field->codec->write == write_table)
      json_decref(*(json_t **)((char *)counts + field->offset));
  json_decref(counts->others);
}

static pc_status read_counts(json_t *object, void *counts, pc_diag *diag) {
  pc_counts borrowed = {0};
  PC_TRY(pc_read_fields(&format, object, &borrowed, diag));
  if (!(borrowed.others = json_copy(object)))
    return PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < format.count; i++)
    json_object_del(borrowed.others, fields[i].name);
  pc_add_counts(counts, &borrowed);
  json_decref(borrowed.others);
  return PC_OK;
}

json_t *pc_counts_json(const pc_counts *counts) {
  return pc_write_fields(&format, counts, counts->others);
}

static json_t *write_counts(const void *member) { return pc_counts_json(member); }

const pc_codec pc_counts_codec = {write_counts, read_counts};
