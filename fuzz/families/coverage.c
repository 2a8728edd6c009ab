#include "fuzz/families/coverage.h"

#include "check/problem/program.h"
#include "interp/exec/run.h"

#include <math.h>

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
  uint64_t dtypes = recipe->support.dtypes ? recipe->support.dtypes : UINT64_MAX;
  bool has_narrow_type = false;
  for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT; dtype++)
    has_narrow_type |= dtypes >> dtype & 1 && pc_dtype_size(dtype) < 4;
  lacks |= has_narrow_type ? 0 : PC_BIT(PC_SPLIT_WORDS);
  unsigned entries = 0;
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    if ((recipe->families & ~recipe->problem_families) >> family & 1)
      entries |= pc_families[family]->entries;
  // What problems reach is told by the ranges of their parameters.
  if (!entries)
    return scope;
  // A backend sees only descriptors.
  bool has_features = !recipe->missing_entries && !lacks && !recipe->support.dtypes;
  for (int id = 0; id < PC_CLASS_LIMIT; id++) {
    int edge = pc_class_edge(id);
    if (pc_is_listed_class(id) && pc_class_applies(id, entries & ~recipe->missing_entries) &&
        (edge < PC_TRAIT_COUNT    ? !(lacks & pc_trait_bit(edge))
         : pc_is_dtype_edge(edge) ? dtypes >> (edge - PC_FIRST_DTYPE) & 1
                                  : has_features))
      pc_add_class(&scope, id);
  }
  return scope;
}

void pc_classify_source(pc_classes *classes, pc_entry entry, const pc_view *source) {
  int64_t count = pc_view_count(source);
  pc_add_edge_if(classes, (int)entry, PC_STARTS_INSIDE_A_WORD,
                 count > 1 && (uintptr_t)source->data % 4);
  pc_add_edge_if(classes, (int)entry, PC_SOURCE_GAPS, pc_view_span(source) > count);
}

uint64_t pc_unused_steps(const int64_t *positions, const int64_t *strides, const int64_t *taps,
                         const int64_t *dilations, int count) {
  bool is_strided = false, is_dilated = false;
  for (int i = 0; i < count; i++) {
    is_strided |= positions[i] > 1 && strides[i] > 1;
    is_dilated |= taps[i] > 1 && dilations[i] > 1;
  }
  return (is_strided ? 0 : PC_BIT(PC_STRIDES)) | (is_dilated ? 0 : PC_BIT(PC_DILATIONS));
}

static void add_op_traits(const pc_descriptor *op, const pc_view *output, pc_classes *classes) {
  const pc_family_table *const *family = pc_families;
  while (!((*family)->entries >> op->entry & 1))
    family++;
  uint64_t traits = pc_traits_of(op), telling = traits & ~(*family)->classify(op, traits, classes);
  // Of an op that writes nothing, only that counts.
  classes->words[pc_class_id((int)op->entry, 0) / 64] |=
      pc_view_count(output) ? telling : PC_BIT(PC_EMPTY_SHAPES);
  classes->words[pc_class_id(PC_PROGRAM, 0) / 64] |= traits & ~(*family)->unshrunk_traits;
}

static void add_op_classes(pc_descriptor *op, pc_classes *classes) {
  pc_view_list list = pc_descriptor_views(op);
  int scope = (int)op->entry;
  if (op->entry == PC_ENTRY_solve)
    classes->words[pc_class_id(PC_PROGRAM, 0) / 64] |= pc_traits_of(op);
  else
    add_op_traits(op, list.views[0], classes);
  pc_dtype dtype = list.views[1]->dtype;
  pc_add_class(classes, pc_class_id(PC_PROGRAM, PC_FIRST_DTYPE + (int)dtype));
  pc_add_class(classes,
               pc_class_id(scope, PC_FIRST_ELEMENT_SIZE + __builtin_ctzll(pc_dtype_size(dtype))));
  pc_add_class(classes, pc_class_id(scope, PC_ANY_OP));
}

static pc_status relay_op(void *state, pc_descriptor *op, pc_diag *diag) {
  const pc_classifier *classifier = state;
  pc_status status = classifier->inner ? pc_call_backend(classifier->inner, op, diag)
                                       : PC_FAIL(diag, PC_UNSUPPORTED, "only observed");
  if (!classifier->inner || status != PC_UNSUPPORTED)
    add_op_classes(op, classifier->classes);
  return status;
}

const pc_backend *pc_classify(pc_classifier *classifier, const pc_backend *inner,
                              pc_classes *classes) {
  *classifier =
      (pc_classifier){inner ? pc_relay_like(&classifier->relay, inner)
                            : pc_relay_backend(&classifier->relay, ~(1U << PC_ENTRY_solve)),
                      {relay_op, classifier},
                      inner,
                      classes};
  if (!inner)
    classifier->table.name = "an observer";
  return &classifier->table;
}

static bool moves_data(const pc_op *op) {
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    if (pc_families[family]->owns(op))
      return true;
  return false;
}

static void add_op_features(const pc_op *op, pc_classes *classes) {
  pc_add_edge_if(classes, PC_PROGRAM, PC_GENERIC_OPS, op->kind == PC_OP_GENERIC);
  pc_add_edge_if(classes, PC_PROGRAM, PC_DYNAMIC_SHAPES,
                 op->kind == PC_OP_EMPTY && op->operands[0].count);
  pc_add_edge_if(classes, PC_PROGRAM, PC_REGION_MASKS, op->kind == PC_OP_MASK);
  pc_add_edge_if(classes, PC_PROGRAM, PC_PASSTHRUS, op->kind == PC_OP_MASK && pc_operand(op, 1));
  if (!moves_data(op) || !op->results.count)
    return;
  int uses = 0;
  for (const pc_op *user = op->next; user; user = user->next) {
    int count = pc_count_uses(user, pc_result(op));
    pc_add_edge_if(classes, PC_PROGRAM, PC_OP_CHAINS, count && moves_data(user));
    uses += count;
  }
  pc_add_edge_if(classes, PC_PROGRAM, PC_SHARED_VALUES, uses > 1);
}

static void add_problem_features(const pc_problem *problem, pc_classes *classes) {
  const char *first = pc_logical_letters(problem->spatial_dims);
  pc_add_edge_if(classes, PC_PROGRAM, PC_ADDS_BIAS, problem->bias);
  pc_add_edge_if(classes, PC_PROGRAM, PC_RECTIFIES, problem->relu);
  pc_add_edge_if(classes, PC_PROGRAM, PC_HAS_ZERO_POINTS,
                 problem->image_zero_point || problem->filter_zero_point);
  pc_add_edge_if(classes, PC_PROGRAM, PC_HAS_CEIL_MODE, problem->ceil_mode);
  pc_add_edge_if(classes, PC_PROGRAM, PC_LACKS_CHANNELS_FIRST,
                 strcmp(problem->layout, first) != 0 ||
                     strcmp(problem->filter_layout, first) != 0 ||
                     strcmp(problem->output_layout, first) != 0);
  pc_add_edge_if(classes, PC_PROGRAM, PC_MANY_CHANNELS, problem->in_channels > 32);
  pc_add_edge_if(classes, PC_PROGRAM, PC_MANY_FILTERS,
                 pc_is_convolution(problem->op) && problem->out_channels > 32);
  pc_add_edge_if(classes, PC_PROGRAM, PC_MANY_POSITIONS, problem->positions > 64);
}

void pc_add_features(const pc_function *function, pc_classes *classes) {
  pc_problem problem;
  if (pc_find_problem(function, &problem))
    add_problem_features(&problem, classes);
  for (int i = 0; i < function->body->arguments.count; i++) {
    const pc_type *type = function->body->arguments.items[i]->type;
    pc_add_edge_if(classes, PC_PROGRAM, PC_DYNAMIC_SHAPES,
                   pc_count_dynamic(type->shape, type->rank));
    pc_add_edge_if(classes, PC_PROGRAM, PC_SCALAR_ARGUMENTS, type->kind == PC_SCALAR);
    pc_add_edge_if(classes, PC_PROGRAM, PC_MEMREFS, type->kind == PC_MEMREF);
  }
  PC_FOR_EACH_OP (op, function->body)
    add_op_features(op, classes);
}

void pc_add_data_features(const pc_function *function, const pc_tensors *inputs,
                          pc_classes *classes) {
  if (!function || !pc_find_problem(function, &(pc_problem){0}))
    return;
  PC_FOR_EACH (input, inputs->items, inputs->count) {
    const pc_view *view = &input->view;
    for (int64_t i = pc_dtype_is_float(view->dtype) ? pc_view_count(view) : 0; i-- > 0;)
      pc_add_edge_if(classes, PC_PROGRAM, PC_HAS_SPECIAL_DATA,
                     !isfinite(pc_float_decode(
                         view->dtype, pc_load_bits(view->data, pc_dtype_size(view->dtype), i))));
  }
}

pc_status pc_classes_of(const pc_function *function, const pc_tensors *inputs, pc_classes *classes,
                        pc_diag *diag) {
  *classes = (pc_classes){0};
  pc_add_features(function, classes);
  pc_classifier classifier;
  pc_tensors outputs;
  pc_status status =
      pc_run_into(function, pc_classify(&classifier, NULL, classes), inputs, &outputs, NULL, diag);
  pc_tensors_release(&outputs);
  return status;
}
