// Ops that are read as other ops (interp/ir/shorthand_ops.def). An expander changes its op in
// place, keeping its results, and may put more ops before it. The verifier sees only what comes of
// that.
#ifndef PADCHECK_INTERP_TEXT_SHORTHAND_SHORTHAND_H
#define PADCHECK_INTERP_TEXT_SHORTHAND_SHORTHAND_H

#include "interp/text/parser.h"

void pc_expand_affine_for(pc_parser *parser, pc_op *op);
void pc_expand_affine_if(pc_parser *parser, pc_op *op);
void pc_expand_affine_access(pc_parser *parser, pc_op *op);
void pc_expand_parallel(pc_parser *parser, pc_op *op);
void pc_expand_reduce(pc_parser *parser, pc_op *op);
void pc_expand_softmax(pc_parser *parser, pc_op *op);
void pc_expand_print(pc_parser *parser, pc_op *op);
void pc_expand_older_im2col(pc_parser *parser, pc_op *op);

_Noreturn void pc_refuse_shorthand(pc_parser *parser, const pc_op *op, pc_status status,
                                   const char *reason);
const pc_attr *pc_shorthand_attr(pc_parser *parser, const pc_op *op, const char *name,
                                 pc_attr_kind kind);
// Makes it an op of that kind, with no operands and no attributes.
void pc_become(pc_op *op, pc_op_kind kind);
pc_value *pc_index_value(pc_builder *builder, pc_index index);
// The extent of one dim of a tensor or a memref.
pc_index pc_extent_of(pc_builder *builder, pc_value *shaped, int dim);
// An affine.apply, min or max.
pc_value *pc_build_affine(pc_builder *builder, pc_op_kind kind, const pc_map *map,
                          pc_values operands);

// Whether a call goes to one of the printing functions of MLIR's runner.
bool pc_calls_printer(const pc_op *call);

#endif
