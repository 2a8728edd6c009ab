#include "fuzz/campaign/resume.h"

#include "fuzz/shrink/shrink.h"

#include <inttypes.h>

enum { NOT_RUN = '.', HUNG = '0' + PC_HANG };

pc_checksum pc_subject_checksum(const pc_subject *subject) {
  const pc_backend *backend = subject->backend;
  if (!backend)
    return (pc_checksum){""};
  return pc_checksum_of_text(
      pc_path_format("%s%s %x %" PRIx64 " %" PRIx64, backend->device,
                     backend->space ? pc_checksum_of_text(backend->space).text : "",
                     pc_entries_of(backend), (uint64_t)backend->support.dtypes,
                     backend->support.lacks)
          .text);
}

// A digit for a failure. Else a letter for the outcome, which is a capital if anything was
// declined.
static char verdict_letter(const pc_trial *trial) {
  if (trial->verdict.failure)
    return (char)('0' + trial->verdict.failure);
  return (trial->redraws || trial->verdict.report.declined_ops ? "PRUX" : "prux")[trial->outcome];
}

void pc_sample_verdict(pc_record *record, int64_t place, const pc_trial *trial) {
  char *letters = record->verdicts.letters;
  for (int64_t i = (int64_t)strlen(letters); i < place; i++)
    letters[i] = NOT_RUN;
  letters[place] = verdict_letter(trial);
}

static bool fails_as_before(const pc_subject *subject, const pc_trial *trial,
                            const pc_finding *finding) {
  const char *detail = (finding->original ? finding->original : finding)->detail;
  // Other messages may hold addresses.
  return finding->signature &&
         strcmp(pc_failure_signature(subject->kind, trial).text, finding->signature) == 0 &&
         (trial->verdict.failure != PC_WRONG_VALUE ||
          (detail && strcmp(trial->verdict.detail.message, detail) == 0));
}

pc_status pc_find_change(const pc_campaign *campaign, const pc_subject *subject,
                         const pc_recipe *recipe, const pc_record *earlier, pc_path *change,
                         pc_diag *diag) {
  *change = (pc_path){""};
  if (!earlier->subject || strcmp(earlier->subject, pc_subject_checksum(subject).text) != 0) {
    *change = pc_path_format("the backend names another device, or supports other ops");
    return PC_OK;
  }
  const pc_finding *finding = earlier->representatives;
  const char *letters = earlier->verdicts.letters;
  int left = subject->backend ? PC_SAMPLED_CASES : subject->kind == PC_SUBJECT_OPT ? 64 : 8;
  for (int place = 0; !*change->text && (finding || (letters[place] && left > 0));) {
    const pc_finding *failure = finding;
    int64_t index = failure ? failure->index : pc_case_at(campaign, place);
    char letter = letters[place];
    if (failure)
      finding = finding->next;
    else
      place++;
    // A hang takes the whole time limit, so only its representative is run.
    if (failure ? failure->is_unfinished : letter == NOT_RUN || letter == HUNG)
      continue;
    left -= !failure;
    pc_trial trial;
    pc_status status = pc_trial_draw(&trial, subject, recipe, campaign->seed, index, NULL, diag);
    if (status == PC_OK &&
        (failure ? !fails_as_before(subject, &trial, failure) : verdict_letter(&trial) != letter))
      *change = pc_path_format("case %" PRId64 " now has another result", index);
    pc_trial_release(&trial);
    PC_TRY(status);
  }
  return PC_OK;
}
