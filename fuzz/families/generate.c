#include "fuzz/families/avoid.h"
#include "fuzz/families/problems.h"

enum { MOST_DRAWS = 2000 };

const pc_family_table *const pc_families[] = {
#define FAMILY(id, name) &pc_##name##_family,
    PC_FAMILIES(FAMILY)
#undef FAMILY
};

const struct pc_node_class *pc_family_nodes(int family) {
  return family < PC_FAMILY_COUNT ? pc_families[family]->nodes : NULL;
}

const char *pc_family_name(pc_family family) { return pc_families[family]->name; }

static pc_status refuse_family(pc_span name, pc_diag *diag) {
  char known[32 * PC_FAMILY_COUNT];
  for (int i = 0, used = 0; i < PC_FAMILY_COUNT; i++)
    used += snprintf(known + used, sizeof known - (size_t)used, "%s%s",
                     i == 0                    ? ""
                     : i + 1 < PC_FAMILY_COUNT ? ", "
                                               : " and ",
                     pc_families[i]->name);
  return PC_FAIL(diag, PC_INVALID, "--ops takes %s, not '%.*s'", known, PC_SPAN_ARGS(name));
}

pc_status pc_parse_families(const char *list, unsigned *chosen, pc_diag *diag) {
  *chosen = list ? 0 : PC_ALL_FAMILIES;
  for (; list; list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL) {
    pc_span name = {list, strcspn(list, ",")};
    int family = 0;
    while (family < PC_FAMILY_COUNT && !pc_span_is(name, pc_families[family]->name))
      family++;
    if (family == PC_FAMILY_COUNT)
      return refuse_family(name, diag);
    *chosen |= 1U << family;
  }
  return PC_OK;
}

// Those whose own kind of case the backend has kernels for.
static unsigned families_run_by(const pc_backend *backend, const pc_recipe *recipe) {
  unsigned families = 0;
  for (int family = 0; family < PC_FAMILY_COUNT; family++) {
    const pc_family_table *table = pc_families[family];
    if (backend
            ? table->entries & ~recipe->missing_entries && (!table->dtypes || table->dtypes(recipe))
            : table->draw != NULL)
      families |= 1U << family;
  }
  return families;
}

pc_status pc_fit_recipe(pc_recipe *recipe, const pc_backend *backend, pc_diag *diag) {
  if (backend) {
    recipe->support = backend->support;
    recipe->missing_entries = ~pc_entries_of(backend) & ((1U << PC_ENTRY_solve) - 1);
    if (recipe->support.dtypes && !(recipe->support.dtypes & (PC_BIT(PC_DTYPE_COUNT) - 1)))
      return PC_FAIL(diag, PC_INVALID, "%s supports no element type", backend->name);
  }
  PC_TRY(pc_choose_space(recipe, backend, diag));
  unsigned plain = families_run_by(backend, recipe), problems = pc_families_in(recipe->space);
  problems &= backend && !backend->solve ? plain : PC_ALL_FAMILIES;
  plain = recipe->space_text ? 0 : plain;
  recipe->problem_families = problems & ~plain;
  recipe->families &= plain | problems;
  if (!recipe->families)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "%s has no kernel for the ops and types that are generated",
                   backend ? backend->name : "the space");
  return PC_OK;
}

// Null if the case is to be of its family's own kind. Most kernels are 2-D.
static const pc_clause *draw_clause(pc_generator *generator, pc_family family) {
  const pc_recipe *recipe = generator->recipe;
  if (!(pc_families_in(recipe->space) >> family & 1) ||
      !(recipe->problem_families >> family & 1 ||
        (generator->focus != PC_LONG_DIMS &&
         pc_chance(generator->random, recipe->most_work ? 12 : 35))))
    return NULL;
  for (;;) {
    const pc_clause *clause =
        &recipe->space->clauses[pc_below(generator->random, recipe->space->count)];
    if (pc_family_of_operator(clause->op) == family &&
        (clause->spatial_dims == 2 || pc_chance(generator->random, 40)))
      return clause;
  }
}

// Sets the generator's problem, if the case is to have one.
static void draw_problem(pc_generator *generator, pc_family family, pc_problem *problem) {
  const pc_recipe *recipe = generator->recipe;
  if (!(generator->clause = draw_clause(generator, family)))
    return;
  pc_problem_request request = {
      recipe->most_work, .is_large = !(recipe->problem_families >> family & 1),
      .long_extent = generator->focus == PC_LONG_DIMS ? generator->long_extent : 0,
      .long_dim = generator->long_dim};
  pc_status status = pc_draw_problem(generator->random, generator->clause, &request, problem,
                                     pc_arena_diag(generator->arena));
  if (status != PC_OK)
    pc_arena_give_up(generator->arena, status);
  generator->problem = problem;
}

static void draw_spec(pc_generator *generator, pc_family family) {
  static const int dynamic_percents[] = {0, 0, 30, 70};
  static const int64_t kernel_budgets[] = {30, 300, 1500, 3000, 8000},
                       other_budgets[] = {8, 30, 120};
  pc_random *random = generator->random;
  const pc_recipe *recipe = generator->recipe;
  pc_case_spec *spec = generator->spec;
  if (generator->problem && !recipe->takes_only_sizes) {
    pc_draw_problem_case(generator);
    return;
  }
  if (generator->problem)
    generator->focus = PC_TRAIT_COUNT;
  memset(spec, 0, offsetof(pc_case_spec, steps));
  generator->dynamic_percent = PC_PICK(random, dynamic_percents);
  generator->budget = recipe->elements                     ? recipe->elements
                      : recipe->audience == PC_FOR_KERNELS ? PC_PICK(random, kernel_budgets)
                                                           : PC_PICK(random, other_budgets);
  // A fast path that has tested the sizes may forget the strides and the address.
  int placed_percent = generator->quantum ? 60 : 30;
  if (pc_draw_corner_trait(generator, PC_STRIDED_VIEWS, placed_percent) ||
      pc_draw_corner_trait(generator, PC_UNALIGNED_VIEWS, placed_percent))
    spec->placement = (uint64_t)pc_between(random, 1, 9999);
  spec->filler.style = pc_draw_corner(generator, 70) ? PC_FILL_ANY_BITS : PC_FILL_COUNTING;
  spec->filler.random.state = pc_random_bits(random);
  spec->edge_percent = pc_draw_corner(generator, 15) ? 10 : 0;
  spec->passes_vectors_as_tensors = recipe->audience == PC_FOR_RUNTIMES;
  pc_families[family]->draw(generator);
}

typedef struct making {
  pc_case *made;
  pc_generator *generator; // Null if the spec is given.
  const pc_case_spec *spec;
} making;

static void draw_case(const making *job) {
  pc_generator *generator = job->generator;
  pc_case *made = job->made;
  pc_problem problem;
  generator->arena = &made->program->arena;
  made->family =
      generator->problem ? pc_family_of_operator(generator->problem->op) : pc_draw_focus(generator);
  if (!generator->problem)
    draw_problem(generator, made->family, &problem);
  draw_spec(generator, made->family);
  generator->problem = NULL;
  generator->spec->has_long_dim = generator->focus == PC_LONG_DIMS;
  if (!pc_infer_shapes(generator->spec))
    pc_arena_give_up(generator->arena,
                     PC_FAIL(pc_arena_diag(generator->arena), PC_INVALID, "its shapes do not fit"));
}

static void make_case(void *context) {
  const making *job = context;
  pc_case *made = job->made;
  if (job->generator)
    draw_case(job);
  pc_case_spec *kept = pc_arena_allocate(&made->program->arena, 1, pc_spec_bytes(job->spec));
  pc_spec_copy(kept, job->spec);
  made->spec = kept;
  made->placement = job->spec->placement;
  made->function = pc_problem_in(kept) ? pc_emit_problem(kept, made->program, &made->inputs)
                                       : pc_spec_emit(kept, made->program, &made->inputs);
}

static pc_status make(making *job, pc_diag *diag) {
  PC_TRY(pc_program_create(&job->made->program, diag));
  return pc_arena_guard(&job->made->program->arena, make_case, job, diag);
}

pc_status pc_generate(pc_random *random, const pc_recipe *recipe, pc_case *generated,
                      pc_diag *diag) {
  *generated = (pc_case){0};
  if (!pc_drawn_families(recipe))
    return PC_FAIL(diag, PC_INVALID, "no ops are chosen that can be generated here");
  pc_case_spec spec;
  for (int draws = 0; draws < MOST_DRAWS; draws++) {
    bool is_avoided;
    PC_TRY(make(&(making){generated, &(pc_generator){random, recipe, .spec = &spec}, &spec}, diag));
    PC_TRY(pc_has_avoided(generated, &recipe->avoided, &is_avoided, diag));
    if (!is_avoided)
      return PC_OK;
    pc_case_release(generated);
  }
  return PC_FAIL(diag, PC_UNSUPPORTED, "--avoid leaves no case: each of %d had such a feature",
                 MOST_DRAWS);
}

pc_status pc_case_of_problem(pc_random *random, const pc_recipe *recipe, const pc_problem *problem,
                             const pc_clause *clause, pc_case *made, pc_diag *diag) {
  *made = (pc_case){0};
  pc_case_spec spec;
  pc_generator generator = {random, recipe, .spec = &spec, .problem = problem, .clause = clause};
  return make(&(making){made, &generator, &spec}, diag);
}

pc_status pc_case_from_spec(const pc_case_spec *spec, pc_case *made, pc_diag *diag) {
  *made = (pc_case){0};
  const pc_family_table *about = NULL;
  for (const pc_step *step = spec->steps; step < spec->steps + spec->count; step++)
    if (step->family && !(about && step->family->is_auxiliary))
      about = step->family;
  if (!about)
    return PC_FAIL(diag, PC_INVALID, "the case has no op");
  made->family = about->id;
  return make(&(making){made, NULL, spec}, diag);
}

void pc_case_release(pc_case *generated) {
  pc_tensors_release(&generated->inputs);
  pc_program_free(generated->program);
  *generated = (pc_case){0};
}
