// Measuring the fuzzer against the planted faults. docs/strength.md gives the method.
#ifndef PADCHECK_BENCH_STRENGTH_STRENGTH_H
#define PADCHECK_BENCH_STRENGTH_STRENGTH_H

#include "fuzz/runner/trial.h"
#include "tests/faults/planting/faults.h"

enum { MOST_SEEDS = 100, SMALL_ELEMENTS = 32 };

// The best thing that a report said of the fault, from the worst up.
typedef enum telling { WRONG_CAUSE, NOTHING, AN_ACCESS, THE_REGION, THE_CAUSE, TELLINGS } telling;

// One fault under one seed.
typedef struct hit {
  int64_t cases; // Up to and with the first that failed; 0 if none did.
  int64_t elements;
  double seconds;
  bool is_genuine; // The shrunk case fails with the fault, and passes without.
  telling original, shrunk;
} hit;

// ---- lab.c

typedef struct lab {
  pc_recipe recipe;
  pc_backend scout_kernels;
  pc_subject scout;                    // Has no fault, and notes those that a case comes to.
  pc_subject subjects[FAULT_COUNT];    // Each is opened when it is first needed.
  int64_t drawn[2], elements_drawn[2]; // By the generator, and by the baseline.
  bool is_verbose;
} lab;

// Prints the message, and exits with 2, unless the status is PC_OK.
void require(pc_status status, const pc_diag *diag);
void open_lab(lab *bench);
void close_lab(lab *bench);
// Makes this the only planted fault, and gives the subject that shows it.
pc_subject *plant(lab *bench, fault_id id);
pc_subject *unplant(lab *bench);
// Fills `hits` for the wanted faults. Those of the baseline get only `cases`.
void hunt(lab *bench, bool is_baseline, uint64_t seed, int64_t most_cases, fault_set wanted,
          hit *hits);

// ---- uniform.c

// pc_trial_draw() for the baseline.
pc_status draw_uniform_trial(pc_trial *trial, pc_subject *subject, uint64_t seed, int64_t index,
                             pc_diag *diag);

// ---- study.c

// Shrinks a failure, and holds its reports against the truth.
void study(lab *bench, fault_id id, const pc_trial *failed, hit *result);

// ---- campaigns.c

typedef struct grouping {
  int entries, sorts; // A sort of failure is a kind, and for a rewrite the pass.
} grouping;

// Runs the command line with one fault, or two that it can hold at once.
grouping run_campaign(const lab *bench, fault_id first, fault_id second, uint64_t seed,
                      int64_t cases);

#endif
