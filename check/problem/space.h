// A space: the problems that a kernel takes. docs/problems.md describes its text.
#ifndef PADCHECK_CHECK_PROBLEM_SPACE_H
#define PADCHECK_CHECK_PROBLEM_SPACE_H

#include "check/problem/operator.h"

enum { PC_MOST_CHOICES = 24, PC_MOST_TILES = 8, PC_MOST_CLAUSES = 64 };

// The multiples of `multiple` from `least` to `most`; and if there are choices, only those.
typedef struct pc_constraint {
  int64_t least, most, multiple;
  int choice_count;
  int64_t choices[PC_MOST_CHOICES];
} pc_constraint;

bool pc_satisfies(const pc_constraint *constraint, int64_t value);
// Keeps what `other` allows too. False if that is nothing.
bool pc_intersect_constraints(pc_constraint *constraint, const pc_constraint *other);

// What a space says of one operator.
typedef struct pc_clause {
  pc_operator op;
  int spatial_dims;
  pc_constraint constraints[PC_PARAMETER_COUNT][PC_MAX_SPATIAL];
  // Sets of parameters. A follower that is not named has its implied value.
  uint64_t named, numbered; // The second leaves out those that are "any".
  uint64_t square;          // These are the same on every axis.
  int tile_count;
  int64_t tiles[PC_MOST_TILES];
  bool has_strided_views, has_finite_data;
} pc_clause;

typedef struct pc_space {
  int count;
  pc_clause clauses[];
} pc_space;

// Whether the first word is one, such as "conv2d".
bool pc_names_operator(const char *text);

// The caller frees `*space` with free().
pc_status pc_parse_space(const char *text, pc_space **space, pc_diag *diag);
// Keeps what `text` allows too. A clause there needs no operator, and then holds for all. An error
// if nothing is left, and `*space` is then as it was.
pc_status pc_narrow_space(pc_space **space, const char *text, pc_diag *diag);

// The first parameter that keeps a finished problem of its operator out of the clause, or
// PC_PARAMETER_COUNT.
pc_parameter pc_find_violation(const pc_clause *clause, const pc_problem *problem);
// PC_UNSUPPORTED, with the reason, unless the space of this text has the problem.
pc_status pc_require_in_space(const char *text, const pc_problem *problem, pc_diag *diag);

// "64n", "1,3", "..256" and the like, as words for `id`: " in_channels=64n in_channels=..256".
void pc_append_constraint(pc_problem_text *out, pc_parameter id, int spatial_dims,
                          const pc_constraint *axes);

#endif
