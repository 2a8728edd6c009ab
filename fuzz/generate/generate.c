#include "fuzz/generate/generator.h"

static const struct {
  const char *name;
  int weight;
  void (*generate)(pc_generator *);
} families[] = {
    [PC_FAMILY_IM2COL] = {"im2col", 8, pc_generate_im2col},
    [PC_FAMILY_PAD] = {"pad", 4, pc_generate_pad},
    [PC_FAMILY_TRANSFER] = {"transfer", 5, pc_generate_transfers},
    [PC_FAMILY_CONV] = {"conv", 3, pc_generate_conv},
};

const char *pc_family_name(pc_family family) { return families[family].name; }

static pc_family draw_family(pc_random *random, unsigned allowed) {
  int total = 0, family = 0;
  for (int i = 0; i < PC_FAMILY_COUNT; i++)
    total += allowed >> i & 1 ? families[i].weight : 0;
  for (int ticket = pc_below(random, total); family < PC_FAMILY_COUNT - 1; family++)
    if (allowed >> family & 1 && (ticket -= families[family].weight) < 0)
      break;
  return (pc_family)family;
}

static void generate(void *context) {
  static const int dynamic_percents[] = {0, 0, 20, 70};
  static const int64_t kernel_budgets[] = {30, 300, 1500, 3000, 8000},
                       other_budgets[] = {8, 30, 120};
  pc_generator *generator = context;
  pc_random *random = generator->random;
  pc_case *generated = generator->generated;
  bool is_for_kernels = generator->recipe->audience == PC_FOR_KERNELS;

  pc_function *function = generated->function = pc_function_create(generated->program, "main");
  generator->builder = pc_builder_at_end(generator->arena, function->body);
  generated->family = draw_family(random, generator->recipe->families);
  generated->placement = pc_draw_corner(generator, 35) ? (uint64_t)pc_between(random, 1, 9999) : 0;
  generator->dynamic_percent = PC_PICK(random, dynamic_percents);
  generator->budget =
      is_for_kernels ? PC_PICK(random, kernel_budgets) : PC_PICK(random, other_budgets);
  generator->filler.style = pc_draw_corner(generator, 70) ? PC_FILL_ANY_BITS : PC_FILL_COUNTING;
  generator->filler.random.state = pc_random_bits(random);

  families[generated->family].generate(generator);
  pc_build_terminator(&generator->builder, PC_OP_RETURN, generator->results.items,
                      generator->results.count);
  for (int i = 0; i < generator->results.count; i++)
    PC_APPEND(generator->arena, function->result_types.items, function->result_types.count,
              generator->results.items[i]->type);
  pc_function_finish(function);
}

pc_status pc_generate(pc_random *random, const pc_recipe *recipe, pc_case *generated,
                      pc_diag *diag) {
  *generated = (pc_case){0};
  if (!(recipe->families & PC_ALL_FAMILIES))
    return PC_FAIL(diag, PC_INVALID, "no ops are chosen");
  PC_TRY(pc_program_create(&generated->program, diag));
  pc_generator generator = {random, recipe, generated, .arena = &generated->program->arena};
  return pc_arena_guard(generator.arena, generate, &generator, diag);
}

void pc_case_release(pc_case *generated) {
  pc_tensors_release(&generated->inputs);
  pc_program_free(generated->program);
  *generated = (pc_case){0};
}
