#include "fuzz/families/coverage.h"

#include "interp/exec/run.h"
#include "interp/ir/structured.h"

pc_class_name pc_name_class(int index) {
  static const char *const features[] = {
#define FEATURE(id, description) description,
      PC_FEATURES(FEATURE)
#undef FEATURE
  };
  int word = index / 64, bit = index % 64;
  pc_class_name name;
  if (word == PC_DTYPE_WORD)
    snprintf(name.text, sizeof name.text, "type: %s", pc_dtype_name((pc_dtype)bit));
  else if (word == PC_FEATURE_WORD)
    snprintf(name.text, sizeof name.text, "program: %s", features[bit]);
  else
    snprintf(name.text, sizeof name.text, "%s: %s", pc_entry_name((pc_entry)word),
             pc_trait_description((pc_trait)bit));
  return name;
}

// Every op has some trait: its rows are whole or ragged, or it is empty or of rank 0.
unsigned pc_entries_reached(const pc_classes *classes) {
  unsigned entries = 0;
  for (int entry = 0; entry < PC_ENTRY_COUNT; entry++)
    entries |= classes->words[entry] ? 1U << entry : 0;
  return entries;
}

// With what cannot occur without the traits that are lacking.
static uint64_t widen_lacks(uint64_t lacks) {
  static const pc_trait needs[][2] = {
      {PC_SPLIT_WORDS, PC_RAGGED_ROWS},         {PC_VOID_TILES, PC_TILES},
      {PC_STRIDE_REMAINDERS, PC_STRIDES},       {PC_SEVERAL_K_DIMS, PC_OTHER_LAYOUTS},
      {PC_UNSORTED_DIMS, PC_OTHER_LAYOUTS},     {PC_CYCLED_K, PC_PERMUTED_K},
      {PC_CYCLED_OUTPUT, PC_PERMUTED_OUTPUT},   {PC_EMPTY_MASKS, PC_MASKS},
      {PC_SCATTERED_MASKS, PC_MASKS},           {PC_TRANSPOSED_MASKS, PC_MASKS},
      {PC_TRANSPOSED_MASKS, PC_PERMUTING_MAPS}, {PC_MASKED_OVERRUNS, PC_MASKS}};
  for (int i = 0; i < PC_COUNT_OF(needs); i++)
    lacks |= (lacks >> needs[i][1] & 1) << needs[i][0];
  return lacks;
}

pc_classes pc_classes_in_scope(const pc_recipe *recipe) {
  pc_classes scope = {0};
  uint64_t lacks = widen_lacks(recipe->support.lacks);
  bool has_narrow_type = !recipe->support.dtypes;
  for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT; dtype++)
    has_narrow_type |= recipe->support.dtypes >> dtype & 1 && pc_dtype_size(dtype) < 4;
  lacks |= has_narrow_type ? 0 : PC_BIT(PC_SPLIT_WORDS);
  unsigned entries = 0;
  for (int family = 0; family < PC_FAMILY_COUNT; family++)
    entries |= recipe->families >> family & 1 ? pc_family_entries((pc_family)family) : 0;
  for (int entry = 0; entry < PC_ENTRY_COUNT; entry++)
    for (int trait = 0; trait < PC_TRAIT_COUNT; trait++)
      if ((entries & ~recipe->missing_entries) >> entry & 1 &&
          pc_trait_applies((pc_trait)trait, (pc_entry)entry))
        scope.words[entry] |= PC_BIT(trait) & ~lacks;
  scope.words[PC_DTYPE_WORD] =
      (PC_BIT(PC_DTYPE_COUNT) - 1) & (recipe->support.dtypes ? recipe->support.dtypes : UINT64_MAX);
  // A backend sees only descriptors.
  if (recipe->missing_entries || lacks || recipe->support.dtypes)
    return scope;
  uint64_t of_transfers = PC_BIT(PC_MEMREFS) | PC_BIT(PC_REGION_MASKS) | PC_BIT(PC_PASSTHRUS);
  scope.words[PC_FEATURE_WORD] =
      (PC_BIT(PC_FEATURE_COUNT) - 1) &
      ~(recipe->families >> PC_FAMILY_TRANSFER & 1 ? 0 : of_transfers) &
      ~(recipe->families >> PC_FAMILY_CONV & 1 ? 0 : PC_BIT(PC_GENERIC_OPS));
  return scope;
}

#define ENTRY(name, letter, descriptor, input, ...)                                                \
  static pc_status observe_##name(void *state, const descriptor *op, pc_diag *diag) {              \
    const pc_observer *observer = state;                                                           \
    const pc_backend *inner = observer->inner;                                                     \
    uint64_t all = pc_traits_of_##name(op), telling = pc_telling_traits_of_##name(op, all);        \
    pc_status status = inner ? inner->name(inner->state, op, diag)                                 \
                             : PC_FAIL(diag, PC_UNSUPPORTED, "only observed");                     \
    if (!inner || status != PC_UNSUPPORTED) {                                                      \
      observer->classes->words[PC_ENTRY_##name] |= telling;                                        \
      observer->classes->all_traits[PC_ENTRY_##name] |= all;                                       \
      observer->classes->words[PC_DTYPE_WORD] |= PC_BIT(op->input.dtype);                          \
    }                                                                                              \
    return status;                                                                                 \
  }
PC_ENTRIES(ENTRY)
#undef ENTRY

const pc_backend *pc_observe(pc_observer *observer, const pc_backend *inner, pc_classes *classes) {
  pc_backend table = inner ? *inner : (pc_backend){PC_BACKEND_VERSION, .name = "an observer"};
  *observer = (pc_observer){{table.version, table.name, table.device, observer,
#define ENTRY(name, ...) .name = !inner || inner->name ? observe_##name : NULL,
                             PC_ENTRIES(ENTRY)
#undef ENTRY
                                 .support = table.support},
                            inner,
                            classes};
  return &observer->table;
}

static bool moves_data(const pc_op *op) {
  return op && (op->kind == PC_OP_PAD || op->kind == PC_OP_IM2COL || op->kind == PC_OP_MASK ||
                op->kind == PC_OP_TRANSFER_READ || op->kind == PC_OP_TRANSFER_WRITE ||
                (op->structured && op->structured->is_multiply_add));
}

static uint64_t features_of_op(const pc_op *op) {
  uint64_t features =
      (op->kind == PC_OP_GENERIC ? PC_BIT(PC_GENERIC_OPS) : 0) |
      (op->kind == PC_OP_EMPTY && op->operands[0].count ? PC_BIT(PC_DYNAMIC_SHAPES) : 0);
  if (op->kind == PC_OP_MASK)
    features |= PC_BIT(PC_REGION_MASKS) | (pc_operand(op, 1) ? PC_BIT(PC_PASSTHRUS) : 0);
  if (!moves_data(op) || !op->results.count)
    return features;
  int uses = 0;
  for (const pc_op *user = op->next; user; user = user->next) {
    int count = pc_count_uses(user, pc_result(op));
    features |= count && moves_data(user) ? PC_BIT(PC_OP_CHAINS) : 0;
    uses += count;
  }
  return features | (uses > 1 ? PC_BIT(PC_SHARED_VALUES) : 0);
}

uint64_t pc_features_of(const pc_function *function) {
  uint64_t features = 0;
  for (int i = 0; i < function->body->arguments.count; i++) {
    const pc_type *type = function->body->arguments.items[i]->type;
    features |= (pc_count_dynamic(type->shape, type->rank) ? PC_BIT(PC_DYNAMIC_SHAPES) : 0) |
                (type->kind == PC_SCALAR ? PC_BIT(PC_SCALAR_ARGUMENTS) : 0) |
                (type->kind == PC_MEMREF ? PC_BIT(PC_MEMREFS) : 0);
  }
  PC_FOR_EACH_OP (op, function->body)
    features |= features_of_op(op);
  return features;
}

pc_status pc_classes_of(const pc_function *function, const pc_tensors *inputs, pc_classes *classes,
                        pc_diag *diag) {
  *classes = (pc_classes){.words[PC_FEATURE_WORD] = pc_features_of(function)};
  pc_observer observer;
  pc_tensors outputs;
  pc_status status =
      pc_run_into(function, pc_observe(&observer, NULL, classes), inputs, &outputs, NULL, diag);
  pc_tensors_release(&outputs);
  return status;
}
