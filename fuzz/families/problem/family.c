// The tables of steps that are problems, and their data.
#include "check/inputs/fill_kinds.h"
#include "check/problem/program.h"
#include "fuzz/families/ir.h"
#include "fuzz/families/moves.h"
#include "fuzz/families/problems.h"
#include "fuzz/families/ranges.h"

static bool infer_shapes(pc_case_spec *spec, pc_step *step) {
  (void)spec;
  pc_problem_desc desc = pc_describe_problem(&pc_problem_of(step)->problem);
  step->shape = pc_numbers_of(desc.output.shape, desc.output.rank);
  return true;
}

// Its own move shrinks all of its numbers.
static void list_knobs(pc_knobs *knobs, const pc_step *step) {
  (void)knobs;
  (void)step;
}

static bool owns(const pc_op *op) {
  (void)op;
  return false;
}

static void note_ranges(const pc_case_spec *spec, const pc_step *step, pc_ranges *ranges) {
  (void)spec;
  const pc_problem *problem = &pc_problem_of(step)->problem;
  const pc_clause *clause = pc_problem_of(step)->clause;
  pc_range_row *row = pc_problem_ranges(ranges, problem);
  uint64_t implied = clause ? PC_FOLLOWERS & ~clause->named : 0;
  PC_FOR_EACH_PARAMETER (id, pc_parameters_in_use(problem) & ~implied)
    for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
      pc_note_value(row, (int)id, pc_get_parameter(problem, id, axis));
}

#define PROBLEM_STEPS(family)                                                                      \
  .id = PC_FAMILY_##family, .is_problem = true, .infer_shapes = infer_shapes, .owns = owns,        \
  .list_knobs = list_knobs, .note_ranges = note_ranges, .nodes = &pc_problem_nodes,                \
  .moves[PC_SIMPLIFY] = pc_shrink_problem

const pc_family_table pc_pool_family = {PROBLEM_STEPS(POOL), .name = "pool", .weight = 3};
const pc_family_table pc_col2im_family = {PROBLEM_STEPS(COL2IM), .name = "col2im", .weight = 1};
// These two families also have steps that are single ops.
static const pc_family_table conv_steps = {PROBLEM_STEPS(CONV)}, pad_steps = {PROBLEM_STEPS(PAD)};

static const pc_family_table *const tables[PC_OPERATOR_COUNT] = {
    [PC_CONV] = &conv_steps,         [PC_CONV_TRANSPOSE] = &conv_steps,
    [PC_MAX_POOL] = &pc_pool_family, [PC_AVG_POOL] = &pc_pool_family,
    [PC_COL2IM] = &pc_col2im_family, [PC_PAD] = &pad_steps};

pc_family pc_family_of_operator(pc_operator op) { return tables[op]->id; }

pc_problem_spec *pc_problem_in(const pc_case_spec *spec) {
  return spec && spec->count && spec->steps->family && spec->steps->family->is_problem
             ? pc_problem_of(spec->steps)
             : NULL;
}

void pc_set_problem(pc_case_spec *spec, const pc_problem *problem, const pc_clause *clause) {
  memset(spec, 0, offsetof(pc_case_spec, steps));
  spec->filler.style = *pc_operators[problem->op]->styles;
  spec->filler.magnitude = 3;
  pc_step *step = pc_spec_append(spec, tables[problem->op], PC_NO_STEP);
  step->is_result = true;
  step->dtype = problem->dtype;
  *pc_problem_of(step) = (pc_problem_spec){*problem, clause};
  infer_shapes(spec, step);
}

void pc_draw_problem_case(pc_generator *generator) {
  pc_random *random = generator->random;
  const pc_recipe *recipe = generator->recipe;
  const pc_operator_table *table = pc_operators[generator->problem->op];
  pc_case_spec *spec = generator->spec;
  // The case may outlive its recipe.
  pc_clause *clause = pc_arena_allocate(generator->arena, 1, sizeof *clause);
  *clause = *generator->clause;
  pc_set_problem(spec, generator->problem, clause);
  spec->math = recipe->math;
  if (clause->has_strided_views && pc_chance(random, 50))
    spec->placement = (uint64_t)pc_between(random, 1, 9999);
  pc_fill_style style = table->styles[pc_below(random, table->style_count)];
  if (clause->has_finite_data && (style == PC_FILL_SPECIAL || style == PC_FILL_LOWEST))
    style = *table->styles;
  if (!recipe->keeps_sums_exact && pc_style_suits_math(style, spec->math))
    spec->filler.style = style;
  // In a 16-bit result, small sums show a lost term, and large ones how they were rounded.
  if (pc_chance(random, 65))
    spec->filler.magnitude = generator->problem->dtype == PC_I8 ? 127 : 50;
  spec->filler.random.state = pc_random_bits(random);
  spec->turn = pc_chance(random, 15) ? 2 : pc_below(random, 2);
}

pc_function *pc_emit_problem(const pc_case_spec *spec, pc_program *program, pc_tensors *inputs) {
  const pc_problem *problem = &pc_problem_in(spec)->problem;
  pc_function *function = pc_add_problem(program, problem);
  pc_emitter emitter = {spec, &program->arena, .filler = spec->filler, .inputs = inputs};
  pc_operators[problem->op]->fit_data(problem, spec->turn, spec->math, &emitter.filler);
  for (int i = 0; i < function->body->arguments.count; i++) {
    const pc_type *type = function->body->arguments.items[i]->type;
    pc_fill(&emitter.filler, pc_emitter_input(&emitter, type->dtype, type->rank, type->shape));
  }
  return function;
}
