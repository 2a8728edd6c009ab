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
  pc_causes possible_causes; // Those that fitted every telling case so far.
  int runs, gains;
  int data_tries; // How many seeds of data a draft gets.
  int tries;      // How many runs it gets to fail in.
  pc_status status;
  pc_diag *diag;
  int remembered;
  uint64_t hashes[PC_REMEMBERED_CASES];
} pc_shrinker;

// Makes the draft a copy of the best.
pc_case_spec *pc_copy_best(pc_shrinker *shrinker);
// True if the draft fails as the best does, and so has become the best.
bool pc_try_candidate(pc_shrinker *shrinker);

// causes.c: for a trial that is about to become the best.
void pc_weigh_causes(pc_shrinker *shrinker, pc_trial *trial);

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
