// linalg.generic and the named ops. The plain way runs the body at every point of the loops; bodies
// that only copy, that multiply and add, or that are plain arithmetic, have faster ways.
#include "interp/exec/destinations.h"
#include "interp/exec/fusion_plan.h"
#include "interp/exec/rounding/reduction.h"
#include "interp/ops/arith.h"
#include "interp/ops/loop_nest.h"

bool pc_linear_offset(const pc_loop_nest *nest, int operand, const pc_view *view,
                      pc_linear *offset) {
  const pc_map *map = nest->structured->maps[operand];
  *offset = (pc_linear){0};
  for (int d = 0; d < map->result_count; d++) {
    pc_linear index;
    if (!pc_expr_as_linear(map->results[d], &index))
      return false;
    int64_t stride = view->strides[d];
    offset->constant += index.constant * stride;
    for (int loop = 0; loop < map->dim_count; loop++)
      offset->factors[loop] += nest->counts[loop] > 1 ? index.factors[loop] * stride : 0;
  }
  return true;
}

static pc_status locate(const pc_exec *exec, const pc_loop_nest *nest, int operand,
                        const int64_t *point, int64_t *offset) {
  const pc_map *map = nest->structured->maps[operand];
  const pc_view *view = &nest->tensors[operand]->view;
  int64_t position[PC_MAX_RANK] = {0};
  bool is_valid = true;
  for (int d = 0; d < map->result_count; d++)
    is_valid &= pc_expr_evaluate(map->results[d], point, NULL, &position[d]);
  if (!is_valid || !pc_view_contains(view, position))
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "at loop position %s, coordinate %s is outside operand %d, %s",
        pc_format_list(point, map->dim_count).text, pc_format_list(position, view->rank).text,
        operand, pc_view_format_type(view).text);
  *offset = pc_view_offset(view, position);
  return PC_OK;
}

// An operand is read only if the body uses its element.
static void notify_access(const pc_exec *exec, const pc_op *op, int operand,
                          const pc_tensor *elements) {
  const pc_value *value = op->structured->operands[operand];
  if (pc_count_uses(op, op->regions[0]->arguments.items[operand]))
    PC_NOTIFY_READ(exec, op, value, elements, NULL);
  if (operand >= op->structured->input_count)
    PC_NOTIFY_WRITE(exec, op, value, elements, NULL);
}

// An operand with one dim for each loop. Of more loops than a view has dims, the first stand at
// `point`. False if its map is not linear.
static bool view_by_loops(const pc_loop_nest *nest, int operand, const int64_t *point,
                          pc_tensor *tensor) {
  pc_linear offset;
  if (!nest->tensors[operand] ||
      !pc_linear_offset(nest, operand, &nest->tensors[operand]->view, &offset))
    return false;
  int rank = nest->structured->loop_count, outer = 0;
  for (; rank > PC_MAX_RANK; rank--, outer++)
    offset.constant += point[outer] * offset.factors[outer];
  *tensor = *PC_ELEMENT_AT(nest->tensors[operand], offset.constant);
  tensor->view.rank = rank;
  memcpy(tensor->view.shape, nest->counts + outer, sizeof tensor->view.shape);
  memcpy(tensor->view.strides, offset.factors + outer, sizeof tensor->view.strides);
  return true;
}

// For all points at once, where the body does not run.
static void notify_accesses(const pc_exec *exec, const pc_op *op, const pc_loop_nest *nest) {
  int64_t point[PC_MAX_MAP_SIZE] = {0};
  pc_tensor elements;
  do {
    for (int i = 0; i < op->structured->operand_count; i++)
      if (view_by_loops(nest, i, point, &elements))
        notify_access(exec, op, i, &elements);
  } while (pc_next_position(point, nest->counts, op->structured->loop_count - PC_MAX_RANK));
}

pc_status pc_run_point(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                       const int64_t *point) {
  const pc_structured *structured = nest->structured;
  const pc_block *body = op->regions[0];
  int64_t offsets[PC_MAX_STRUCTURED_OPERANDS] = {0};
  for (int i = 0; i < structured->operand_count; i++) {
    if (nest->tensors[i])
      PC_TRY(locate(exec, nest, i, point, &offsets[i]));
    pc_cell_of(exec, body->arguments.items[i])->scalar =
        nest->tensors[i] ? pc_tensor_get(nest->tensors[i], offsets[i])
                         : pc_cell_of(exec, structured->operands[i])->scalar;
  }
  for (int i = 0; PC_WANTS_ACCESSES(exec) && i < structured->operand_count; i++)
    if (nest->tensors[i])
      notify_access(exec, op, i, PC_ELEMENT_AT(nest->tensors[i], offsets[i]));
  const int64_t *outer = exec->loop_position;
  exec->loop_position = point;
  pc_status status = pc_run_block(exec, body);
  exec->loop_position = outer;
  PC_TRY(status);
  for (int i = structured->input_count; i < structured->operand_count; i++) {
    const pc_value *yielded = body->last->operands[0].items[i - structured->input_count];
    PC_TRY(
        pc_tensor_set(nest->tensors[i], offsets[i], pc_cell_of(exec, yielded)->scalar, exec->diag));
  }
  return PC_OK;
}

static pc_status run_points(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest) {
  int64_t point[PC_MAX_MAP_SIZE] = {0};
  __attribute__((cleanup(pc_close_reductions))) pc_reductions reductions = {0};
  bool is_done = false;
  PC_TRY(pc_try_reduction(exec, op, nest, &is_done));
  if (is_done)
    return PC_OK;
  PC_TRY(pc_open_reductions(exec, op, nest->counts, nest->tensors, &reductions));
  if (reductions.count == 0 && !reductions.regrouping)
    PC_TRY(pc_try_body_in_bulk(exec, op, nest, &is_done));
  if (is_done)
    return PC_OK;
  PC_OPEN_LOOP(loop, exec, op, pc_count_points(nest->counts, nest->structured->loop_count));
  do {
    PC_TRY(pc_begin_trip(exec, &loop));
    PC_TRY(pc_run_point(exec, op, nest, point));
    pc_tally_point(exec, &reductions, point);
  } while (pc_next_position(point, nest->counts, nest->structured->loop_count));
  return pc_bound_reductions(exec, &reductions);
}

// Takes a body that only passes a value on or extracts one, to an output in which each point has
// its own element.
static pc_status try_copy(pc_exec *exec, const pc_block *body, const pc_loop_nest *nest,
                          bool *is_done) {
  const pc_structured *structured = nest->structured;
  int output = structured->input_count, dims[PC_MAX_MAP_SIZE];
  const int64_t origin[PC_MAX_MAP_SIZE] = {0};
  pc_tensor target, source;
  if (exec->options->plain || structured->operand_count != output + 1 ||
      structured->maps[output]->result_count != structured->loop_count ||
      !pc_map_as_dims(structured->maps[output], dims) ||
      !view_by_loops(nest, output, origin, &target))
    return PC_OK;
  for (int d = 0; d < structured->loop_count; d++)
    if (dims[d] < 0)
      return PC_OK;
  if (body->first != body->last)
    return pc_try_copying_extracts(exec, body, &target, is_done);

  const pc_value *value = pc_operand(body->last, 0);
  for (int i = 0; i < structured->operand_count; i++) {
    if (value != body->arguments.items[i])
      continue;
    value = structured->operands[i];
    if (!nest->tensors[i])
      break;
    *is_done =
        nest->tensors[i]->storage != target.storage && view_by_loops(nest, i, origin, &source);
    return *is_done ? pc_tensor_copy(&target, &source, NULL, exec->diag) : PC_OK;
  }
  *is_done = true;
  return pc_tensor_fill(&target, pc_cell_of(exec, value)->scalar, exec->diag);
}

const char *pc_obstacle_to_contraction(const pc_loop_nest *nest) {
  pc_linear offset;
  int dims[PC_MAX_MAP_SIZE];
  for (int i = 0; i < 3; i++)
    if (!nest->tensors[i] || !pc_linear_offset(nest, i, &nest->tensors[i]->view, &offset))
      return "an operand is a scalar, or its map is not linear";
  return pc_map_as_dims(nest->structured->maps[2], dims) ? NULL
                                                         : "its output map is not a list of loops";
}

static pc_status try_contraction(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                                 bool *is_done) {
  const char *obstacle = pc_obstacle_to_contraction(nest);
  if (obstacle)
    return pc_decline(exec, op, obstacle);
  PC_TRY(pc_offload_conv(exec, op, nest, is_done));
  if (*is_done)
    return PC_OK;
  *is_done = true;
  return pc_contract(exec, op, nest);
}

// What the faster ways take; the plain way adds its trips.
static pc_status spend_on_operands(const pc_exec *exec, const pc_loop_nest *nest) {
  const pc_structured *structured = nest->structured;
  double points = pc_count_points(nest->counts, structured->loop_count), elements = 0;
  for (int i = 0; i < structured->operand_count; i++) {
    double count = nest->tensors[i] ? (double)pc_tensor_count(nest->tensors[i]) : 0;
    elements += count < points ? count : points;
  }
  double products = structured->is_multiply_add ? points : 0;
  return pc_spend_ahead(exec->steps, elements / PC_ELEMENTS_A_STEP + products / PC_PRODUCTS_A_STEP,
                        exec->diag);
}

pc_status pc_read_loop_nest(const pc_exec *exec, const pc_op *op, pc_loop_nest *nest) {
  const pc_structured *structured = op->structured;
  *nest = (pc_loop_nest){.structured = structured};
  const int64_t *shapes[PC_MAX_STRUCTURED_OPERANDS] = {0};
  for (int i = 0; i < structured->operand_count; i++) {
    const pc_value *operand = structured->operands[i];
    const pc_handover *handover = pc_handed_over(exec, operand);
    if (operand->type->kind != PC_SCALAR)
      nest->tensors[i] = handover ? &handover->tensor : &pc_cell_of(exec, operand)->tensor;
    shapes[i] = pc_view_of(exec, operand)->shape;
  }
  pc_status status = pc_structured_trip_counts(structured, shapes, nest->counts, exec->diag);
  if (status == PC_INVALID) {
    pc_diag_prefix(exec->diag, "undefined behaviour");
    return PC_UNDEFINED;
  }
  return status;
}

// A contraction's start needs only one element.
static pc_status try_fusing_fill(const pc_exec *exec, const pc_op *op, bool *is_done) {
  if (op->kind != PC_OP_FILL || pc_scalar_operand(exec, op, 0).is_undefined)
    return PC_OK;
  const pc_view *like = &pc_tensor_operand(exec, op, 1)->view;
  pc_handover *handover = pc_begin_handover(exec, op, like);
  if (!handover)
    return PC_OK;
  pc_tensor *splat = &handover->tensor;
  PC_TRY(pc_tensor_create(like->dtype, 0, NULL, splat, exec->diag));
  PC_TRY(pc_tensor_set(splat, 0, pc_scalar_operand(exec, op, 0), exec->diag));
  splat->view = pc_view_splat(like, splat->view.data);
  *is_done = true;
  return PC_OK;
}

// An elementwise op writes over an input that nothing else needs, which is in the cache.
static bool overwrite_input(const pc_exec *exec, const pc_op *op, pc_loop_nest *nest) {
  int input = exec->options->plain || exec->observer ? -1 : pc_overwritable_input(op);
  if (input < 0)
    return false;
  const pc_tensor *source = nest->tensors[input];
  const pc_view *like = &nest->tensors[op->structured->input_count]->view;
  if (!source->storage || pc_tensor_is_shared(source) || pc_tensor_may_be_undefined(source) ||
      !pc_view_same_shape(&source->view, like) ||
      memcmp(like->shape, nest->counts, (size_t)like->rank * sizeof *like->shape) != 0)
    return false;
  pc_cell *result = pc_cell_of(exec, pc_result(op));
  pc_take(exec, op, op->structured->operands[input], result);
  nest->tensors[input] = nest->tensors[op->structured->input_count] = &result->tensor;
  return true;
}

static pc_status take_destinations(const pc_exec *exec, const pc_op *op, pc_loop_nest *nest) {
  const pc_structured *structured = op->structured;
  // A mapped file is not private.
  if (overwrite_input(exec, op, nest))
    return pc_tensor_make_private(&pc_cell_of(exec, pc_result(op))->tensor, exec->diag);
  for (int i = structured->input_count; i < structured->operand_count; i++) {
    pc_tensor *destination;
    PC_TRY(pc_take_destination(
        exec, op, structured->operands[i],
        op->results.count ? op->results.items[i - structured->input_count] : NULL, &destination));
    nest->tensors[i] = destination;
  }
  return PC_OK;
}

pc_status pc_eval_structured(pc_exec *exec, const pc_op *op) {
  const pc_structured *structured = op->structured;
  pc_loop_nest nest;
  PC_TRY(pc_read_loop_nest(exec, op, &nest));
  PC_TRY(spend_on_operands(exec, &nest));
  bool is_empty = false, is_done = false;
  for (int loop = 0; loop < structured->loop_count; loop++)
    is_empty |= nest.counts[loop] == 0;
  // The memory rules must see a write before it is made, whichever way makes it.
  if (exec->state->checks_accesses && !op->results.count && !is_empty) {
    pc_exec unobserved = *exec;
    unobserved.observer = NULL;
    notify_accesses(&unobserved, op, &nest);
  }
  // These may do without a copy of the output operand.
  if (structured->is_multiply_add && !is_empty && !exec->backend && !exec->observer &&
      !pc_obstacle_to_contraction(&nest))
    return pc_contract_to_result(exec, op, &nest);
  PC_TRY(try_fusing_fill(exec, op, &is_done));
  if (!is_done && !is_empty && !structured->is_multiply_add)
    PC_TRY(pc_try_quantized_contraction(exec, op, &nest, &is_done));
  if (!is_done)
    PC_TRY(pc_try_casting(exec, op, &is_done));
  if (is_done)
    return PC_OK;

  PC_TRY(take_destinations(exec, op, &nest));
  if (is_empty)
    PC_TRY(pc_bound_empty_reductions(exec, op, nest.counts, nest.tensors));
  // Empty loops leave the output as it is, which a backend must show too.
  if (is_empty)
    return structured->is_multiply_add && nest.tensors[0] && nest.tensors[1]
               ? pc_offload_conv(exec, op, &nest, &is_done)
               : PC_OK;

  PC_TRY(structured->is_multiply_add ? try_contraction(exec, op, &nest, &is_done)
                                     : try_copy(exec, op->regions[0], &nest, &is_done));
  if (is_done && PC_OBSERVES(exec, access))
    notify_accesses(exec, op, &nest);
  if (is_done)
    return PC_OK;
  return run_points(exec, op, &nest);
}

pc_status pc_eval_linalg_index(pc_exec *exec, const pc_op *op) {
  pc_set_index(exec, pc_result(op), exec->loop_position[op->loop]);
  return PC_OK;
}
