// The simple changes to an op that are tried as causes.
#ifndef PADCHECK_CHECK_EXPLAIN_MUTATIONS_H
#define PADCHECK_CHECK_EXPLAIN_MUTATIONS_H

#include "check/explain/node.h"

typedef enum pc_mutation_scope {
  PC_WHOLE_OP,
  PC_ONE_DIM,
  PC_ONE_DIM_OR_ALL,
} pc_mutation_scope;

// What must be seen before a change that fits is called the cause.
typedef enum pc_proof {
  PC_BY_VALUES, // Enough wrong values, which are not all 0.
  PC_BY_ZEROS,  // They may all be 0.
  PC_BY_A_RUN,  // Several in a row, all different: many faults move a lone element by one.
} pc_proof;

typedef struct pc_edit {
  pc_arena *arena;
  pc_node *node;
  int dim, amount;
  bool is_for_all_dims;
} pc_edit;

typedef struct pc_mutation {
  const char *id, *text;
  bool (*apply)(const pc_edit *edit); // False if it changes nothing.
  unsigned kinds;                     // A bit for each kind of node.
  pc_mutation_scope scope;
  pc_proof proof;

  int amount;
} pc_mutation;

// Rows with one id are forms of one mistake, the narrowest first. The last row has no id.
const pc_mutation *pc_mutations(void);

#endif
