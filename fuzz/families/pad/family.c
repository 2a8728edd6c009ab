#include "fuzz/families/coverage.h"
#include "fuzz/families/ir.h"
#include "fuzz/families/moves.h"
#include "fuzz/families/pad/pad.h"
#include "fuzz/families/ranges.h"

int pc_add_pad(pc_generator *generator, int source, const int64_t *low, const int64_t *high,
               pc_pad_value value) {
  pc_step *step = pc_spec_append(generator->spec, &pc_pad_family, source);
  step->padding = value;
  pc_pad_of(step)->low = pc_numbers_of(low, step->shape.count);
  pc_pad_of(step)->high = pc_numbers_of(high, step->shape.count);
  pc_draw_forms(generator, &pc_pad_of(step)->low);
  pc_draw_forms(generator, &pc_pad_of(step)->high);
  for (int d = 0; d < step->shape.count; d++)
    step->shape.at[d] += low[d] + high[d];
  return generator->spec->count - 1;
}

int pc_add_padded_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape,
                        unsigned dims, pc_pad_value value) {
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  pc_numbers inner = *shape;
  // What crops under another op's padding must stay cropped when the two are folded.
  bool crops = pc_draw_corner_trait(generator, PC_NEGATIVE_AMOUNTS, dims == ~0U ? 30 : 0) &&
               generator->focus != PC_LONG_DIMS;
  for (int d = 0; d < shape->count; d++) {
    if (dims >> d & 1)
      pc_draw_sides(generator, shape->at[d], &low[d], &high[d]);
    for (int side = 0; side < 2 && crops && dims >> d & 1; side++)
      if (pc_chance(generator->random, 50))
        (side ? high : low)[d] = -1;
    inner.at[d] -= low[d] + high[d];
  }
  return pc_add_pad(generator, pc_add_input(generator, dtype, &inner), low, high, value);
}

bool pc_may_add_pad(const pc_generator *generator) {
  return !(generator->recipe->missing_entries >> PC_ENTRY_pad & 1);
}

static void draw(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_dtype dtype = pc_draw_dtype(generator);
  pc_numbers shape = {.count = pc_draw_rank(generator, 4)};
  int rank = shape.count;
  for (int d = 0; d < rank; d++)
    shape.at[d] = pc_draw_extent(generator, dtype);
  pc_fit_budget(generator, dtype, generator->budget, shape.at, rank, rank - 1);
  pc_maybe_make_extreme(generator, shape.at, rank, pc_long_entry(generator, rank));

  // The result's shape is fixed, and the source is what the amounts leave of it; but the row keeps
  // its length if that is what the case is about.
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  bool is_uneven = pc_allows(generator, PC_UNEVEN_PADDING);
  bool is_high_only = is_uneven && generator->focus != PC_LOW_PADDING && pc_chance(random, 20);
  bool keeps_row = !pc_allows(generator, PC_RAGGED_ROWS) || pc_chance(random, 50);
  for (int d = 0; d < rank; d++) {
    pc_draw_sides(generator, shape.at[d], &low[d], &high[d]);
    low[d] *= !is_high_only;
    if (d < rank - 1 || !keeps_row || low[d] < 0 || high[d] < 0)
      shape.at[d] -= low[d] + high[d];
  }
  // A pad may also slide the source wholly out of the result.
  if (rank > 0 && pc_allows(generator, PC_NEGATIVE_AMOUNTS) &&
      pc_draw_corner_trait(generator, PC_HUGE_INDICES, 3)) {
    int64_t slide = (int64_t)1 << (pc_chance(random, 60) ? pc_between(random, 31, 33)
                                                         : pc_between(random, 0, 40));
    int d = pc_below(random, rank);
    slide *= pc_chance(random, 50) ? 1 : -1;
    low[d] += slide;
    high[d] -= slide;
  }

  pc_pad_value padding = pc_draw_pad_value(generator, dtype), inner_padding = padding;
  bool is_chained = pc_chance(random, 20);
  if (is_chained && pc_chance(random, 50))
    inner_padding = pc_draw_pad_value(generator, dtype);
  int source = is_chained ? pc_add_padded_input(generator, dtype, &shape, ~0U, inner_padding)
                          : pc_add_input(generator, dtype, &shape);
  generator->spec->steps[source].is_result = is_chained && pc_chance(random, 30);
  generator->spec->steps[pc_add_pad(generator, source, low, high, padding)].is_result = true;
}

int64_t pc_unpad(int64_t padded, int64_t *low, int64_t *high, int64_t former) {
  int64_t excess = *low + *high + (former > 0 && padded > 0) - padded;
  int64_t *sides[] = {*low > *high ? low : high, *low > *high ? high : low};
  for (int i = 0; i < 2; i++) {
    int64_t cut = pc_clamp(excess, 0, pc_max(*sides[i], 0));
    *sides[i] -= cut;
    excess -= cut;
  }
  return padded - *low - *high;
}

static bool infer_shapes(pc_case_spec *spec, pc_step *step) {
  const pc_pad_spec *op = pc_pad_of(step);
  const pc_numbers *source = &spec->steps[step->source].shape;
  for (int d = 0; d < step->shape.count; d++)
    step->shape.at[d] = op->low.at[d] + source->at[d] + op->high.at[d];
  return step->shape.count == source->count;
}

static bool infer_source(pc_case_spec *spec, pc_step *step) {
  pc_pad_spec *op = pc_pad_of(step);
  pc_numbers inner = step->shape;
  for (int d = 0; d < inner.count; d++)
    inner.at[d] = pc_unpad(inner.at[d], &op->low.at[d], &op->high.at[d],
                           spec->steps[step->source].shape.at[d]);
  return pc_demand_shape(spec, step->source, &inner);
}

// IREE refuses a negative amount that is static.
static pc_indices emit_pad_amounts(pc_emitter *emitter, pc_numbers amounts) {
  for (int d = 0; d < amounts.count; d++)
    if (amounts.at[d] < 0 && amounts.forms[d] == PC_STATIC)
      amounts.forms[d] = PC_CONSTANT_OP;
  return pc_emitter_indices(emitter, &amounts);
}

static pc_value *emit(pc_emitter *emitter, const pc_step *step) {
  pc_value *padding = pc_emitter_padding(emitter, step);
  pc_indices low = emit_pad_amounts(emitter, pc_pad_of(step)->low);
  pc_indices high = emit_pad_amounts(emitter, pc_pad_of(step)->high);
  return pc_build_pad(&emitter->builder, emitter->values[step->source], &low, &high, padding);
}

static bool lift(pc_lifter *lifter, const pc_op *op) {
  pc_step *step = pc_lift_step(lifter, &pc_pad_family, pc_lift_operand(lifter, pc_operand(op, 0)),
                               pc_result(op));
  if (!step)
    return true;
  pc_pad_of(step)->low = pc_lift_list(lifter, op, 1, "static_low");
  pc_pad_of(step)->high = pc_lift_list(lifter, op, 2, "static_high");
  pc_lift_padding(lifter, pc_operand(op->regions[0]->last, 0), step);
  for (int d = 0; d < step->shape.count; d++)
    step->shape.at[d] += pc_pad_of(step)->low.at[d] + pc_pad_of(step)->high.at[d];
  return true;
}

static pc_number_lists list_amounts(pc_step *step) {
  return (pc_number_lists){{&pc_pad_of(step)->low, &pc_pad_of(step)->high}};
}

static void list_knobs(pc_knobs *knobs, const pc_step *step) {
  PC_ADD_KNOBS(knobs, 0, &pc_pad_of(step)->low, &pc_pad_of(step)->high);
}

static bool drop_dim(pc_case_spec *spec, int index, int dim) {
  pc_numbers_remove(&pc_pad_of(&spec->steps[index])->low, dim);
  pc_numbers_remove(&pc_pad_of(&spec->steps[index])->high, dim);
  return true;
}

static bool owns(const pc_op *op) { return op->kind == PC_OP_PAD; }

static uint64_t classify(const pc_descriptor *descriptor, uint64_t traits, pc_classes *classes) {
  (void)traits;
  pc_classify_source(classes, PC_ENTRY_pad, &descriptor->pad.source);
  return 0;
}

static void note_ranges(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges) {
  pc_range_row *row = pc_family_ranges(ranges, PC_FAMILY_PAD);
  pc_note_value(row, PC_PARAM_DTYPE, step->dtype);
  pc_note_values(row, PC_PARAM_SIZE, &spec->steps[step->source].shape);
  pc_note_values(row, PC_PARAM_PADDING, &pc_pad_of(step)->low);
  pc_note_values(row, PC_PARAM_PADDING_HIGH, &pc_pad_of(step)->high);
}

const pc_family_table pc_pad_family = {
    .id = PC_FAMILY_PAD,
    .name = "pad",
    .entries = 1U << PC_ENTRY_pad,
    .weight = 3,
    .has_rewrites = true,
    .is_auxiliary = true,
    .long_dim_order = {[PC_LONG_OUTER] = 2, [PC_LONG_INNER] = 11},
    .draw = draw,
    .infer_shapes = infer_shapes,
    .emit = emit,
    .owns = owns,
    .lift = lift,
    .list_knobs = list_knobs,
    .note_ranges = note_ranges,
    .classify = classify,
    .nodes = &pc_pad_nodes,
    .list_dynamic = list_amounts,
    .infer_source = infer_source,
    .drop_dim = drop_dim,
};
