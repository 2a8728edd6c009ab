// The walk over a function, and the rules that hold for every op.
#include "interp/ir/host.h"
#include "interp/verify/verifier.h"

void pc_reject(pc_verifier *verifier, pc_status status, const char *format, ...) {
  pc_diag *diag = pc_arena_diag(verifier->arena);
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(diag, format, arguments);
  va_end(arguments);
  const pc_function *function = verifier->function;
  if (verifier->op)
    pc_diag_blame(diag, function->program, verifier->op);
  else if (function->location != PC_NO_LOCATION)
    pc_diag_locate(diag, &function->program->source, function->location);
  pc_arena_give_up(verifier->arena, status);
}

const pc_attr *pc_require_attr(pc_verifier *verifier, const char *name, pc_attr_kind kind) {
  const pc_attr *attr = pc_op_attr(verifier->op, name);
  PC_REQUIRE(verifier, attr, "the attribute '%s' is missing", name);
  PC_REQUIRE(verifier, attr->kind == kind || !attr->needs_aliases,
             "'%s' names an alias that is not defined", name);
  PC_REQUIRE(verifier, attr->kind == kind, "the attribute '%s' is of the wrong kind", name);
  return attr;
}

const pc_attr *pc_require_ints(pc_verifier *verifier, const char *name, int count) {
  const pc_attr *attr = pc_op_attr(verifier->op, name);
  if (attr && attr->kind == PC_ATTR_LIST) {
    int64_t *ints = PC_NEW(verifier->arena, int64_t, attr->count);
    for (int i = 0; i < attr->count; i++) {
      const pc_attr *item = attr->items[i];
      PC_REQUIRE(verifier, item->kind == PC_ATTR_SCALAR && item->type->dtype == PC_I64,
                 "'%s' must hold integers", name);
      ints[i] = (int64_t)item->bits;
    }
    attr = pc_attr_ints(verifier->arena, ints, attr->count);
  } else {
    attr = pc_require_attr(verifier, name, PC_ATTR_INTS);
  }
  PC_REQUIRE(verifier, count < 0 || attr->count == count, "'%s' has %d entries, but needs %d", name,
             attr->count, count);
  if (attr->count > PC_MAX_INDICES)
    pc_reject(verifier, PC_UNSUPPORTED, "'%s' is past the limit of %d entries", name,
              PC_MAX_INDICES);
  return attr;
}

const pc_attr *pc_require_list(pc_verifier *verifier, int list, const char *name, int count) {
  pc_require_attr(verifier, name, PC_ATTR_INTS);
  return verifier->op->lists[list] = pc_require_ints(verifier, name, count);
}

const pc_attr *pc_require_indices(pc_verifier *verifier, int group, const char *name, int count) {
  const pc_attr *attr = pc_require_list(verifier, group, name, count);
  int dynamic = pc_count_dynamic(attr->ints, attr->count),
      given = verifier->op->operands[group].count;
  PC_REQUIRE(verifier, dynamic == given, "'%s' has %d dynamic entries, but %d operands", name,
             dynamic, given);
  return attr;
}

int64_t pc_require_integer(pc_verifier *verifier, const char *name) {
  const pc_attr *attr = pc_require_attr(verifier, name, PC_ATTR_SCALAR);
  PC_REQUIRE(verifier, !pc_dtype_is_float(attr->type->dtype), "'%s' must be an integer", name);
  return pc_sign_extend(attr->type->dtype, attr->bits);
}

void pc_require_type(pc_verifier *verifier, const char *what, const pc_type *type,
                     const pc_type *wanted) {
  PC_REQUIRE(verifier, pc_type_equal(type, wanted), "%s has type %s, but must have %s", what,
             pc_type_format(type).text, pc_type_format(wanted).text);
}

void pc_require_same_types(pc_verifier *verifier, const char *what, const pc_values *values,
                           const pc_values *wanted) {
  PC_REQUIRE(verifier, values->count == wanted->count, "%s: %d given, but %d needed", what,
             values->count, wanted->count);
  for (int i = 0; i < values->count; i++)
    pc_require_type(verifier, what, values->items[i]->type, wanted->items[i]->type);
}

void pc_require_result_for(pc_verifier *verifier, pc_value *target) {
  pc_require_same_types(verifier, "the result", &verifier->op->results,
                        &(pc_values){target->type->kind == PC_TENSOR, &target});
}

pc_op *pc_require_terminator(pc_verifier *verifier, const pc_block *block, pc_op_kind kind) {
  PC_REQUIRE(verifier, block->last && block->last->kind == kind, "the body must end in %s",
             pc_op_name(kind));
  return block->last;
}

bool pc_is_permutation(const int64_t *values, int count) {
  uint64_t seen = 0;
  for (int i = 0; i < count; i++)
    if (values[i] >= 0 && values[i] < count)
      seen |= (uint64_t)1 << values[i];
  return __builtin_popcountll(seen) == count;
}

const int64_t *pc_require_permutation(pc_verifier *verifier, int rank) {
  const int64_t *order = pc_require_list(verifier, 0, "permutation", rank)->ints;
  PC_REQUIRE(verifier, pc_is_permutation(order, rank), "%s is not a permutation",
             pc_format_list(order, rank).text);
  return order;
}

int pc_other_dims(pc_verifier *verifier, const pc_attr *list, int rank, int *dims) {
  int count = 0;
  for (int d = 0; d < rank; d++) {
    bool is_listed = false;
    for (int i = 0; i < list->count; i++)
      is_listed |= list->ints[i] == d;
    if (!is_listed)
      dims[count++] = d;
  }
  PC_REQUIRE(verifier, count + list->count == rank, "%s are not distinct dims of rank %d",
             pc_format_list(list->ints, list->count).text, rank);
  return count;
}

// What the letter wants, or null if the type is that.
static const char *unmet_rule(char letter, const pc_type *type) {
  bool is_float = pc_dtype_is_float(type->dtype), is_memref = type->kind == PC_MEMREF;
  switch (letter) {
  case 'e':
    return type->kind == PC_SCALAR ? NULL : "a scalar";
  case 'x':
    return pc_type_is_scalar_of(type, PC_INDEX) ? NULL : "an index";
  case 'b':
    return pc_type_is_scalar_of(type, PC_I1) ? NULL : "an i1";
  case 't':
    return type->kind == PC_TENSOR ? NULL : "a tensor";
  case 'v':
    return type->kind == PC_VECTOR ? NULL : "a vector";
  case 'w':
  case 'm':
    return is_memref ? NULL : "a memref";
  case 's':
    return is_memref || type->kind == PC_TENSOR ? NULL : "a tensor or memref";
  case 'I':
    return !is_float && !is_memref ? NULL : "integers";
  case 'F':
    return is_float && !is_memref ? NULL : "floats";
  default:
    return NULL;
  }
}

static void refuse_opaque(pc_verifier *verifier, const pc_type *type) {
  if (type->kind == PC_OPAQUE)
    pc_reject(verifier, PC_UNSUPPORTED, PC_TYPE_REFUSAL(type));
}

static void verify_group(pc_verifier *verifier, const char *what, const pc_values *values,
                         pc_group_rule rule) {
  int least = rule.arity == '1', most = rule.arity == '*' ? values->count : rule.letter != 0;
  PC_REQUIRE(verifier, values->count >= least && values->count <= most,
             "%d %ss stand where %d should", values->count, what, most);
  for (int i = 0; i < values->count; i++) {
    const pc_type *type = values->items[i]->type;
    refuse_opaque(verifier, type);
    if (pc_type_is_handle(type) && !pc_takes_handles(verifier->op->kind))
      pc_reject(verifier, PC_UNSUPPORTED, "%.100s is not supported here", type->text);
    if (type->holds_vectors && rule.letter != 'w')
      pc_reject(verifier, PC_UNSUPPORTED, "a memref of vectors is not supported here");
    const char *wanted = unmet_rule(rule.letter, type);
    PC_REQUIRE(verifier, !wanted, "an %s of type %s stands where %s should", what,
               pc_type_format(type).text, wanted);
  }
}

static void define_all(pc_verifier *verifier, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    values->items[i]->slot = verifier->visible.count;
    pc_values_append(verifier->arena, &verifier->visible, values->items[i]);
  }
}

static void set_visible(const pc_verifier *verifier, const pc_values *values, bool is_visible) {
  for (int i = 0; i < values->count && verifier->visible.items; i++)
    verifier->visible.items[values->items[i]->slot] = is_visible ? values->items[i] : NULL;
}

static void (*const verifiers[])(pc_verifier *, pc_op *) = {
#define OP(id, name, signature, syntax, verifier, ...) pc_verify_##verifier,
#include "interp/ir/op_list.def"
#undef OP
};

// What any op may have. The op's own verifier decodes the rest.
static void decode_common_attrs(pc_verifier *verifier, pc_op *op) {
  memset(op->lists, 0, sizeof op->lists);
  pc_decode_flags(verifier, op);
  op->alignment = pc_op_attr(op, "alignment") ? pc_require_integer(verifier, "alignment") : 0;
  PC_REQUIRE(verifier, op->alignment >= 0 && (op->alignment & (op->alignment - 1)) == 0,
             "the alignment must be a power of 2");
}

static void verify_region(pc_verifier *verifier, pc_block *block);

static void verify_op(pc_verifier *verifier, pc_op *op) {
  verifier->op = op;
  pc_signature signature = pc_signature_of(op->kind);
  for (int group = 0; group < signature.group_count; group++) {
    const pc_values *operands = &op->operands[group];
    verify_group(verifier, "operand", operands, signature.groups[group]);
    for (int i = 0; i < operands->count; i++) {
      const pc_value *value = operands->items[i];
      PC_REQUIRE(verifier,
                 verifier->visible.items && value->slot < verifier->visible.count &&
                     verifier->visible.items[value->slot] == value,
                 "an operand is used where it is not defined");
    }
  }
  verify_group(verifier, "output", &op->results, signature.results);
  PC_REQUIRE(verifier, !signature.is_terminator || !op->next,
             "this must be the last op of its block");
  decode_common_attrs(verifier, op);
  if (signature.region_count && !op->regions[0])
    pc_add_implicit_body(verifier, op);

  // Results are numbered first, as they are printed, but cannot be seen from inside.
  define_all(verifier, &op->results);
  set_visible(verifier, &op->results, false);
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
    verify_region(verifier, op->regions[r]);
  verifier->op = op;
  verifiers[op->kind](verifier, op);
  op->measure = pc_measure_of_work(op);
  set_visible(verifier, &op->results, true);
}

static void verify_region(pc_verifier *verifier, pc_block *block) {
  int first_slot = verifier->visible.count;
  for (; block; block = block->next) {
    verifier->op = block->parent;
    for (int i = 0; i < block->arguments.count; i++)
      refuse_opaque(verifier, block->arguments.items[i]->type);
    define_all(verifier, &block->arguments);
    PC_FOR_EACH_OP (op, block)
      verify_op(verifier, op);
  }
  for (int slot = first_slot; slot < verifier->visible.count; slot++)
    verifier->visible.items[slot] = NULL;
}

static void list_outputs(pc_arena *arena, pc_function *function) {
  const pc_values *returned = &function->body->last->operands[0],
                  *arguments = &function->body->arguments;
  function->outputs = (pc_values){0};
  for (int i = 0; i < returned->count; i++)
    pc_values_append(arena, &function->outputs, returned->items[i]);
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i]->type->kind == PC_MEMREF)
      pc_values_append(arena, &function->outputs, arguments->items[i]);
}

void pc_function_finish(pc_function *function) {
  pc_verifier verifier = {.function = function, .arena = &function->program->arena};
  verify_region(&verifier, function->body);
  verifier.op = NULL;
  verifier.op = pc_require_terminator(&verifier, function->body, PC_OP_RETURN);
  const pc_values *returned = &verifier.op->operands[0];
  PC_REQUIRE(&verifier, returned->count == function->result_types.count,
             "%d values are returned, but the function has %d results", returned->count,
             function->result_types.count);
  for (int i = 0; i < returned->count; i++)
    pc_require_type(&verifier, "a returned value", returned->items[i]->type,
                    function->result_types.items[i]);
  function->slot_count = verifier.visible.count;
  list_outputs(verifier.arena, function);
  function->needs_launch = pc_needs_launch(function);
  pc_mark_lifetimes(function);
  pc_mark_lockstep(function);
}

void pc_verify_nothing(pc_verifier *verifier, pc_op *op) {
  (void)verifier;
  (void)op;
}

// Each parent checks that its block ends in the right one.
void pc_verify_terminator(pc_verifier *verifier, pc_op *op) {
  PC_REQUIRE(verifier, (op->kind == PC_OP_RETURN) == !op->parent->parent,
             "this cannot end this block");
}
