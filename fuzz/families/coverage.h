// Finding the classes that a case reaches, and those that a recipe could.
#ifndef PADCHECK_FUZZ_FAMILIES_COVERAGE_H
#define PADCHECK_FUZZ_FAMILIES_COVERAGE_H

#include "fuzz/families/generate.h"

// The listed classes that a recipe's ops have, less those that its backend lacks.
pc_classes pc_classes_in_scope(const pc_recipe *recipe);

// A backend that stands before another, and notes the classes of each op that it does not decline.
typedef struct pc_classifier {
  pc_backend table;
  pc_relay relay;
  const pc_backend *inner;
  pc_classes *classes;
} pc_classifier;
// With a null `inner`, every op is noted and declined. The result lives in `classifier`.
const pc_backend *pc_classify(pc_classifier *classifier, const pc_backend *inner,
                              pc_classes *classes);
void pc_add_features(const pc_function *function, pc_classes *classes);
// Of a problem's dense inputs. It reads all of them, so it is not for every case.
void pc_add_data_features(const pc_function *function, const pc_tensors *inputs,
                          pc_classes *classes);
// All of that for a function on these inputs, by running it.
pc_status pc_classes_of(const pc_function *function, const pc_tensors *inputs, pc_classes *classes,
                        pc_diag *diag);

// For a family's `classify`: adds the effects of how an op's source lies in memory.
void pc_classify_source(pc_classes *classes, pc_entry entry, const pc_view *source);
// Of stride and dilation, the traits for which no dim takes a step.
uint64_t pc_unused_steps(const int64_t *positions, const int64_t *strides, const int64_t *taps,
                         const int64_t *dilations, int count);

#endif
