// The lanes' tiles are put together into matrices, multiplied as any contraction is, and dealt out.
#include "interp/ops/tiling/inner_tiled.h"

#include "interp/ops/loop_nest.h"

static int64_t count_tiles(const pc_tile *tile, const pc_tensor *operand) {
  return pc_shape_count(operand->view.shape, tile->outer_rank);
}

// Where two lanes hold one element and disagree, it is undefined.
static pc_status collect_lane(const pc_tile *tile, int lane, const pc_tensor *operand,
                              const pc_tensor *matrices, pc_diag *diag) {
  int64_t area = (int64_t)tile->rows * tile->columns, count = count_tiles(tile, operand);
  const uint16_t *indices = tile->indices + (ptrdiff_t)lane * tile->size;
  bool is_repeat = (int64_t)lane * tile->size >= area;
  for (int64_t which = 0; which < count; which++) {
    for (int i = 0; i < tile->size; i++) {
      int64_t offset = which * area + indices[i];
      pc_scalar element = pc_tensor_get(operand, which * tile->size + i);
      if (is_repeat) {
        pc_scalar earlier = pc_tensor_get(matrices, offset);
        element.is_undefined |= earlier.is_undefined || earlier.bits != element.bits;
      }
      PC_TRY(pc_tensor_set(matrices, offset, element, diag));
    }
  }
  return PC_OK;
}

static pc_status collect(const pc_exec *exec, const pc_inner_tiled *tiled, int operand,
                         const pc_lane_tiles *lanes, pc_tensor *matrices) {
  const pc_tile *tile = &tiled->tiles[operand];
  const pc_view *first = &lanes[0].operands[operand]->view;
  int64_t shape[PC_MAX_RANK];
  pc_shape_of_matrices(tile, first->shape, shape);
  PC_TRY(pc_tensor_create(first->dtype, tile->outer_rank + 2, shape, matrices, exec->diag));
  for (int lane = 0; lane < tiled->lane_count; lane++) {
    const pc_tensor *own = lanes[lane].operands[operand];
    if (!pc_view_same_shape(&own->view, first))
      return PC_UNDEFINED_BEHAVIOUR(exec, "operand %d is %s in lane 0, but %s in lane %d", operand,
                                    pc_view_format_type(first).text,
                                    pc_view_format_type(&own->view).text, lane);
    PC_TRY(collect_lane(tile, lane, own, matrices, exec->diag));
  }
  return pc_spend(exec->steps, pc_tensor_count(matrices) / PC_ELEMENTS_A_STEP, exec->diag);
}

static pc_status deal_out(const pc_tile *tile, int lane, const pc_tensor *matrices,
                          const pc_lane_tiles *own, pc_diag *diag) {
  pc_tensor_drop(own->result);
  PC_TRY(pc_tensor_create_like(&own->operands[PC_MATRIX_C]->view, own->result, diag));
  int64_t area = (int64_t)tile->rows * tile->columns, count = count_tiles(tile, own->result);
  const uint16_t *indices = tile->indices + (ptrdiff_t)lane * tile->size;
  for (int64_t which = 0; which < count; which++)
    for (int i = 0; i < tile->size; i++)
      PC_TRY(pc_tensor_set(own->result, which * tile->size + i,
                           pc_tensor_get(matrices, which * area + indices[i]), diag));
  return PC_OK;
}

static pc_status multiply(pc_exec *exec, const pc_op *op, const pc_lane_tiles *lanes,
                          pc_tensor *matrices) {
  const pc_inner_tiled *tiled = op->tiled;
  pc_loop_nest nest = {.structured = &tiled->product};
  const int64_t *shapes[3];
  for (int i = 0; i < 3; i++) {
    PC_TRY(collect(exec, tiled, i, lanes, &matrices[i]));
    nest.tensors[i] = &matrices[i];
    shapes[i] = matrices[i].view.shape;
  }
  if (pc_structured_trip_counts(nest.structured, shapes, nest.counts, exec->diag) != PC_OK) {
    pc_diag_prefix(exec->diag, "undefined behaviour");
    return PC_UNDEFINED;
  }
  double products = pc_count_points(nest.counts, nest.structured->loop_count);
  PC_TRY(pc_spend_ahead(exec->steps, products / PC_PRODUCTS_A_STEP, exec->diag));
  if (products > 0)
    PC_TRY(pc_contract(exec, op, &nest));
  for (int lane = 0; lane < tiled->lane_count; lane++)
    PC_TRY(deal_out(&tiled->tiles[PC_MATRIX_C], lane, &matrices[PC_MATRIX_C], &lanes[lane],
                    exec->diag));
  return PC_OK;
}

pc_status pc_multiply_tiles(pc_exec *exec, const pc_op *op, const pc_lane_tiles *lanes) {
  pc_tensor matrices[3] = {0};
  pc_status status = multiply(exec, op, lanes, matrices);
  for (int i = 0; i < 3; i++)
    pc_tensor_drop(&matrices[i]);
  return status;
}

pc_status pc_eval_inner_tiled(pc_exec *exec, const pc_op *op) {
  if (op->tiled->layout)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED,
                   "once distributed, this must be in an scf.forall over lanes or threads");
  pc_lane_tiles whole = {.result = &pc_cell_of(exec, pc_result(op))->tensor};
  for (int i = 0; i < 3; i++)
    whole.operands[i] = &pc_cell_of(exec, op->tiled->product.operands[i])->tensor;
  return pc_multiply_tiles(exec, op, &whole);
}
