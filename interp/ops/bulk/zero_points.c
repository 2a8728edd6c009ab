// A quantized contraction, sum += (a - za) * (b - zb). Each operand is shifted once, and what is
// left is an ordinary contraction.
#include "interp/fast/convert.h"
#include "interp/ops/loop_nest.h"

typedef struct shift {
  bool is_unsigned; // Whether the operand is zero-extended.
  int64_t zero_point;
} shift;

typedef struct matcher {
  const pc_exec *exec;
  const pc_loop_nest *nest;
  const pc_block *body;
} matcher;

// Null if it is not an op of this kind in the body, or may give poison.
static const pc_op *made_by(const matcher *match, const pc_value *value, pc_op_kind kind) {
  const pc_op *op = pc_defined_by(value, kind);
  return op && op->parent == match->body && !op->flags ? op : NULL;
}

static const pc_value *before_extension(const matcher *match, const pc_value *value,
                                        bool *is_unsigned) {
  const pc_op *extension = made_by(match, value, PC_OP_EXTUI);
  *is_unsigned = extension;
  extension = extension ? extension : made_by(match, value, PC_OP_EXTSI);
  return extension ? pc_operand(extension, 0) : value;
}

// A constant, a scalar operand or a value from outside the body.
static bool match_zero_point(const matcher *match, const pc_value *value, int64_t *zero_point) {
  const pc_structured *structured = match->nest->structured;
  bool is_unsigned;
  value = before_extension(match, value, &is_unsigned);
  for (int i = 0; i < structured->input_count; i++)
    if (value == match->body->arguments.items[i] && !match->nest->tensors[i])
      value = structured->operands[i];
  const pc_op *constant = made_by(match, value, PC_OP_CONSTANT);
  if (!constant && (value->op ? value->op->parent : value->block) == match->body)
    return false;
  pc_scalar scalar = constant ? (pc_scalar){.bits = constant->value->bits}
                              : pc_cell_of(match->exec, value)->scalar;
  *zero_point =
      is_unsigned ? (int64_t)scalar.bits : pc_sign_extend(value->type->dtype, scalar.bits);
  return !scalar.is_undefined;
}

// Gives the input that the factor is made of, or -1.
static int match_factor(const matcher *match, const pc_value *value, shift *shifts) {
  shift found = {0};
  const pc_op *difference = made_by(match, value, PC_OP_SUBI);
  if (difference && !match_zero_point(match, pc_operand(difference, 1), &found.zero_point))
    return -1;
  value = difference ? pc_operand(difference, 0) : value;
  value = before_extension(match, value, &found.is_unsigned);
  for (int input = 0; input < 2; input++) {
    if (value == match->body->arguments.items[input]) {
      shifts[input] = found;
      return input;
    }
  }
  return -1;
}

static bool match_body(const matcher *match, shift *shifts) {
  const pc_block *body = match->body;
  const pc_op *add = made_by(match, pc_operand(body->last, 0), PC_OP_ADDI);
  const pc_value *sum = body->arguments.items[body->arguments.count - 1];
  if (!add || (pc_operand(add, 0) == sum) == (pc_operand(add, 1) == sum))
    return false;
  const pc_op *product = made_by(match, pc_operand(add, pc_operand(add, 0) == sum), PC_OP_MULI);
  if (!product)
    return false;
  // An unused op of another kind could have undefined behaviour.
  PC_FOR_EACH_OP (op, body)
    if (op != add && op != product && op != body->last && op->kind != PC_OP_SUBI &&
        op->kind != PC_OP_EXTSI && op->kind != PC_OP_EXTUI && op->kind != PC_OP_CONSTANT)
      return false;
  int first = match_factor(match, pc_operand(product, 0), shifts);
  return first >= 0 && match_factor(match, pc_operand(product, 1), shifts) == 1 - first;
}

// Into i32, which wraps as the sums do.
static pc_status shift_operand(const pc_tensor *operand, shift by, pc_tensor *shifted,
                               pc_diag *diag) {
  enum { STRETCH = 2048 };
  const pc_view *view = &operand->view;
  PC_TRY(pc_tensor_create(PC_I32, view->rank, view->shape, shifted, diag));
  uint32_t mask = by.is_unsigned ? (uint32_t)pc_truncate(view->dtype, UINT64_MAX) : UINT32_MAX;
  for (int64_t first = 0, count = pc_view_count(view); first < count; first += STRETCH) {
    uint32_t *elements = (uint32_t *)shifted->view.data + first;
    int64_t length = pc_min(STRETCH, count - first);
    pc_convert(elements, PC_I32, (char *)view->data + (size_t)first * pc_dtype_size(view->dtype),
               view->dtype, length);
    for (int64_t i = 0; i < length; i++)
      elements[i] = (elements[i] & mask) - (uint32_t)by.zero_point;
  }
  return PC_OK;
}

pc_status pc_try_quantized_contraction(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                                       bool *is_done) {
  const pc_structured *given = nest->structured;
  int output = given->input_count;
  shift shifts[2];
  if (output < 2 || given->operand_count != output + 1 ||
      given->operands[output]->type->dtype != PC_I32 || exec->options->plain || exec->observer ||
      exec->state->faults || !op->results.count ||
      !match_body(&(matcher){exec, nest, op->regions[0]}, shifts))
    return PC_OK;
  pc_structured plain = *given;
  pc_loop_nest shifted = *nest;
  shifted.structured = &plain;
  plain.input_count = 2;
  plain.operand_count = 3;
  plain.casts[0] = plain.casts[1] = NULL;
  plain.operands[2] = given->operands[output];
  plain.maps[2] = given->maps[output];
  shifted.tensors[2] = nest->tensors[output];
  for (int i = 2; i < output; i++)
    if (nest->tensors[i])
      return PC_OK;
  if (pc_obstacle_to_contraction(&shifted) || pc_tensor_count_undefined(nest->tensors[0], NULL) ||
      pc_tensor_count_undefined(nest->tensors[1], NULL))
    return PC_OK;
  PC_TRY(pc_spend_ahead(exec->steps,
                        pc_count_points(nest->counts, given->loop_count) / PC_PRODUCTS_A_STEP,
                        exec->diag));
  PC_SCOPED pc_tensor left = {0};
  PC_SCOPED pc_tensor right = {0};
  PC_TRY(shift_operand(nest->tensors[0], shifts[0], &left, exec->diag));
  PC_TRY(shift_operand(nest->tensors[1], shifts[1], &right, exec->diag));
  shifted.tensors[0] = &left;
  shifted.tensors[1] = &right;
  *is_done = true;
  return pc_contract_to_result(exec, op, &shifted);
}
