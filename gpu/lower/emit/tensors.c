#include "gpu/lower/emit/tensors.h"

#include "interp/ir/shapes.h"

bool pc_margins_may_pad(const pc_rewriter *rewriter, const pc_margins *margins) {
  for (int d = 0; d < PC_MAX_RANK; d++)
    if (pc_may_be_positive(rewriter, margins->low[d]) ||
        pc_may_be_positive(rewriter, margins->high[d]))
      return true;
  return false;
}

void pc_require_tensor(const pc_rewriter *rewriter, const pc_value *value) {
  if (value->type->kind != PC_TENSOR)
    pc_refuse(rewriter, "it works on memrefs, which may overlap; only tensors are rewritten");
}

static pc_index_expr list_entry(const pc_op *op, int group, const char *name, int entry) {
  pc_index_expr sums[PC_MAX_RANK];
  pc_read_exprs(op, group, name, sums);
  return sums[entry];
}

// Asking a tensor for its extent would keep alive an op that a later rewrite replaces, so the
// answer comes from that op's operands where it can.
pc_index_expr pc_emit_extent(pc_rewriter *rewriter, pc_value *tensor, int dim) {
  const pc_type *type = tensor->type;
  if (type->shape[dim] != PC_DYNAMIC)
    return pc_constant_expr(type->shape[dim]);
  const pc_op *op = tensor->op;
  if (pc_defined_by(tensor, PC_OP_EMPTY))
    return pc_value_expr(op->operands[0].items[pc_count_dynamic(type->shape, dim)]);
  if (pc_defined_by(tensor, PC_OP_IM2COL))
    return pc_emit_extent(rewriter, pc_operand(op, PC_IM2COL_OUTPUT), dim);
  if (pc_defined_by(tensor, PC_OP_EXTRACT_SLICE) && pc_operand_type(op, 0)->rank == type->rank)
    return list_entry(op, 2, "static_sizes", dim);
  if (pc_defined_by(tensor, PC_OP_PAD)) {
    pc_index_expr added =
        pc_add(list_entry(op, 1, "static_low", dim), list_entry(op, 2, "static_high", dim));
    pc_index_expr source = pc_emit_extent(rewriter, pc_operand(op, 0), dim);
    return pc_emit_term(rewriter, pc_add(source, added));
  }
  pc_value *which = pc_emit_value(rewriter, pc_constant_expr(dim));
  return pc_value_expr(pc_emit(rewriter, PC_OP_DIM, which->type, 2, (pc_value *[]){tensor, which}));
}

pc_slice_bounds pc_emit_whole(pc_rewriter *rewriter, pc_value *tensor) {
  pc_slice_bounds box = {0};
  for (int d = 0; d < tensor->type->rank; d++)
    box.sizes[d] = pc_emit_extent(rewriter, tensor, d);
  return box;
}

pc_indices pc_emit_sizes(pc_rewriter *rewriter, const int64_t *shape, const pc_index_expr *sizes,
                         int rank) {
  pc_indices indices = {.count = rank};
  for (int d = 0; d < rank; d++)
    indices.items[d] = shape[d] == PC_DYNAMIC ? pc_dynamic_index(pc_emit_value(rewriter, sizes[d]))
                                              : pc_static_index(shape[d]);
  return indices;
}

const pc_type *pc_tensor_type_for(pc_rewriter *rewriter, pc_dtype dtype, const pc_index_expr *sizes,
                                  int rank) {
  int64_t shape[PC_MAX_RANK];
  for (int d = 0; d < rank; d++) {
    shape[d] = pc_is_constant(sizes[d]) ? sizes[d].constant : PC_DYNAMIC;
    if (shape[d] < 0 && shape[d] != PC_DYNAMIC)
      pc_refuse(rewriter, "it has a negative extent, which is undefined behaviour");
  }
  return pc_shaped_type(rewriter->arena, PC_TENSOR, dtype, rank, shape);
}

pc_value *pc_emit_empty(pc_rewriter *rewriter, const pc_type *type, const pc_index_expr *sizes) {
  pc_indices shape = pc_emit_sizes(rewriter, type->shape, sizes, type->rank);
  return pc_build_empty(pc_here(rewriter), type->dtype, &shape);
}

pc_value *pc_emit_overwrite(pc_rewriter *rewriter, pc_value *source, pc_value *destination) {
  return pc_build_value(pc_here(rewriter),
                        source->type->kind == PC_SCALAR ? PC_OP_FILL : PC_OP_COPY,
                        destination->type, 2, (pc_value *[]){source, destination});
}

typedef struct slice_lists {
  pc_indices offsets, sizes, strides;
} slice_lists;

// Verifiers reject a constant offset that lies outside the tensor, even where the slice is empty
// or is never reached. Such an offset is passed as a value.
static pc_index emit_offset(pc_rewriter *rewriter, pc_index_expr offset, int64_t size,
                            int64_t extent) {
  bool verifies =
      pc_is_constant(offset) &&
      pc_slice_fits(offset.constant, pc_max(size, 1), 1, extent == PC_DYNAMIC ? INT64_MAX : extent);
  return verifies ? pc_static_index(offset.constant)
                  : pc_dynamic_index(pc_emit_value(rewriter, offset));
}

static slice_lists emit_lists(pc_rewriter *rewriter, const pc_slice_bounds *box,
                              const pc_type *whole, const pc_type *slice) {
  int64_t shape[PC_MAX_RANK];
  for (int d = 0, kept = 0; d < whole->rank; d++) {
    bool is_dropped = d - kept < whole->rank - slice->rank && pc_is(box->sizes[d], 1);
    shape[d] = is_dropped ? 1 : slice->shape[kept++];
  }
  slice_lists lists = {.sizes = pc_emit_sizes(rewriter, shape, box->sizes, whole->rank)};
  for (int d = 0; d < whole->rank; d++) {
    lists.offsets.items[d] = emit_offset(rewriter, box->offsets[d], shape[d], whole->shape[d]);
    lists.strides.items[d] = pc_static_index(1);
  }
  lists.offsets.count = lists.strides.count = whole->rank;
  return lists;
}

static pc_value *with_lists(pc_arena *arena, pc_value *result, const slice_lists *lists) {
  int group = pc_slice_first_group(result->op);
  pc_op_set_indices(arena, result->op, group, "static_offsets", &lists->offsets);
  pc_op_set_indices(arena, result->op, group + 1, "static_sizes", &lists->sizes);
  pc_op_set_indices(arena, result->op, group + 2, "static_strides", &lists->strides);
  return result;
}

pc_value *pc_emit_extract(pc_rewriter *rewriter, pc_value *tensor, const pc_slice_bounds *box,
                          const pc_type *slice_type) {
  slice_lists lists = emit_lists(rewriter, box, tensor->type, slice_type);
  pc_value *slice = pc_build_unary(pc_here(rewriter), PC_OP_EXTRACT_SLICE, slice_type, tensor);
  return with_lists(rewriter->arena, slice, &lists);
}

pc_value *pc_emit_insert(pc_rewriter *rewriter, pc_value *slice, pc_value *tensor,
                         const pc_slice_bounds *box) {
  slice_lists lists = emit_lists(rewriter, box, tensor->type, slice->type);
  pc_value *result = pc_build_value(pc_here(rewriter), PC_OP_INSERT_SLICE, tensor->type, 2,
                                    (pc_value *[]){slice, tensor});
  return with_lists(rewriter->arena, result, &lists);
}
