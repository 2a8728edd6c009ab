// What the parts of the search share.
#ifndef PADCHECK_FUZZ_SHRINK_SHRINKER_H
#define PADCHECK_FUZZ_SHRINK_SHRINKER_H

#include "fuzz/families/moves.h"
#include "fuzz/shrink/shrink.h"

typedef struct pc_candidate {
  pc_pass_list passes;
  pc_case_spec spec;
} pc_candidate;

// Elements: of all values, and of those that ops make.
typedef struct pc_bulk {
  double all, made;
} pc_bulk;

enum { PC_REMEMBERED_CASES = 1 << 14 };

typedef struct pc_shrinker {
  const pc_shrink *shrink;
  pc_signature_text signature;
  pc_candidate best, draft;
  pc_trial *trial; // The best's.
  // What a draft may have. Less padding means more input, and less cropping more result.
  pc_bulk room;
  bool has_telling_case;
  pc_cause_ids possible_causes; // Those that no telling case has ruled out.
  // The last best that named its cause, if the best does not.
  pc_trial *named;
  pc_candidate named_draft;
  bool wants_cause;   // Only a draft that names it will do.
  pc_trial *smallest; // The best before that was asked, once there is another.
  int runs, gains;
  int data_tries; // How many seeds of data a draft gets.
  int tries;      // How many runs it gets to fail in.
  // Null, or a case after which a draft must fail again, whatever the draft before it left behind.
  const pc_reference *interlude;
  pc_status status;
  pc_diag *diag;
  int remembered;
  uint64_t hashes[PC_REMEMBERED_CASES];
} pc_shrinker;

// Makes the draft a copy of the best.
pc_case_spec *pc_copy_best(pc_shrinker *shrinker);
// True if the draft fails as the best does, and so has become the best.
bool pc_try_candidate(pc_shrinker *shrinker);

// causes.c. The first two are for a trial that is about to become the best; the second frees the
// best's own trial, or keeps it as `named`.
void pc_weigh_causes(pc_shrinker *shrinker, pc_trial *trial);
void pc_retire_best(pc_shrinker *shrinker, const pc_trial *next);
// If the best names no cause, makes a larger form of it the best, which does. False if there is
// none.
bool pc_find_larger_form(pc_shrinker *shrinker);
// From then on, whether a draft names no cause, or another one.
bool pc_loses_cause(const pc_shrinker *shrinker, const pc_trial *draft);

// Makes each step's own moves of this stage.
void pc_make_family_moves(pc_shrinker *shrinker, pc_shrink_stage stage);

void pc_shrink_steps(pc_shrinker *shrinker);   // steps.c
void pc_shrink_options(pc_shrinker *shrinker); // options.c
void pc_shrink_dims(pc_shrinker *shrinker);    // dims.c

// numbers.c: each straight to its plainest value; each by degrees; several at once.
void pc_flatten_numbers(pc_shrinker *shrinker);
void pc_shrink_numbers(pc_shrinker *shrinker);
void pc_shrink_numbers_together(pc_shrinker *shrinker);
// Edits the best itself, so it is only for a search that has no trial yet.
void pc_cap_sizes(pc_shrinker *shrinker, int64_t cap);

#endif
