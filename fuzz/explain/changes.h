// The simple changes to an op that are tried as causes.
#ifndef PADCHECK_FUZZ_EXPLAIN_CHANGES_H
#define PADCHECK_FUZZ_EXPLAIN_CHANGES_H

#include "fuzz/explain/node.h"

typedef enum pc_change_scope {
  PC_WHOLE_OP,
  PC_ONE_DIM,
  PC_ONE_DIM_OR_ALL,
} pc_change_scope;

typedef struct pc_edit {
  pc_arena *arena;
  pc_node *node;
  int dim, amount;
  bool is_for_all_dims;
} pc_edit;

typedef struct pc_change {
  const char *id, *text;
  unsigned kinds; // A bit for each kind of node.
  pc_change_scope scope;
  bool (*apply)(const pc_edit *edit); // False, with nothing done, if it would change nothing.
  int amount;
} pc_change;

// Rows with one id are forms of one mistake, the narrowest first. The last row has no id.
const pc_change *pc_changes(void);

#endif
