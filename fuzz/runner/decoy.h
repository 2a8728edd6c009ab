// A backend that stands before another, and runs each cheap convolution or problem on other data
// first, at the same addresses. A kernel that keeps something from one call for the next, such as a
// packed filter, then fails within one case, which can be replayed and shrunk.
#ifndef PADCHECK_FUZZ_RUNNER_DECOY_H
#define PADCHECK_FUZZ_RUNNER_DECOY_H

#include "check/compare/subject.h"
#include "fuzz/runner/staging.h"

typedef struct pc_decoy {
  pc_backend table;
  pc_relay relay;
  const pc_backend *inner;
  pc_second_run *second_run;
  pc_stager stager;
} pc_decoy;

// The subject's backend, with its views staged, and with decoys if it gets them. The result lives
// as long as `decoy` stays where it is.
const pc_backend *pc_add_decoys(pc_decoy *decoy, const pc_subject *subject);

// The elements that an op writes, times the terms of each if it is a convolution or a problem.
double pc_count_work(pc_descriptor *op);

#endif
