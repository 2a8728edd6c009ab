// The simple mistakes in an op that are tried as causes.
#ifndef PADCHECK_CHECK_EXPLAIN_MUTATIONS_H
#define PADCHECK_CHECK_EXPLAIN_MUTATIONS_H

#include "check/explain/graph.h"

typedef enum pc_mutation_scope { PC_WHOLE_OP, PC_ONE_DIM, PC_ONE_DIM_OR_ALL } pc_mutation_scope;

// What must be seen before a mutation that fits is called the cause.
typedef enum pc_proof {
  PC_BY_VALUES, // Enough wrong values, which are not all 0.
  PC_BY_ZEROS,  // They may all be 0.
  PC_BY_A_RUN,  // Several in a row, all different: many faults move a lone element by one.
} pc_proof;

typedef struct pc_edit {
  const pc_graph *graph;
  pc_node *node;
  int dim, amount; // The dim is the source's, unless the mutation says otherwise.
  bool is_for_all_dims;
} pc_edit;

// A row of a table, which ends with a zeroed one.
typedef struct pc_mutation {
  const char *id; // Null in a row that is another form of the mistake above it.
  // The ambiguity guard, or null: whether faults of other kinds could give the same output on the
  // op as it is written. Its dim is below 0 for all dims.
  bool (*is_ambiguous)(const pc_edit *edit);
  pc_proof proof;

  unsigned features; // That the node must have.
  pc_mutation_scope scope;
  int amount;
  bool (*apply)(const pc_edit *edit); // False if it changes nothing.
  const char *text;                   // Where one dim is mutated, its number follows.
} pc_mutation;

// The narrowest form comes first.
#define PC_MUTATION(id, proof, guard, features, scope, apply, amount, text)                        \
  { id, guard, PC_BY_##proof, features, PC_##scope, amount, apply, text }
#define PC_OTHER_FORM(...) PC_MUTATION(NULL, VALUES, NULL, __VA_ARGS__)

// Those of windows, padding and bounds checks, which go by a node's features.
extern const pc_mutation pc_shared_mutations[];

// Parts for other tables. The first two take null, and say whether they changed anything.
bool pc_set_parameter(int64_t *parameter, int64_t value);
bool pc_swap_parameters(int64_t *a, int64_t *b);
bool pc_ignore_offset(const pc_edit *edit);
bool pc_move_offset(const pc_edit *edit);
bool pc_has_two_taps(const pc_edit *edit);

#endif
