#include "fuzz/campaign/known.h"

#include "check/support/paths.h"
#include "fuzz/campaign/reduce.h"
#include "fuzz/campaign/symptoms.h"
#include "interp/base/file.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SLIPS = 4 };

static const char not_replayed[] = "not replayed", still_fails[] = "still fails",
                  fails_no_more[] = "no longer fails", fails_otherwise[] = "fails in another way",
                  not_judged[] = "not judged", other_subject[] = "of another kind of subject";

// Older findings lack some of what is compared.
static pc_status complete(pc_finding *finding, pc_diag *diag) {
  if (!finding->signature)
    finding->signature = pc_failure_name(finding->failure);
  if (!finding->lasting)
    finding->lasting = pc_hold_json(finding, pc_recall_lasting_symptoms(finding));
  pc_path after = pc_path_format("%s/after.mlir", finding->folder);
  if (finding->changes || !finding->opt_command || access(after.text, F_OK) != 0)
    return PC_OK;
  char *texts[2] = {NULL, NULL};
  size_t length;
  pc_status status = pc_file_read(pc_path_format("%s/case.mlir", finding->folder).text, INT32_MAX,
                                  &texts[0], &length, diag);
  if (status == PC_OK)
    status = pc_file_read(after.text, INT32_MAX, &texts[1], &length, diag);
  if (status == PC_OK)
    finding->changes = json_string_value(pc_hold_json(finding, pc_op_changes(texts[0], texts[1])));
  free(texts[0]);
  free(texts[1]);
  return status;
}

static pc_status load_one(const FTSENT *file, size_t root_length, pc_finding **link,
                          pc_diag *diag) {
  PC_TRY(pc_load_finding(file->fts_path, link, diag));
  pc_finding *finding = *link;
  pc_path folder =
      pc_path_format("%.*s", file->fts_pathlen - file->fts_namelen - 1, file->fts_path);
  const char *name = file->fts_level > 1 ? folder.text + root_length : folder.text;
  finding->folder = pc_hold_text(finding, folder.text);
  finding->known_as =
      json_string_value(pc_hold_json(finding, pc_json_text(name + strspn(name, "/"))));
  finding->failing_cases = 0;
  if (!finding->lacks_memory)
    PC_TRY(complete(finding, diag));
  return finding->lacks_memory ? PC_OUT_OF_MEMORY(diag) : PC_OK;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

pc_status pc_load_known(const char *folder, pc_known *known, pc_diag *diag) {
  *known = (pc_known){.replays = json_object()};
  if (access(pc_path_format("%s/.", folder).text, R_OK) != 0 || !*folder)
    return pc_file_error(diag, "read the known findings in", folder);
  FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name);
  if (!walk)
    return pc_file_error(diag, "read", folder);
  pc_status status = known->replays ? PC_OK : PC_OUT_OF_MEMORY(diag);
  pc_finding **link = &known->findings;
  for (const FTSENT *entry; status == PC_OK && (entry = fts_read(walk));) {
    errno = entry->fts_errno;
    if (entry->fts_info == FTS_DNR)
      status = pc_file_error(diag, "read", entry->fts_path);
    else if (entry->fts_info == FTS_F && strcmp(entry->fts_name, "finding.json") == 0)
      status = load_one(entry, strlen(folder), link, diag);
    link = *link ? &(*link)->next : link;
  }
  fts_close(walk);
  return status;
}

void pc_release_known(pc_known *known) {
  pc_free_findings(known->findings);
  json_decref(known->replays);
}

static const char *state_of(const pc_known *known, const pc_finding *finding) {
  const char *state = pc_json_get_text(known->replays, finding->known_as);
  return state ? state : not_replayed;
}

static bool is_in_state(const pc_known *known, const pc_finding *finding, const char *state) {
  return strcmp(state_of(known, finding), state) == 0;
}

static pc_subject_kind subject_kind_of(const pc_finding *finding) {
  return finding->opt_command       ? PC_SUBJECT_OPT
         : finding->exec_command    ? PC_SUBJECT_EXEC
         : finding->compile_command ? PC_SUBJECT_COMPILE
                                    : PC_SUBJECT_BACKEND;
}

// Free `*finding` whatever the status.
static pc_status describe(const pc_subject_options *options, const pc_trial *trial,
                          const pc_trial *original, pc_finding **finding, pc_diag *diag) {
  *finding = pc_new_finding();
  return pc_describe_finding(*finding, options, trial, original, diag);
}

static pc_status replay(const pc_finding *finding, const pc_subject_options *options,
                        const pc_subject *subject, const char **state, pc_diag *diag) {
  *state = other_subject;
  if (subject_kind_of(finding) != options->kind || (finding->passes && !subject->tries_rewrites))
    return PC_OK;
  pc_pass_list passes = {0};
  if (finding->passes)
    PC_TRY(pc_parse_passes(finding->passes, &passes, diag));
  pc_trial trial;
  pc_finding *now = NULL;
  pc_status status = pc_test_saved_case(finding->folder, (uint64_t)finding->placement, subject,
                                        &passes, &trial, diag);
  *state = trial.outcome == PC_JUDGED || trial.outcome == PC_UNCHANGED ? fails_no_more : not_judged;
  if (status == PC_OK && trial.verdict.failure) {
    status = describe(options, &trial, NULL, &now, diag);
    *state = status == PC_OK && pc_fail_alike(now, finding) ? still_fails : fails_otherwise;
  }
  pc_free_findings(now);
  pc_trial_release(&trial);
  return status;
}

pc_status pc_replay_known(pc_known *known, const pc_subject_options *options,
                          const pc_subject *subject, pc_diag *diag) {
  for (const pc_finding *finding = known->findings; finding; finding = finding->next) {
    const char *state = fails_no_more;
    pc_status status = PC_OK;
    int tries = finding->runs ? 4 * pc_usual_reruns(options->kind) : 1;
    while (tries-- > 0 && status == PC_OK && state == fails_no_more)
      status = replay(finding, options, subject, &state, diag);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "cannot replay the known finding %s", finding->folder);
      return status == PC_SYSTEM ? status : PC_INVALID;
    }
    if (json_object_set_new(known->replays, finding->known_as, json_string(state)) != 0)
      return PC_OUT_OF_MEMORY(diag);
  }
  return PC_OK;
}

void pc_merge_replays(pc_known *known, json_t *replays) {
  const char *name;
  json_t *state;
  // Where shards disagree, the one that excuses least has the last word.
  json_object_foreach (replays, name, state)
    if (!json_object_get(known->replays, name) ||
        pc_json_is_text(json_object_get(known->replays, name), still_fails) ||
        pc_json_is_text(state, fails_otherwise))
      json_object_set(known->replays, name, state);
}

static bool can_excuse(const pc_known *known, const pc_finding *entry, const pc_finding *finding) {
  return subject_kind_of(entry) == subject_kind_of(finding) &&
         (is_in_state(known, entry, still_fails) || is_in_state(known, entry, not_replayed));
}

pc_finding *pc_find_known(const pc_known *known, const pc_finding *finding) {
  pc_finding *entry = known->findings;
  while (entry && !(can_excuse(known, entry, finding) && pc_has_same_cause(finding, entry)))
    entry = entry->next;
  return entry;
}

// The known findings to which shrinking has slipped.
typedef struct slips {
  int count;
  const pc_finding *items[MOST_SLIPS];
} slips;

static bool is_slip(const void *context, const pc_trial *draft) {
  const slips *seen = context;
  for (int i = 0; i < seen->count; i++)
    if (pc_may_show(draft, seen->items[i]->lasting))
      return true;
  return false;
}

// One that the shrunk case is like, though it does not account for the case as it was; or null.
static pc_status find_slip(const pc_known *known, const pc_subject_options *options,
                           const pc_trial *smallest, const pc_trial *failed,
                           const pc_finding **slip, pc_diag *diag) {
  pc_finding *finding;
  pc_status status = describe(options, smallest, failed, &finding, diag);
  *slip = status == PC_OK && !pc_find_known(known, finding) ? known->findings : NULL;
  while (*slip && !(can_excuse(known, *slip, finding) && pc_shrink_alike(finding, *slip)))
    *slip = (*slip)->next;
  pc_free_findings(finding);
  return status;
}

pc_status pc_shrink_past_known(const pc_known *known, const pc_subject_options *options,
                               pc_shrink shrink, const pc_trial *failed, pc_trial **smallest,
                               pc_diag *diag) {
  slips seen = {0};
  shrink.rejects = is_slip;
  shrink.rejects_context = &seen;
  PC_TRY(pc_shrink_trial(&shrink, failed, smallest, diag));
  while (*smallest && seen.count < MOST_SLIPS) {
    PC_TRY(find_slip(known, options, *smallest, failed, &seen.items[seen.count], diag));
    if (!seen.items[seen.count++])
      break;
    pc_trial *other;
    pc_status status = pc_shrink_trial(&shrink, failed, &other, diag);
    if (!other)
      return status;
    pc_trial_free(*smallest);
    *smallest = other;
    PC_TRY(status);
  }
  return PC_OK;
}

pc_status pc_match_saved_case(const pc_known *known, const pc_subject_options *options,
                              const pc_subject *subject, const char *folder, uint64_t placement,
                              const pc_verdict *verdict, pc_finding **match, pc_diag *diag) {
  *match = NULL;
  if (verdict->failure == PC_HANG || !known->findings)
    return PC_OK;
  pc_trial trial, *smallest = NULL;
  pc_finding *finding = NULL;
  pc_status status = pc_test_saved_case(folder, placement, subject, NULL, &trial, diag);
  if (status == PC_OK && trial.verdict.failure == verdict->failure &&
      trial.verdict.mismatches == verdict->mismatches)
    status =
        pc_shrink_trial(&(pc_shrink){subject, .most_runs = pc_usual_shrink_runs(options->kind)},
                        &trial, &smallest, diag);
  if (status == PC_OK && smallest)
    status = describe(options, smallest, &trial, &finding, diag);
  if (status == PC_OK && smallest && (*match = pc_find_known(known, finding)))
    (*match)->failing_cases++;
  pc_free_findings(finding);
  pc_trial_free(smallest);
  pc_trial_release(&trial);
  // What cannot be shrunk is new.
  return status == PC_UNSUPPORTED ? PC_OK : status;
}

bool pc_has_changed_known(const pc_known *known) {
  for (const pc_finding *entry = known->findings; entry; entry = entry->next)
    if (is_in_state(known, entry, fails_otherwise))
      return true;
  return false;
}

static pc_path describe_state(const pc_known *known, const pc_finding *entry) {
  return pc_path_format("%s; it accounts for %" PRId64 " failing case%s", state_of(known, entry),
                        entry->failing_cases, entry->failing_cases == 1 ? "" : "s");
}

void pc_print_known(const pc_known *known, FILE *stream) {
  for (const pc_finding *entry = known->findings; entry; entry = entry->next)
    fprintf(stream, "%-11s%s: %s\n", entry == known->findings ? "known" : "", entry->known_as,
            entry->failing_cases ? describe_state(known, entry).text : state_of(known, entry));
}

json_t *pc_known_json(const pc_known *known) {
  json_t *list = json_array();
  for (const pc_finding *entry = known->findings; entry; entry = entry->next)
    pc_json_append(&list, json_pack("{ss ss sI}", "name", entry->known_as, "replay",
                                    state_of(known, entry), "failing_cases",
                                    (json_int_t)entry->failing_cases));
  return list;
}

void pc_add_known_to_junit(const pc_known *known, pc_junit *suite) {
  for (const pc_finding *entry = known->findings; entry; entry = entry->next)
    pc_junit_add(suite, pc_path_format("known %s", entry->known_as).text, 0,
                 is_in_state(known, entry, fails_otherwise) ? PC_JUNIT_FAILED
                 : is_in_state(known, entry, fails_no_more) ? PC_JUNIT_PASSED
                                                            : PC_JUNIT_SKIPPED,
                 describe_state(known, entry).text, NULL);
}
