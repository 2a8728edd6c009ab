#include "fuzz/campaign/tally.h"

enum { MAX_REASONS = 200 };

void pc_tally_trial(pc_tally *tally, const pc_trial *trial) {
  pc_counts *counts = &tally->counts;
  const pc_verdict *verdict = &trial->verdict;
  counts->by_outcome[trial->outcome]++;
  counts->redraws += trial->redraws;
  counts->backend_ops += verdict->report.backend_ops;
  counts->declined_ops += verdict->report.declined_ops;
  if (trial->outcome != PC_JUDGED)
    return;
  counts->elements += verdict->elements;
  counts->failures += verdict->failure != PC_NO_FAILURE;
  counts->by_family[trial->generated.family]++;
  unsigned passes = 0;
  for (int i = 0; i < trial->passes.count && !verdict->failure; i++)
    passes |= 1U << trial->passes.items[i].pass;
  for (; passes; passes &= passes - 1)
    counts->by_pass[__builtin_ctz(passes)]++;
  for (int word = 0; word < PC_CLASS_WORDS; word++)
    for (uint64_t bits = trial->classes.words[word]; bits; bits &= bits - 1)
      counts->by_class[64 * word + __builtin_ctzll(bits)]++;
}

static void count_named(pc_tally *tally, const char *table, const char *name) {
  json_t *one = json_pack("{s{si}}", table, name, 1);
  tally->named = tally->named ? tally->named : json_object();
  pc_add_counts(tally->named, one);
  json_decref(one);
}

void pc_tally_reason(pc_tally *tally, const pc_diag *reason) {
  const char *after_place = reason->line ? strstr(reason->message, ": ") : NULL;
  const char *text = after_place ? after_place + 2 : reason->message;
  char line[240];
  size_t length = 0;
  for (; text[length] && text[length] != '\n' && length < sizeof line - 1; length++)
    line[length] = (char)(text[length] >= ' ' && text[length] <= '~' ? text[length] : '?');
  line[length] = '\0';
  count_named(tally, "reasons", line);
}

void pc_tally_group(pc_tally *tally, const char *group) { count_named(tally, "groups", group); }

void pc_tally_clear(pc_tally *tally) {
  json_decref(tally->named);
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

void pc_tally_move(pc_tally *total, pc_tally *part) {
  for (size_t i = 0; i < sizeof(pc_counts) / sizeof(int64_t); i++)
    ((int64_t *)&total->counts)[i] += ((const int64_t *)&part->counts)[i];
  total->named = total->named ? total->named : json_object();
  fold_new_reasons(json_object_get(total->named, "reasons"),
                   json_object_get(part->named, "reasons"));
  pc_add_counts(total->named, part->named);
  pc_tally_clear(part);
}

json_t *pc_describe_tally(const pc_tally *tally, const pc_classes *scope) {
  const pc_counts *counts = &tally->counts;
  json_t *ops = json_object(), *passes = json_object(), *classes = json_object();
  for (int family = 0; family < PC_FAMILY_COUNT; family++)
    json_object_set_new(ops, pc_family_name((pc_family)family),
                        json_integer(counts->by_family[family]));
  for (int pass = 0; pass < PC_PASS_COUNT; pass++)
    json_object_set_new(passes, pc_pass_name((pc_pass)pass), json_integer(counts->by_pass[pass]));
  for (int index = 0; index < PC_CLASS_LIMIT; index++)
    if (pc_has_class(scope, index))
      json_object_set_new(classes, pc_name_class(index).text,
                          json_integer(counts->by_class[index]));
  const int64_t *outcomes = counts->by_outcome;
  json_t *fields = json_pack(
      "{sI sI sI sI sI sI sI sI sI sI so so so so so s{} s{}}", "cases",
      (json_int_t)pc_sum_of(outcomes, PC_UNREADABLE + 1), "judged", (json_int_t)outcomes[PC_JUDGED],
      "refused", (json_int_t)outcomes[PC_REFUSED], "unchanged", (json_int_t)outcomes[PC_UNCHANGED],
      "unreadable", (json_int_t)outcomes[PC_UNREADABLE], "elements", (json_int_t)counts->elements,
      "failures", (json_int_t)counts->failures, "redraws", (json_int_t)counts->redraws,
      "backend_ops", (json_int_t)counts->backend_ops, "declined_ops",
      (json_int_t)counts->declined_ops, "ops", ops, "passes", passes, "classes", classes,
      "bytes_loaded", pc_json_integers(counts->loaded, PC_ACCESS_WIDTHS), "bytes_stored",
      pc_json_integers(counts->stored, PC_ACCESS_WIDTHS), "reasons", "groups");
  pc_add_counts(fields, tally->named);
  return fields;
}

void pc_add_counts(json_t *total, const json_t *part) {
  const char *name;
  json_t *value;
  json_int_t sum;
  if (json_is_integer(total) &&
      !__builtin_add_overflow(json_integer_value(total), json_integer_value(part), &sum))
    json_integer_set(total, sum);
  for (size_t i = 0; i < json_array_size(total); i++)
    pc_add_counts(json_array_get(total, i), json_array_get(part, i));
  json_object_foreach ((json_t *)part, name, value) {
    if (json_object_get(total, name))
      pc_add_counts(json_object_get(total, name), value);
    else
      json_object_set_new(total, name, json_deep_copy(value));
  }
}
