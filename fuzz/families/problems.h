// Cases that are problems (padcheck/problem.h). Such a case has one step. What is particular to an
// operator is in its table, check/problem/operator.h.
#ifndef PADCHECK_FUZZ_FAMILIES_PROBLEMS_H
#define PADCHECK_FUZZ_FAMILIES_PROBLEMS_H

#include "check/problem/space.h"
#include "fuzz/families/generator.h"

typedef struct pc_problem_spec {
  pc_problem problem;
  const pc_clause *clause; // Which shrinking stays within; borrowed, and may be null.
} pc_problem_spec;
PC_DEFINE_OP_ACCESSOR(pc_problem_of, pc_problem_spec);

// ---- problem/family.c

pc_family pc_family_of_operator(pc_operator op);
// Null unless the case is a problem.
pc_problem_spec *pc_problem_in(const pc_case_spec *spec);
// Makes the spec that of a finished problem, on its plainest data.
void pc_set_problem(pc_case_spec *spec, const pc_problem *problem, const pc_clause *clause);
// The same for the generator's own problem, on drawn data.
void pc_draw_problem_case(pc_generator *generator);
// As pc_spec_emit(), for a spec that is a problem.
pc_function *pc_emit_problem(const pc_case_spec *spec, pc_program *program, pc_tensors *inputs);

// ---- problem/draw.c

typedef struct pc_problem_request {
  int64_t most_work; // As pc_problem_work() counts it; 0 for the usual limit.
  // Only the layers of common networks, with channels that are multiples of this; or 0.
  int64_t layer_multiple;
  bool is_large;       // Else only half are.
  int64_t long_extent; // If it is not 0, `long_dim` gets this extent.
  pc_long_dim long_dim;
} pc_problem_request;

// A problem of the clause. An error if none turns up, since its constraints contradict each other.
pc_status pc_draw_problem(pc_random *random, const pc_clause *clause,
                          const pc_problem_request *request, pc_problem *problem, pc_diag *diag);
// About how many multiply-adds it costs to make the data, compute the result and compare it.
int64_t pc_problem_work(const pc_problem *problem);

// ---- problem/values.c

// `wanted` if it is allowed, and else a value as like it as is.
int64_t pc_draw_value_like(pc_random *random, const pc_constraint *constraint, int64_t wanted);
// Up to `limit`: one under, at or over a multiple of a tile size, or with some other remainder.
int64_t pc_draw_tiled_extent(pc_random *random, const pc_clause *clause, int64_t limit);
// What a factor must be for `other` times it to satisfy `product`. False if nothing can.
bool pc_constrain_factor(pc_constraint *factor, const pc_constraint *product, int64_t other);

// ---- problem/edit.c

// Gives a parameter that value on one axis, or with -1 on all, and finishes the problem. Followers
// that the clause does not name follow. A count for each group changes the total. With
// `keeps_output`, the image is sized to give the same output. False if there is no such problem in
// the clause, which may be null.
bool pc_edit_problem(pc_problem *problem, const pc_clause *clause, pc_parameter id, int axis,
                     int64_t value, bool keeps_output);
// The size of image in which `positions` windows fit exactly. It may be below 1.
int64_t pc_size_for_positions(const pc_problem *problem, int axis, int64_t positions);

// ---- problem/shrink.c

void pc_shrink_problem(const pc_drafts *drafts, int index);

// ---- problem/spaces.c

// Gives the recipe its space: the backend's, which may be null, narrowed by `recipe->space_text`.
pc_status pc_choose_space(pc_recipe *recipe, const pc_backend *backend, pc_diag *diag);
// A bit for each pc_family that the space has problems of. Takes null.
unsigned pc_families_in(const pc_space *space);

#endif
