#include "fuzz/campaign/symptoms.h"

#include "fuzz/shrink/shrink.h"

#include <stdlib.h>

static bool lists(const json_t *list, const json_t *item) {
  for (size_t i = 0; i < json_array_size(list); i++)
    if (json_equal(json_array_get(list, i), item))
      return true;
  return false;
}

static size_t count_shared(const json_t *a, const json_t *b) {
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(a); i++)
    count += lists(b, json_array_get(a, i));
  return count;
}

static bool is_part_of(const json_t *part, const json_t *whole) {
  return count_shared(part, whole) == json_array_size(part);
}

static json_t *list_shared(const json_t *a, const json_t *b) {
  json_t *shared = json_array();
  for (size_t i = 0; i < json_array_size(a); i++)
    if (lists(b, json_array_get(a, i)))
      pc_json_append(&shared, json_incref(json_array_get(a, i)));
  return shared;
}

static void add_id(json_t **list, const json_t *entry) {
  json_t *id = json_object_get(entry, "id");
  if (id && !lists(*list, id))
    pc_json_append(list, json_incref(id));
}

// The other patterns, such as "the last element", change with the case's sizes and data.
static bool is_region(const json_t *pattern) {
  static const char *const ids[] = {"input_padding", "output_padding", "padding",      "masked_off",
                                    "past_the_end",  "written",        "untouched",    "border",
                                    "interior",      "data",           "never_written"};
  for (int i = 0; i < PC_COUNT_OF(ids); i++)
    if (pc_json_is_text(json_object_get(pattern, "id"), ids[i]))
      return true;
  return false;
}

static json_t *list_symptoms(pc_failure failure, const char *detail, const json_t *report) {
  json_t *causes = json_array(), *regions = json_array();
  const json_t *candidates = json_object_get(report, "candidates"),
               *patterns = json_object_get(report, "pattern");
  for (size_t i = 0; i < json_array_size(candidates); i++)
    add_id(&causes, json_array_get(candidates, i));
  for (size_t i = 0; i < json_array_size(patterns); i++)
    if (is_region(json_array_get(patterns, i)))
      add_id(&regions, json_array_get(patterns, i));
  if (failure != PC_WRONG_VALUE) {
    pc_signature_text words = {""};
    pc_add_plain_words(&words, detail ? detail : "");
    pc_json_append(&regions, json_string(words.text));
  }
  return json_pack("{soso}", "causes", causes, "regions", regions);
}

json_t *pc_trial_symptoms(const pc_trial *trial) {
  return list_symptoms(trial->verdict.failure, trial->verdict.detail.message,
                       trial->explanation.report);
}

static json_t *symptoms_of(const pc_finding *finding) {
  return list_symptoms(finding->failure, finding->detail, finding->explanation);
}

static json_t *smallest_symptoms_of(const pc_finding *finding) {
  return finding->smallest ? json_incref(finding->smallest) : symptoms_of(finding);
}

static json_t *causes_in(const json_t *symptoms) { return json_object_get(symptoms, "causes"); }
static json_t *regions_in(const json_t *symptoms) { return json_object_get(symptoms, "regions"); }

json_t *pc_lasting_symptoms(const pc_trial *trial, const pc_trial *original) {
  json_t *small = pc_trial_symptoms(trial), *large = pc_trial_symptoms(original), *lasting = NULL;
  if (small && large)
    lasting = json_pack("{soso}", "causes",
                        list_shared(causes_in(pc_tells_causes(original) ? large : small),
                                    causes_in(pc_tells_causes(trial) ? small : large)),
                        "regions", list_shared(regions_in(small), regions_in(large)));
  json_decref(small);
  json_decref(large);
  return lasting;
}

json_t *pc_recall_lasting_symptoms(const pc_finding *finding) {
  if (finding->failure != PC_WRONG_VALUE)
    return symptoms_of(finding);
  // A named cause has fitted each case on the way.
  json_t *causes = json_array();
  add_id(&causes, json_object_get(finding->explanation, "cause"));
  add_id(&causes, finding->larger_cause);
  return json_pack("{sos[]}", "causes", causes, "regions");
}

// Adds `step` to the count of each op's name in the text. Those that only make operands vary with
// the case.
static void count_ops(const char *text, int step, json_t *counts) {
  static const char letters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.#@%",
                    ignored[] = " func.func func.return arith.constant tensor.empty tensor.dim "
                                "vector.create_mask vector.constant_mask ";
  for (size_t length; *(text += strcspn(text, letters)); text += length) {
    length = strspn(text, letters);
    char name[80], word[84];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    snprintf(word, sizeof word, " %s ", name);
    if (*name >= 'a' && strchr(name, '.') && !strstr(ignored, word))
      json_object_set_new(counts, name, json_integer(pc_json_get_integer(counts, name) + step));
  }
}

json_t *pc_op_changes(const char *before, const char *after) {
  json_t *counts = json_object(), *count;
  json_t *changes = counts ? json_string("") : NULL;
  count_ops(before, -1, counts);
  count_ops(after, 1, counts);
  const char *name;
  json_object_foreach (counts, name, count) {
    if (!changes || !json_integer_value(count))
      continue;
    json_t *longer =
        json_sprintf("%s%s%c%s", json_string_value(changes), json_string_length(changes) ? " " : "",
                     json_integer_value(count) > 0 ? '+' : '-', name);
    json_decref(changes);
    changes = longer;
  }
  json_decref(counts);
  return changes;
}

static bool has_a_cause_of(const json_t *symptoms, const json_t *lasting) {
  return !json_array_size(causes_in(lasting)) ||
         count_shared(causes_in(lasting), causes_in(symptoms));
}

bool pc_may_show(const pc_trial *trial, const json_t *lasting) {
  json_t *own = pc_trial_symptoms(trial);
  bool may = is_part_of(regions_in(lasting), regions_in(own)) &&
             (has_a_cause_of(own, lasting) || !pc_tells_causes(trial));
  json_decref(own);
  return may;
}

static bool is_same_text(const char *a, const char *b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool fail_alike(const pc_finding *finding, const pc_finding *known,
                       json_t *(*list)(const pc_finding *)) {
  if (!is_same_text(finding->signature, known->signature) ||
      !is_same_text(finding->fitting_math, known->fitting_math))
    return false;
  json_t *a = list(finding), *b = list(known);
  bool are_alike = a && b && is_part_of(regions_in(a), regions_in(b)) &&
                   is_part_of(regions_in(b), regions_in(a)) && has_a_cause_of(a, b) &&
                   has_a_cause_of(b, a);
  json_decref(a);
  json_decref(b);
  return are_alike;
}

bool pc_fail_alike(const pc_finding *finding, const pc_finding *known) {
  return fail_alike(finding, known, symptoms_of);
}

bool pc_shrink_alike(const pc_finding *finding, const pc_finding *known) {
  return finding->original && !finding->needs.foreign && !known->needs.foreign &&
         memcmp(&finding->needs.known, &known->needs.known, sizeof(pc_classes)) == 0 &&
         is_same_text(finding->form, known->form) &&
         is_same_text(finding->changes, known->changes) &&
         fail_alike(finding, known, smallest_symptoms_of);
}

bool pc_has_same_cause(const pc_finding *finding, const pc_finding *known) {
  return finding->lasting && known->lasting && pc_shrink_alike(finding, known) &&
         is_part_of(regions_in(known->lasting), regions_in(finding->lasting)) &&
         has_a_cause_of(finding->lasting, known->lasting);
}

pc_checksum pc_likeness(const pc_finding *finding) {
  if (!finding->original)
    return pc_checksum_of_text("not shrunk");
  json_t *all =
      json_pack("[s? s? s? O? o o]", finding->form, finding->changes, finding->fitting_math,
                finding->lasting, pc_need_names(&finding->needs), smallest_symptoms_of(finding));
  char *text = json_dumps(all, 0);
  pc_checksum sum = text ? pc_checksum_of_text(text) : (pc_checksum){""};
  free(text);
  json_decref(all);
  return sum;
}
