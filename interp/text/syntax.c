#include "interp/text/syntax.h"

const pc_syntax *pc_syntax_of(pc_op_kind kind) {
  static const pc_syntax syntaxes[] = {
#define FORMAT(text) text, NULL, NULL
#define INFERRED(text, name) text, pc_infer_##name, NULL
#define CUSTOM(name) NULL, pc_parse_##name, pc_print_##name
#define OP(id, name, signature, syntax, ...) {syntax},
#include "interp/ir/op_list.def"
#undef OP
  };
  return &syntaxes[kind];
}
