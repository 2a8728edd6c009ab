// What op_list.def says of each op's form.
#ifndef PADCHECK_INTERP_IR_OP_TABLE_H
#define PADCHECK_INTERP_IR_OP_TABLE_H

#include "interp/ir/ir.h"

bool pc_op_kind_from_name(pc_span name, pc_op_kind *kind);

typedef struct pc_group_rule {
  char letter;
  char arity; // '1', '?' or '*'
} pc_group_rule;

typedef struct pc_signature {
  int group_count, flexible_group_count, region_count;
  pc_group_rule groups[PC_MAX_OPERAND_GROUPS];
  pc_group_rule results; // The letter is 0 if there are none.
  bool is_terminator;
} pc_signature;

pc_signature pc_signature_of(pc_op_kind kind);

#endif
