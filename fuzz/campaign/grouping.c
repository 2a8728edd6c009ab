#include "fuzz/campaign/grouping.h"

#include "fuzz/shrink/shrink.h"

json_t *pc_label_failure(const pc_subject *subject, uint64_t seed, int64_t index,
                         const pc_trial *trial) {
  // Each representative of a hang costs the whole time limit, so there is only the first.
  return json_pack("{sI sI ss so so}", "seed", (json_int_t)seed, "case", (json_int_t)index, "ops",
                   pc_family_name(trial->generated.family), "signature",
                   pc_json_text(pc_failure_signature(subject, trial).text), "had",
                   trial->verdict.failure == PC_HANG ? json_array() : pc_list_needs(trial));
}

pc_group_name pc_group_of(const json_t *failure) {
  const char *ops = pc_json_get_text(failure, "ops"),
             *signature = pc_json_get_text(failure, "signature");
  pc_group_name name;
  snprintf(name.text, sizeof name.text, "%s: %s", ops ? ops : "", signature ? signature : "");
  return name;
}

static bool agree_in(const json_t *a, const json_t *b, const char *field) {
  return json_equal(json_object_get(a, field), json_object_get(b, field));
}

static int64_t case_of(const json_t *failure) { return pc_json_get_integer(failure, "case"); }

static bool lists(const json_t *failure, const char *field, const json_t *name) {
  const json_t *names = json_object_get(failure, field);
  for (size_t i = 0; i < json_array_size(names); i++)
    if (json_equal(json_array_get(names, i), name))
      return true;
  return false;
}

// The next representative from `*place` on that is of the failure's group and came before it; or
// null.
static const json_t *next_earlier(const json_t *representatives, const json_t *failure,
                                  size_t *place) {
  for (const json_t *other;
       (other = json_array_get(representatives, *place)) && case_of(other) < case_of(failure);)
    if (++*place, agree_in(other, failure, "signature") && agree_in(other, failure, "ops"))
      return other;
  return NULL;
}

bool pc_is_representative(const json_t *representatives, const json_t *failure) {
  size_t second = 0;
  const json_t *first = next_earlier(representatives, failure, &second),
               *had = json_object_get(first, "had");
  for (size_t i = 0; i < json_array_size(had); i++) {
    const json_t *name = json_array_get(had, i), *other = first;
    if (lists(failure, "had", name))
      continue;
    for (size_t place = second; other && lists(other, "had", name);)
      other = next_earlier(representatives, failure, &place);
    if (!other)
      return true;
  }
  return !first;
}

bool pc_add_representative(json_t *representatives, json_t *finding) {
  size_t place = 0;
  while (place < json_array_size(representatives) &&
         case_of(json_array_get(representatives, place)) < case_of(finding))
    place++;
  if (place < json_array_size(representatives) &&
      case_of(json_array_get(representatives, place)) == case_of(finding))
    json_array_remove(representatives, place);
  if (json_array_insert(representatives, place, finding) != 0)
    return false;
  while (place < json_array_size(representatives))
    if (pc_is_representative(representatives, json_array_get(representatives, place)))
      place++;
    else
      json_array_remove(representatives, place);
  return true;
}

// Whether `other` needs all that `leader` does.
static bool covers(const json_t *leader, const json_t *other) {
  const json_t *needs = json_object_get(leader, "needs");
  for (size_t i = 0; i < json_array_size(needs); i++)
    if (!lists(other, "needs", json_array_get(needs, i)))
      return false;
  // Only a compiler sees the form. What is not shrunk has a form that says nothing.
  return agree_in(leader, other, "signature") &&
         (!json_object_get(other, "opt") || !json_object_get(other, "original") ||
          agree_in(leader, other, "form"));
}

// Of two with the same needs, the smaller leads, and then the earlier.
static bool leads(const json_t *leader, const json_t *other) {
  int64_t excess = pc_json_get_integer(leader, "elements") - pc_json_get_integer(other, "elements");
  return covers(leader, other) && (!covers(other, leader) || excess < 0 ||
                                   (excess == 0 && case_of(leader) < case_of(other)));
}

static int64_t count_failures(const json_t *entry, const json_t *representatives,
                              const json_t *groups) {
  json_t *counted = json_object();
  int64_t total = 0;
  for (size_t i = 0; i < json_array_size(representatives); i++) {
    pc_group_name group = pc_group_of(json_array_get(representatives, i));
    if (covers(entry, json_array_get(representatives, i)) &&
        !json_object_get(counted, group.text)) {
      json_object_set_new(counted, group.text, json_true());
      total += pc_json_get_integer(groups, group.text);
    }
  }
  json_decref(counted);
  return pc_max(total, 1);
}

json_t *pc_list_entries(const json_t *representatives, const json_t *groups) {
  json_t *entries = json_array();
  for (size_t i = 0; i < json_array_size(representatives); i++) {
    json_t *representative = json_array_get(representatives, i);
    bool is_led = false;
    for (size_t j = 0; j < json_array_size(representatives) && !is_led; j++)
      is_led = leads(json_array_get(representatives, j), representative);
    if (is_led)
      continue;
    json_t *entry = json_copy(representative);
    json_object_set_new(entry, "failing_cases",
                        json_integer(count_failures(representative, representatives, groups)));
    if (json_array_append_new(entries, entry) != 0) {
      json_decref(entries);
      return NULL;
    }
  }
  return entries;
}
