#include "fuzz/campaign/grouping.h"

#include "fuzz/campaign/symptoms.h"
#include "fuzz/shrink/shrink.h"

pc_finding *pc_label_failure(const pc_subject_options *subject, uint64_t seed, int64_t index,
                             const pc_trial *trial) {
  pc_finding *failure = pc_new_finding();
  if (!failure)
    return NULL;
  failure->seed = (int64_t)seed;
  failure->index = index;
  failure->family = pc_family_name(trial->generated.family);
  failure->signature = pc_hold_text(failure, pc_failure_signature(subject->kind, trial).text);
  failure->had.is_listed = true;
  // Each representative of a hang costs the whole time limit, so there is only the first.
  if (trial->verdict.failure != PC_HANG)
    failure->had.known = pc_needs_of_trial(trial);
  if (failure->signature)
    return failure;
  pc_free_findings(failure);
  return NULL;
}

pc_group_name pc_group_of(const pc_finding *failure) {
  pc_group_name name;
  snprintf(name.text, sizeof name.text, "%s: %s%s%.16s", failure->family ? failure->family : "",
           failure->signature ? failure->signature : "", failure->likeness ? " " : "",
           failure->likeness ? failure->likeness : "");
  return name;
}

static bool is_same_id(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

static bool share_group(const pc_finding *a, const pc_finding *b) {
  return is_same_id(a->signature, b->signature) && is_same_id(a->family, b->family) &&
         (a->likeness == b->likeness || is_same_id(a->likeness, b->likeness));
}

// Of needs that it does not know, this version can only tell that two lists are the same.
static bool is_within(const pc_needs *part, const pc_needs *whole) {
  return pc_count_new_classes(&part->known, &whole->known) == 0 &&
         (!part->foreign || json_equal(part->foreign, whole->foreign));
}

bool pc_is_representative(const pc_finding *representatives, const pc_finding *failure) {
  pc_needs common = {0};
  bool is_first = true;
  for (const pc_finding *earlier = representatives; earlier && earlier->index < failure->index;
       earlier = earlier->next) {
    if (!share_group(earlier, failure))
      continue;
    if (is_first)
      common = earlier->had;
    pc_intersect_classes(&common.known, &earlier->had.known);
    is_first = false;
  }
  return is_first || (!failure->likeness && !is_within(&common, &failure->had));
}

void pc_add_representative(pc_finding **representatives, pc_finding *finding) {
  pc_finding **link = representatives;
  while (*link && (*link)->index < finding->index)
    link = &(*link)->next;
  if (*link && (*link)->index == finding->index)
    pc_free_findings(pc_unlink_finding(link));
  finding->next = *link;
  *link = finding;
  for (pc_finding *later = finding; later; later = *link)
    if (pc_is_representative(*representatives, later))
      link = &later->next;
    else
      pc_free_findings(pc_unlink_finding(link));
}

// Whether the bug that `leader` shows would account for `other`: both fail in the same way, and
// `other` needs all that `leader` does.
static bool accounts_for(const pc_finding *leader, const pc_finding *other) {
  if (leader->known_as || other->known_as)
    return false;
  if (leader->likeness || other->likeness)
    return share_group(leader, other) || pc_has_same_cause(other, leader);
  // Declaring that math settles both.
  if (is_same_id(leader->fitting_math, other->fitting_math))
    return true;
  // Only a compiler sees the form. What is not shrunk has a form that says nothing.
  return is_same_id(leader->signature, other->signature) &&
         is_within(&leader->needs, &other->needs) &&
         (!(other->opt_command || other->compile_command) || !other->original ||
          is_same_id(leader->form, other->form));
}

// Of two with the same needs, the smaller leads, and then the earlier.
static bool leads(const pc_finding *leader, const pc_finding *other) {
  return accounts_for(leader, other) &&
         (!accounts_for(other, leader) || leader->elements < other->elements ||
          (leader->elements == other->elements && leader->index < other->index));
}

// Those of each group in which the entry accounts for a representative.
static int64_t count_failures(const pc_finding *entry, const pc_finding *representatives,
                              const json_t *groups) {
  int64_t total = 0;
  for (const pc_finding *other = representatives; other; other = other->next) {
    const pc_finding *first = representatives;
    while (first && !(share_group(first, other) && accounts_for(entry, first)))
      first = first->next;
    if (first == other)
      total += pc_json_get_integer(groups, pc_group_of(other).text);
  }
  return pc_max(total, 1);
}

int64_t pc_mark_known(pc_finding *representatives, const json_t *groups, const pc_known *known) {
  int64_t total = 0;
  for (pc_finding *entry = known->findings; entry; entry = entry->next)
    entry->failing_cases = 0;
  for (pc_finding *finding = representatives; finding; finding = finding->next) {
    // Without a likeness, it stands for cases that were not shrunk.
    pc_finding *entry = finding->likeness ? pc_find_known(known, finding) : NULL;
    finding->known_as = entry ? entry->known_as : NULL;
    if (entry) {
      int64_t count = pc_json_get_integer(groups, pc_group_of(finding).text);
      entry->failing_cases += count;
      total += count;
    }
  }
  return total;
}

int pc_mark_entries(pc_finding *representatives, const json_t *groups) {
  int count = 0;
  for (pc_finding *finding = representatives; finding; finding = finding->next) {
    const pc_finding *leader = representatives;
    while (leader && !leads(leader, finding))
      leader = leader->next;
    bool is_entry = !leader && !finding->known_as;
    finding->failing_cases = is_entry ? count_failures(finding, representatives, groups) : 0;
    count += is_entry;
  }
  return count;
}
