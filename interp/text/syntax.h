// What op_list.def says of each op's custom syntax.
#ifndef PADCHECK_INTERP_TEXT_SYNTAX_H
#define PADCHECK_INTERP_TEXT_SYNTAX_H

#include "interp/verify/verifier.h"

typedef struct pc_parser pc_parser;
typedef struct pc_printer pc_printer;

typedef struct pc_syntax {
  const char *format;                         // May be null.
  void (*parse)(pc_parser *, pc_op *);        // What the format leaves to do; may be null.
  void (*print)(pc_printer *, const pc_op *); // Where there is no format.
} pc_syntax;

const pc_syntax *pc_syntax_of(pc_op_kind kind);

#define FORMAT(text)
#define INFERRED(text, name) void pc_infer_##name(pc_parser *parser, pc_op *op);
#define CUSTOM(name)                                                                               \
  void pc_parse_##name(pc_parser *parser, pc_op *op);                                              \
  void pc_print_##name(pc_printer *printer, const pc_op *op);
#define OP(id, name, signature, syntax, ...) syntax
#include "interp/ir/op_list.def"
#undef OP
#undef CUSTOM
#undef INFERRED
#undef FORMAT

#endif
