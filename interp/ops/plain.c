#include "interp/ops/plain.h"

#include "interp/ops/origin.h"

#include <math.h>

static pc_scalar element_at(const pc_tensor *tensor, const int64_t *position) {
  return pc_tensor_get(tensor, pc_view_offset(&tensor->view, position));
}

static pc_status set_at(const pc_tensor *tensor, const int64_t *position, pc_scalar element,
                        pc_diag *diag) {
  return pc_tensor_set(tensor, pc_view_offset(&tensor->view, position), element, diag);
}

pc_status pc_move_plainly(const pc_descriptor *op, const pc_tensor *source, pc_scalar padding,
                          const pc_tensor *result, pc_diag *diag) {
  PC_FOR_EACH_POSITION (position, &result->view) {
    pc_origin origin = op->entry == PC_ENTRY_im2col ? pc_im2col_origin(&op->im2col, position)
                       : op->entry == PC_ENTRY_pad
                           ? pc_pad_origin(&op->pad, position)
                           : pc_transfer_origin(&op->transfer_read, position);
    pc_scalar element =
        origin.kind == PC_FROM_SOURCE ? element_at(source, origin.coordinate) : padding;
    PC_TRY(set_at(result, position, element, diag));
  }
  return PC_OK;
}

pc_status pc_write_plainly(const pc_transfer_desc *op, const pc_tensor *vector,
                           const pc_tensor *memory, pc_diag *diag) {
  PC_FOR_EACH_POSITION (lane, &vector->view) {
    pc_origin origin = pc_transfer_origin(op, lane);
    if (origin.kind == PC_FROM_SOURCE)
      PC_TRY(set_at(memory, origin.coordinate, element_at(vector, lane), diag));
  }
  return PC_OK;
}

// The sum at `point`, whose loops that do not move the output run from 0 to `depth`.
static pc_scalar sum_at(const pc_loop_nest *nest, const pc_sum_rule *rule, const int64_t *point,
                        const int64_t *depth, pc_scalar start) {
  const pc_structured *loops = nest->structured;
  pc_dtype dtype = nest->tensors[2]->view.dtype;
  bool is_float = pc_dtype_is_float(dtype);
  double first = is_float ? pc_float_decode(dtype, start.bits) : 0;
  pc_sum_terms terms = {first, first, .normal_sum = first};
  pc_scalar total = start;
  int64_t term[PC_MAX_MAP_SIZE] = {0}, at[PC_MAX_MAP_SIZE], position[PC_MAX_RANK] = {0};
  do {
    for (int loop = 0; loop < loops->loop_count; loop++)
      at[loop] = point[loop] + term[loop];
    double product = 1;
    uint64_t wrapped = 1;
    bool is_normal = true;
    for (int input = 0; input < 2; input++) {
      for (int d = 0; d < loops->maps[input]->result_count; d++)
        pc_expr_evaluate(loops->maps[input]->results[d], at, NULL, &position[d]);
      pc_scalar factor = element_at(nest->tensors[input], position);
      total.is_undefined |= factor.is_undefined;
      pc_dtype stored = nest->tensors[input]->view.dtype;
      if (is_float) {
        product *= pc_float_decode(stored, factor.bits);
        is_normal &= fabs(pc_float_decode(stored, factor.bits)) >= pc_smallest_normal(stored);
      } else {
        wrapped *= (uint64_t)pc_sign_extend(stored, factor.bits);
      }
    }
    pc_add_term(&terms, product, is_normal);
    total.bits += wrapped;
  } while (pc_next_position(term, depth, loops->loop_count));
  if (rule && !total.is_undefined)
    return pc_push_sum(rule, &terms);
  total.bits = is_float ? pc_float_encode(dtype, isnan(terms.sum) ? NAN : terms.sum)
                        : pc_truncate(dtype, total.bits);
  return total;
}

pc_status pc_contract_plainly(const pc_loop_nest *nest, const pc_sum_rule *rule,
                              const pc_tensor *result, pc_diag *diag) {
  const pc_map *map = nest->structured->maps[2];
  int dims[PC_MAX_MAP_SIZE], loop_count = nest->structured->loop_count;
  pc_map_as_dims(map, dims);
  int64_t counts[PC_MAX_MAP_SIZE] = {0}, depth[PC_MAX_MAP_SIZE] = {0}, point[PC_MAX_MAP_SIZE] = {0};
  for (int loop = 0; loop < loop_count; loop++) {
    bool moves_output = false;
    for (int d = 0; d < map->result_count; d++)
      moves_output |= dims[d] == loop;
    counts[loop] = moves_output ? nest->counts[loop] : 1;
    depth[loop] = moves_output ? 1 : nest->counts[loop];
  }
  do {
    int64_t position[PC_MAX_RANK] = {0};
    for (int d = 0; d < map->result_count; d++)
      pc_expr_evaluate(map->results[d], point, NULL, &position[d]);
    pc_scalar start = element_at(nest->tensors[2], position);
    PC_TRY(set_at(result, position, sum_at(nest, rule, point, depth, start), diag));
  } while (pc_next_position(point, counts, loop_count));
  return PC_OK;
}
