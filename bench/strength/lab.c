// Finding the first case that shows each fault.
#include "bench/strength/strength.h"
#include "tests/faults/planting/plans.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SECONDS_AN_OP = 60 };

void require(pc_status status, const pc_diag *diag) {
  if (status == PC_OK)
    return;
  fprintf(stderr, "padcheck_strength: %s\n", diag->message);
  exit(2);
}

void open_lab(lab *bench) {
  pc_diag diag;
  bench->recipe.families = PC_ALL_FAMILIES;
  pc_backend sim;
  require(pc_backend_open("sim", &sim, &diag), &diag);
  require(pc_fit_recipe(&bench->recipe, &sim, &diag), &diag);
  pc_backend_close(&sim);
  require(open_scout(&bench->scout_kernels, &diag), &diag);
  bench->scout = pc_backend_subject(&bench->scout_kernels, NULL);
  bench->scout.tries_rewrites = true;
}

void close_lab(lab *bench) {
  pc_release_recipe(&bench->recipe);
  pc_backend_close(&bench->scout_kernels);
  for (fault_id id = 0; id < FAULT_COUNT; id++)
    pc_close_subject(&bench->subjects[id]);
}

pc_subject *unplant(lab *bench) {
  planted_faults = (fault_set){0};
  return &bench->scout;
}

pc_subject *plant(lab *bench, fault_id id) {
  pc_subject *scout = unplant(bench), *subject = &bench->subjects[id];
  planted_faults.has[id] = true;
  // The kernels play no part in a rewrite's failure, and the scout's are the quickest.
  if (faults[id].vehicle == IN_REWRITE)
    return scout;
  // For the plugin's process, which starts anew after each crash.
  setenv(FAULTS_VARIABLE, faults[id].name, true);
  pc_subject_options options = {PC_SUBJECT_BACKEND,
                                faults[id].vehicle == IN_KERNEL ? PLANTED_PLUGIN : "sim",
                                .host = PLANTED_PROGRAM, .seconds = SECONDS_AN_OP};
  pc_diag diag;
  if (!subject->run)
    require(pc_open_subject(&options, NULL, subject, &diag), &diag);
  return subject;
}

typedef struct place {
  bool is_baseline;
  uint64_t seed;
  int64_t index;
} place;

static void draw(const lab *bench, place at, pc_subject *subject, pc_trial *trial) {
  pc_diag diag;
  pc_status status = at.is_baseline ? draw_uniform_trial(trial, subject, at.seed, at.index, &diag)
                                    : pc_trial_draw(trial, subject, &bench->recipe, at.seed,
                                                    at.index, NULL, &diag);
  if (status == PC_OK && trial->verdict.failure &&
      !memchr(planted_faults.has, true, sizeof planted_faults.has))
    status = PC_FAIL(&diag, PC_WRONG, "it fails with no fault planted: %.900s",
                     trial->verdict.detail.message);
  if (status != PC_OK)
    pc_diag_prefix(&diag, "%scase %" PRId64 " of seed %" PRIu64, at.is_baseline ? "uniform " : "",
                   at.index, at.seed);
  require(status, &diag);
}

// Runs the case with no fault, and gives those that could change it.
static fault_set scout_case(lab *bench, place at, const fault_set *wanted) {
  pc_subject scout = *unplant(bench);
  scout.tries_rewrites = false;
  for (fault_id id = 0; id < FAULT_COUNT; id++)
    scout.tries_rewrites |= wanted->has[id] && faults[id].vehicle == IN_REWRITE;
  met_faults = (fault_set){0};
  pc_trial trial;
  draw(bench, at, &scout, &trial);
  bench->drawn[at.is_baseline]++;
  bench->elements_drawn[at.is_baseline] += pc_tensors_count(&trial.reference.outputs);
  pc_trial_release(&trial);
  return met_faults;
}

void hunt(lab *bench, bool is_baseline, uint64_t seed, int64_t most_cases, fault_set wanted,
          hit *hits) {
  for (place at = {is_baseline, seed, 0};
       at.index < most_cases && memchr(wanted.has, true, sizeof wanted.has); at.index++) {
    fault_set met = scout_case(bench, at, &wanted);
    for (fault_id id = 0; id < FAULT_COUNT; id++) {
      if (!wanted.has[id] || !met.has[id])
        continue;
      pc_trial trial;
      draw(bench, at, plant(bench, id), &trial);
      if (trial.verdict.failure) {
        wanted.has[id] = false;
        hits[id].cases = at.index + 1;
        if (!is_baseline)
          study(bench, id, &trial, &hits[id]);
      }
      pc_trial_release(&trial);
    }
  }
}
