// What op_list.def says of each op's form.
#ifndef PADCHECK_IR_OP_TABLE_H
#define PADCHECK_IR_OP_TABLE_H

#include "interp/ir/ir.h"

typedef struct pc_parser pc_parser;
typedef struct pc_printer pc_printer;
typedef struct pc_verifier pc_verifier;

typedef struct pc_op_info {
  const char *name, *signature;
  const char *format; // Or null, and then:
  void (*parse)(pc_parser *, pc_op *);
  void (*print)(pc_printer *, const pc_op *);
  void (*verify)(pc_verifier *, pc_op *);
} pc_op_info;

const pc_op_info *pc_op_info_of(pc_op_kind kind);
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

#define FORMAT(text)
#define CUSTOM(name)                                                                               \
  void pc_parse_##name(pc_parser *parser, pc_op *op);                                              \
  void pc_print_##name(pc_printer *printer, const pc_op *op);
#define OP(id, name, signature, syntax, verifier_name, evaluator)                                  \
  syntax void pc_verify_##verifier_name(pc_verifier *verifier, pc_op *op);
#include "interp/ir/op_list.def"
#undef OP
#undef CUSTOM
#undef FORMAT

#endif
