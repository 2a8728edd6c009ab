// What a kernel took and declined, and the constraints that this suggests.
#ifndef PADCHECK_FUZZ_FAMILIES_PROBLEM_EVIDENCE_H
#define PADCHECK_FUZZ_FAMILIES_PROBLEM_EVIDENCE_H

#include "fuzz/families/problems.h"

enum { PC_MOST_REFUSALS = 96 };

// Zeroed, it is empty.
typedef struct pc_evidence {
  struct pc_values_seen {
    pc_constraint accepted; // The tightest. Its choices are complete unless `has_many`.
    bool has_many;
    int refusal_count;
    int64_t refused[PC_MOST_REFUSALS];
    bool was_oblong[PC_MOST_REFUSALS];
  } of[PC_FIRST_DERIVED][PC_MAX_SPATIAL];
  // Sets of parameters that were taken, and declined, with axes that differ; and with a value other
  // than the implied one.
  uint64_t took_oblong, refused_oblong, took_own, refused_own;
} pc_evidence;

void pc_note_accepted(pc_evidence *evidence, const pc_problem *problem);
// The problem differs in `id` from one that was taken.
void pc_note_refused(pc_evidence *evidence, const pc_problem *problem, pc_parameter id);
// Adds only constraints that all that was taken keeps and some refusal breaks. `words` gets them.
void pc_narrow_to_evidence(const pc_evidence *evidence, pc_clause *clause, pc_problem_text *words);

#endif
