// The rules of host_ops.def. Sizes and ranges are values, so the evaluators check those.
#include "interp/ir/host.h"
#include "interp/ir/op_table.h"
#include "interp/verify/verifier.h"

static void refuse_unknown_attrs(pc_verifier *verifier, const pc_op *op) {
  static const char *const known[] = {"affinity", "affinity_from", "affinity_to", "stream.affinity",
                                      "consume",  "dim",           "immutable",   "name",
                                      "once",     "origin",        "sync",        "value",
                                      "writes"};
  for (int i = 0; i < op->attrs.count; i++) {
    bool is_known = false;
    for (int k = 0; k < PC_COUNT_OF(known); k++)
      is_known |= strcmp(op->attrs.items[i].name, known[k]) == 0;
    if (!is_known)
      pc_reject(verifier, PC_UNSUPPORTED, "the attribute '%s' is not supported",
                op->attrs.items[i].name);
  }
}

static void verify_kinds(pc_verifier *verifier, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    const pc_type *type = values->items[i]->type;
    if (type->kind == PC_VECTOR || (type->kind == PC_MEMREF && !pc_type_is_bytes(type)))
      pc_reject(verifier, PC_UNSUPPORTED, "%s is not supported here", pc_type_format(type).text);
  }
}

static void verify_sized_types(pc_verifier *verifier, const pc_sized_types *list) {
  PC_FOR_EACH (sized, list->items, list->count) {
    const pc_type *tensor = sized->tensor;
    PC_REQUIRE(verifier,
               !tensor || sized->dims.count == pc_count_dynamic(tensor->shape, tensor->rank),
               "each dynamic extent needs an operand");
    // How wide an index is in memory depends on flags that a dump does not show.
    if (tensor && tensor->dtype == PC_INDEX && sized->size)
      pc_reject(verifier, PC_UNSUPPORTED, "a resource of indices is not supported");
  }
}

static void verify_region(pc_verifier *verifier, pc_op *op) {
  bool is_flow = op->kind == PC_OP_DISPATCH_REGION || op->kind == PC_OP_DISPATCH_WORKGROUPS;
  const pc_block *body = op->regions[0];
  const pc_op *end =
      pc_require_terminator(verifier, body, is_flow ? PC_OP_FLOW_RETURN : PC_OP_STREAM_YIELD);
  if (op->kind == PC_OP_DISPATCH_WORKGROUPS)
    return;
  pc_require_same_types(verifier, "an argument", &body->arguments, &op->operands[1]);
  pc_require_same_types(verifier, "a yielded value", &end->operands[0],
                        &(pc_values){op->host->results.count, op->results.items});
}

static bool is_timepoint(const pc_value *value) {
  return value->type->kind == PC_SCALAR && pc_type_is_handle(value->type);
}

// Results that the signature cannot describe.
static bool results_fit(const pc_op *op) {
  pc_value *const *results = op->results.items;
  int count = op->results.count;
  switch (op->kind) {
  case PC_OP_RESOURCE_ALLOCA:
  case PC_OP_RESOURCE_CONSTANTS:
  case PC_OP_ASYNC_EXECUTE:
    for (int i = 0; i + 1 < count; i++)
      if (!pc_type_is_bytes(results[i]->type))
        return false;
    return count == op->host->results.count + 1 && is_timepoint(results[count - 1]) &&
           (op->kind != PC_OP_RESOURCE_ALLOCA || count == 2);
  case PC_OP_RESOURCE_TRY_MAP:
    return count == 2 && pc_type_is_scalar_of(results[0]->type, PC_I1) &&
           pc_type_is_bytes(results[1]->type);
  case PC_OP_TIMEPOINT_AWAIT:
    return count == op->operands[1].count;
  case PC_OP_HAL_EXPORT:
  case PC_OP_STREAM_EXPORT:
    return pc_type_is_buffer_view(results[0]->type);
  case PC_OP_BARRIER_START:
  case PC_OP_BARRIER_END:
    return pc_type_equal(results[0]->type, pc_operand_type(op, 0));
  case PC_OP_FLOW_LOAD:
  case PC_OP_VIEW_DIM:
    return pc_type_is_buffer_view(pc_operand_type(op, 0)) == (op->kind == PC_OP_VIEW_DIM);
  default:
    return true;
  }
}

void pc_verify_host(pc_verifier *verifier, pc_op *op) {
  // A stream.yield that the text leaves out.
  op->host = op->host ? op->host : PC_NEW(verifier->arena, pc_host_types, 1);
  refuse_unknown_attrs(verifier, op);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS && op->kind != PC_OP_DISPATCH_TIE_SHAPE;
       group++)
    verify_kinds(verifier, &op->operands[group]);
  if (op->kind != PC_OP_DISPATCH_TIE_SHAPE)
    verify_kinds(verifier, &op->results);
  verify_sized_types(verifier, &op->host->operands);
  verify_sized_types(verifier, &op->host->results);
  PC_REQUIRE(verifier, results_fit(op), "the results have the wrong types");
  if (op->kind == PC_OP_GLOBAL_LOAD || op->kind == PC_OP_GLOBAL_STORE)
    pc_require_attr(verifier, "name", PC_ATTR_SYMBOL);
  if (op->regions[0])
    verify_region(verifier, op);
}

bool pc_takes_handles(pc_op_kind kind) {
  static const bool is_host_op[PC_OP_KIND_COUNT] = {
#define HOST(id, ...) [PC_OP_##id] = true,
#include "interp/ir/host_ops.def"
#undef HOST
  };
  return is_host_op[kind] || kind == PC_OP_STREAM_SUBSPAN || kind == PC_OP_CALL ||
         kind == PC_OP_EXECUTE_REGION || kind == PC_OP_FOR || kind == PC_OP_IF ||
         kind == PC_OP_SELECT || kind == PC_OP_BARRIER || pc_signature_of(kind).is_terminator;
}

// ---- Entry points

static const pc_type *described_tensor(const pc_sized_types *list) {
  return list->count ? list->items[0].tensor : NULL;
}

static void retype_signature(pc_function *function) {
  PC_WALK (op, function->body) {
    if (op->kind == PC_OP_HAL_IMPORT || op->kind == PC_OP_STREAM_IMPORT) {
      pc_value *view = pc_operand(op, 0);
      if (view->block == function->body && described_tensor(&op->host->results))
        view->type = described_tensor(&op->host->results);
    } else if (op->kind == PC_OP_HAL_EXPORT || op->kind == PC_OP_STREAM_EXPORT) {
      if (described_tensor(&op->host->operands))
        pc_result(op)->type = described_tensor(&op->host->operands);
    }
  }
}

static bool is_called(const pc_function *function) {
  const pc_program *program = function->program;
  for (int i = 0; i < program->function_count; i++)
    if (!program->functions[i]->refusal)
      PC_WALK (op, program->functions[i]->body)
        if (op->kind == PC_OP_CALL && op->callee == function)
          return true;
  return false;
}

void pc_retype_entry_points(pc_program *program) {
  for (int i = 0; i < program->function_count; i++) {
    pc_function *function = program->functions[i];
    bool has_views = false;
    for (int a = 0; !function->refusal && a < function->body->arguments.count; a++)
      has_views |= pc_type_is_buffer_view(function->body->arguments.items[a]->type);
    for (int r = 0; !function->refusal && r < function->result_types.count; r++)
      has_views |= pc_type_is_buffer_view(function->result_types.items[r]);
    if (has_views && !is_called(function))
      retype_signature(function);
  }
}
