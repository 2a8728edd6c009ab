#include "check/inputs/fill_kinds.h"

#include "interp/exec/rounding/bound.h"
#include "interp/ir/structured.h"
#include "interp/ir/tiling/matrix_layout.h"

#include <math.h>

enum { MOST_MAGNITUDE = 32, MOST_CALL_DEPTH = 8, MOST_TURNS = 4, LONGEST_TRACE = 32 };

// What a function's arithmetic asks of its data.
typedef struct arithmetic {
  unsigned math;
  bool has_floats;
  bool computes;       // On elements that are no indices.
  bool selects;        // It has a reduction that is no sum, such as a maximum.
  int64_t deciders;    // The most elements in one of those, as far as the types say.
  int sum_count;       // Ops whose floating-point sums have no fixed order.
  bool hides_terms;    // A sum goes on over the trips of a loop, or over a dynamic extent.
  int64_t most_terms;  // In one sum of products, as far as the types say.
  int least_precision; // Of the types that floats are truncated to.
  pc_filler exact;     // Fitted to every sum.
  uint64_t finite;     // A bit for each argument that must hold no infinity or NaN.
} arithmetic;

// Where the elements of a value come from.
typedef struct origin {
  uint64_t arguments; // Of the function that it is in.
  bool is_padded;
} origin;

static origin origin_of(const pc_value *value) {
  origin found = {0};
  for (int i = 0; i < LONGEST_TRACE && value && value->op; i++) {
    const pc_op *op = value->op;
    found.is_padded |= op->kind == PC_OP_PAD || op->kind == PC_OP_INSERT_SLICE ||
                       op->kind == PC_OP_GENERIC ||
                       (op->kind == PC_OP_IM2COL && pc_operand(op, PC_IM2COL_PAD_VALUE));
    value = pc_operand(op, op->kind == PC_OP_SUBSPAN || pc_operand(op, 0) ? 0 : 1);
  }
  const pc_block *block = value ? value->block : NULL;
  for (int i = 0; block && !block->parent && i < block->arguments.count; i++)
    if (block->arguments.items[i] == value)
      found.arguments = PC_BIT(i % 64);
  return found;
}

// One right kernel multiplies a padded image's zeros by the filter, and another skips them. They
// agree only if the filter is finite.
static void keep_filter_finite(const pc_structured *sum, int depth, arithmetic *found) {
  const origin of[] = {origin_of(sum->operands[0]), origin_of(sum->operands[1])};
  for (int i = 0; i < 2; i++)
    if (of[1 - i].is_padded)
      found->finite |= depth == 0 && of[i].arguments ? of[i].arguments : UINT64_MAX;
}

static bool is_in_loop(const pc_op *op) {
  for (op = op->parent->parent; op; op = op->parent->parent)
    if (pc_op_is(op->kind, PC_LOOP) || op->regions[0]->next)
      return true;
  return false;
}

static bool adds_floats(const pc_op *op) {
  if (pc_op_is(op->kind, PC_COMBINES))
    return op->combiner == PC_OP_ADDF || op->combiner == PC_OP_MULF;
  PC_FOR_EACH_OP (inner, op->regions[0])
    if (pc_op_is(inner->kind, PC_ROUNDS))
      return true;
  return false;
}

// vector.reduction and vector.multi_reduction have no iterator types.
static bool is_reduced(const pc_op *op, int loop) {
  const pc_structured *sum = op->structured;
  const pc_map *kept = sum->maps[sum->operand_count - 1];
  int dims[PC_MAX_MAP_SIZE];
  if (!pc_op_is(op->kind, PC_COMBINES) || !pc_map_as_dims(kept, dims))
    return sum->is_reduction[loop];
  for (int i = 0; i < kept->result_count; i++)
    if (dims[i] == loop)
      return false;
  return true;
}

static void note_reduction(const pc_op *op, int depth, arithmetic *found) {
  const pc_structured *sum = op->structured;
  const int64_t *shapes[PC_MAX_STRUCTURED_OPERANDS] = {0};
  int64_t counts[PC_MAX_MAP_SIZE], terms = 1;
  for (int i = 0; i < sum->operand_count; i++)
    shapes[i] = sum->operands[i]->type->shape;
  pc_dtype dtype = sum->operands[sum->operand_count - 1]->type->dtype;
  if (pc_structured_trip_counts(sum, shapes, counts, &(pc_diag){0}) != PC_OK)
    return;
  bool reduces = sum->is_multiply_add || pc_op_is(op->kind, PC_COMBINES);
  for (int loop = 0; loop < sum->loop_count; loop++) {
    if (!is_reduced(op, loop))
      continue;
    reduces = true;
    found->hides_terms |= counts[loop] == PC_DYNAMIC;
    terms = pc_min(terms * pc_clamp(counts[loop], 1, INT32_MAX), INT32_MAX);
  }
  found->exact.terms = pc_max(found->exact.terms, terms);
  if (!reduces || !pc_dtype_is_float(dtype) || !adds_floats(op)) {
    found->selects |= reduces && !sum->is_multiply_add;
    found->deciders = pc_max(found->deciders, sum->is_multiply_add ? 0 : terms);
    return;
  }
  found->hides_terms |= found->sum_count++ > 0 || is_in_loop(op);
  dtype = pc_partial_sum_dtype(found->math, sum->operands[0]->type->dtype, dtype);
  pc_fit_filler(&found->exact, terms, (int)pc_clamp(sum->input_count, 1, 2),
                pc_dtype_precision(dtype));
  if (sum->is_multiply_add) {
    found->most_terms = pc_max(found->most_terms, terms);
    keep_filter_finite(sum, depth, found);
  }
}

// What a subgroup adds up together is as a rule one step of a longer sum.
static void note_subgroup_sum(const pc_op *op, arithmetic *found) {
  pc_dtype dtype = pc_result(op)->type->dtype;
  bool is_product = op->kind != PC_OP_SUBGROUP_REDUCE;
  found->computes = true;
  if (!pc_dtype_is_float(dtype))
    return;
  found->has_floats = found->hides_terms = true;
  found->sum_count++;
  int64_t terms = is_product ? op->layout->k : 64;
  pc_fit_filler(&found->exact, terms, 1 + is_product, pc_dtype_precision(dtype));
  found->most_terms = pc_max(found->most_terms, is_product ? terms : 0);
}

static void note_constant(const pc_attr *value, pc_filler *filler) {
  if (value->kind != PC_ATTR_SCALAR && value->kind != PC_ATTR_DENSE)
    return;
  pc_dtype dtype = value->type->dtype;
  if (dtype == PC_INDEX || dtype == PC_I1 || (value->kind == PC_ATTR_DENSE && value->count == 0))
    return;
  uint64_t bits = value->kind == PC_ATTR_SCALAR
                      ? value->bits
                      : pc_load_bits(value->data, pc_dtype_size(dtype), 0);
  double number = pc_dtype_is_float(dtype) ? pc_float_decode(dtype, bits) : (double)bits;
  bool is_new = number != 0 && isfinite(number) && filler->constant_count < PC_MOST_CONSTANTS;
  for (int i = 0; i < filler->constant_count; i++)
    is_new &= filler->constants[i].dtype != dtype || filler->constants[i].bits != bits;
  if (is_new)
    filler->constants[filler->constant_count++] = (struct pc_constant){dtype, bits};
}

static void note_op(const pc_op *op, arithmetic *found) {
  if (op->kind == PC_OP_CONSTANT)
    note_constant(op->value, &found->exact);
  if (!pc_op_is(op->kind, PC_ELEMENTWISE | PC_COMBINES))
    return;
  pc_dtype from = pc_operand_type(op, 0)->dtype, to = pc_result(op)->type->dtype;
  found->computes |= from != PC_INDEX && from != PC_I1;
  // What a sum gives is rounded at ties often enough.
  if (pc_op_is(op->kind, PC_CAST) && pc_dtype_is_float(to) && !found->sum_count &&
      pc_dtype_size(from) > pc_dtype_size(to) - !pc_dtype_is_float(from) && to != PC_F8E8M0FNU)
    found->exact.narrowed |= 1U << to;
}

static void survey(const pc_block *block, int depth, arithmetic *found) {
  PC_WALK (op, block) {
    found->has_floats |=
        pc_op_is(op->kind, PC_ROUNDS | PC_COMBINES) || (op->callee && depth > MOST_CALL_DEPTH);
    found->hides_terms |= pc_op_is(op->kind, PC_ROUNDS) && is_in_loop(op);
    note_op(op, found);
    if (op->structured)
      note_reduction(op, depth, found);
    if (pc_is_matrix_op(op->kind) || op->kind == PC_OP_SUBGROUP_REDUCE)
      note_subgroup_sum(op, found);
    if (op->kind == PC_OP_TRUNCF)
      found->least_precision =
          (int)pc_min(found->least_precision, pc_dtype_precision(pc_result(op)->type->dtype));
    if (op->callee && !(found->has_floats && depth > 0))
      survey(op->callee->body, depth + 1, found);
  }
}

static arithmetic arithmetic_of(const pc_function *function, unsigned math) {
  arithmetic found = {math, .least_precision = pc_dtype_precision(PC_F64),
                      .exact = {PC_FILL_SMALL, .magnitude = MOST_MAGNITUDE}};
  survey(function->body, 0, &found);
  // Where sums are truncated, six standard deviations of them should fit. Else rounding would hide
  // a wrong product, f16 would overflow, and the result could not get a Freivalds check.
  int *magnitude = &found.exact.magnitude;
  while (*magnitude > 2 &&
         (double)((*magnitude + 1) * (2 * *magnitude + 1)) * sqrt((double)found.most_terms) >
             ldexp(1, found.least_precision))
    --*magnitude;
  return found;
}

bool pc_style_suits_math(pc_fill_style style, unsigned math) {
  // A transform spreads a NaN, and the rounding of a huge value, over outputs that do not read it.
  if (style == PC_FILL_SPECIAL)
    return !(math & PC_MATH_WINOGRAD);
  return style != PC_FILL_SUBNORMAL || !(math & ~(unsigned)(PC_MATH_FMA | PC_MATH_REASSOC));
}

static void add_kind(pc_data_kinds *kinds, const arithmetic *found, pc_fill_style style,
                     uint64_t singled) {
  if (!pc_style_suits_math(style, found->math))
    return;
  pc_filler *filler = &kinds->fillers[kinds->count++];
  *filler = found->exact;
  filler->style = style;
  filler->singled = singled;
}

// A kind for each float argument. Past a few, several share a turn.
static void add_turns(pc_data_kinds *kinds, const arithmetic *found, pc_fill_style style,
                      const pc_values *arguments) {
  uint64_t turns[MOST_TURNS] = {0};
  for (int i = 0, count = 0; i < arguments->count; i++)
    if (pc_dtype_is_float(arguments->items[i]->type->dtype))
      turns[count++ % MOST_TURNS] |= PC_BIT(i % 64);
  for (int i = 0; i < MOST_TURNS && (turns[i] || i == 0); i++)
    add_kind(kinds, found, style, turns[i]);
}

static void add_kinds_for_arguments(pc_data_kinds *kinds, const arithmetic *found,
                                    const pc_values *arguments) {
  bool has_ends = found->computes && (found->selects || !found->sum_count);
  for (int i = 0, turns = 0; i < arguments->count; i++) {
    const pc_type *type = arguments->items[i]->type;
    has_ends |= type->rank > 0 && !pc_dtype_is_float(type->dtype) &&
                (found->computes || type->dtype == PC_I1);
    if (found->computes && type->rank == 0 && pc_dtype_is_float(type->dtype) &&
        !(found->finite >> i % 64 & 1) && turns++ < MOST_TURNS)
      add_kind(kinds, found, PC_FILL_SPECIAL, PC_BIT(i % 64));
  }
  for (int i = 0; has_ends && i < 4; i++)
    add_kind(kinds, found, i % 2 ? PC_FILL_HIGHEST : PC_FILL_LOWEST, i < 2 ? 0 : UINT64_MAX);
}

static void plan_series(pc_data_kinds *kinds, const arithmetic *found, const pc_values *arguments) {
  for (int i = 0; i < pc_min(arguments->count, 64); i++) {
    const pc_type *type = arguments->items[i]->type;
    if (type->rank == 0 && pc_dtype_is_float(type->dtype) && type->dtype != PC_F8E8M0FNU)
      kinds->scalars |= PC_BIT(i) & ~found->finite;
  }
  if (kinds->scalars && pc_style_suits_math(PC_FILL_SPECIAL, found->math))
    kinds->scalar_steps = __builtin_popcountll(kinds->scalars) > 1
                              ? PC_SPECIAL_SCALARS * PC_SPECIAL_SCALARS
                              : PC_SPECIAL_SCALARS;
  kinds->deciders = found->deciders;
  kinds->steps = kinds->scalar_steps + (found->deciders > 1 ? 2 * found->deciders : 0);
}

void pc_plan_data(const pc_function *function, unsigned math, pc_data_kinds *kinds) {
  const arithmetic found = arithmetic_of(function, math);
  *kinds = (pc_data_kinds){.knows_terms = !found.hides_terms};
  add_kind(kinds, &found, found.has_floats ? PC_FILL_SMALL : PC_FILL_COUNTING, 0);
  if (found.sum_count)
    add_turns(kinds, &found, PC_FILL_PRECISE, &function->body->arguments);
  else
    add_kind(kinds, &found, found.has_floats ? PC_FILL_PRECISE : PC_FILL_FINITE_BITS, UINT64_MAX);
  add_kind(kinds, &found, PC_FILL_SPECIAL, ~found.finite);
  add_kind(kinds, &found, PC_FILL_NEGATIVE, 0);
  if (found.sum_count)
    add_turns(kinds, &found, PC_FILL_SUBNORMAL, &function->body->arguments);
  else
    add_kind(kinds, &found, PC_FILL_EXTREMES, 0);
  if (found.has_floats)
    add_kind(kinds, &found, PC_FILL_POSITIVE, 0);
  if (found.computes && (found.exact.constant_count || found.exact.narrowed))
    add_kind(kinds, &found, PC_FILL_CONSTANTS, 0);
  for (pc_fill_style style = PC_FILL_SPIKES; found.selects && style <= PC_FILL_FALLING; style++)
    add_kind(kinds, &found, style, 0);
  // What a maximum does after a NaN shows only if a row has several special values.
  arithmetic crowded = found;
  crowded.exact.terms /= 32;
  if (found.selects && crowded.exact.terms > 0)
    add_kind(kinds, &crowded, PC_FILL_SPECIAL, ~found.finite);
  add_kinds_for_arguments(kinds, &found, &function->body->arguments);
  plan_series(kinds, &found, &function->body->arguments);
}

pc_filler pc_filler_of_kind(const pc_data_kinds *kinds, int64_t run, uint64_t seed) {
  // Where the length of a sum is hidden, each round guesses again.
  static const int64_t guesses[] = {8, 1, 64, 512};
  pc_filler filler = kinds->fillers[run % kinds->count];
  if (!kinds->knows_terms)
    filler.terms = pc_max(filler.terms, 1) * guesses[run / kinds->count % PC_COUNT_OF(guesses)];
  filler.random = pc_random_for(seed, run ? (uint64_t)run + 1 : 0);
  return filler;
}

pc_filler pc_filler_of_step(const pc_data_kinds *kinds, int64_t step, uint64_t seed) {
  pc_filler filler = pc_filler_of_kind(kinds, step * kinds->count, seed);
  if (step <= kinds->scalar_steps) {
    filler.style = PC_FILL_SPECIAL;
    filler.singled = kinds->scalars;
    filler.step = step;
    return filler;
  }
  step -= kinds->scalar_steps;
  filler.style = step % 2 ? PC_FILL_LOWEST : PC_FILL_HIGHEST;
  filler.terms = kinds->deciders;
  filler.step = (step + 1) / 2;
  return filler;
}

pc_filler pc_filler_for(const pc_function *function, uint64_t seed) {
  pc_data_kinds kinds;
  pc_plan_data(function, 0, &kinds);
  return pc_filler_of_kind(&kinds, 0, seed);
}
