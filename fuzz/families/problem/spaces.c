// Which problems a recipe has.
#include "check/problem/text.h"
#include "fuzz/families/conv/conv.h"
#include "fuzz/families/problems.h"

#include <stdlib.h>

// A simulated kernel takes hundreds of times as long as a real one.
enum { MOST_SIMULATED_WORK = 1500000, WORK_OF_A_RESULT = 400 };

unsigned pc_families_in(const pc_space *space) {
  unsigned families = 0;
  for (int i = 0; space && i < space->count; i++)
    families |= 1U << pc_family_of_operator(space->clauses[i].op);
  return families;
}

static void append_conv_clause(pc_problem_text *text, const pc_recipe *recipe, int dims) {
  static const struct {
    pc_trait trait;
    const char *words;
  } limits[] = {{PC_STRIDES, "stride=1"},
                {PC_DILATIONS, "dilation=1"},
                {PC_GROUPS, "groups=1"},
                {PC_BATCHES, "batch=1"},
                {PC_LOW_PADDING, "padding=0"},
                {PC_HIGH_PADDING, "padding=0 padding_high=0"},
                {PC_OBLONG_WINDOWS, "square=window"},
                {PC_CHANNELS_FIRST, "layout=channels_last"},
                {PC_CHANNELS_LAST, "layout=channels_first"}};
  uint64_t lacks = recipe->support.lacks;
  pc_append_words(text, ";conv%dd dtype", dims);
  char separator = '=';
  for (uint64_t dtypes = pc_conv_dtypes(recipe) & pc_conv_operator.dtypes; dtypes;
       dtypes &= dtypes - 1, separator = ',')
    pc_append_words(text, "%c%s", separator, pc_dtype_name((pc_dtype)__builtin_ctzll(dtypes)));
  for (int i = 0; i < PC_COUNT_OF(limits); i++)
    if (lacks >> limits[i].trait & 1)
      pc_append_words(text, " %s", limits[i].words);
  if (!(lacks & PC_BIT(PC_UNEVEN_PADDING)))
    pc_append_words(text, " padding_high=any");
}

// A backend's `conv` entry point gets the sizes of these problems in cases of its own kind.
static pc_status choose_conv_sizes(pc_recipe *recipe, pc_diag *diag) {
  const uint64_t layouts = PC_BIT(PC_CHANNELS_FIRST) | PC_BIT(PC_CHANNELS_LAST);
  if (!(pc_conv_dtypes(recipe) & pc_conv_operator.dtypes) ||
      (recipe->support.lacks & layouts) == layouts)
    return PC_OK;
  pc_problem_text text = {""};
  for (int dims = 1; dims <= PC_MAX_SPATIAL; dims++)
    if (!(recipe->support.lacks >> (PC_SPATIAL_1D + dims - 1) & 1))
      append_conv_clause(&text, recipe, dims);
  recipe->takes_only_sizes = true;
  return *text.text ? pc_parse_space(text.text, &recipe->space, diag) : PC_OK;
}

// For a compiler or a runtime, the families that have nothing but problems.
static pc_status choose_usual_problems(pc_recipe *recipe, pc_diag *diag) {
  pc_problem_text text = {""};
  for (pc_operator op = 0; op < PC_OPERATOR_COUNT; op++) {
    pc_family family = pc_family_of_operator(op);
    for (int dims = 1; dims <= PC_MAX_SPATIAL; dims++)
      if (recipe->families >> family & 1 && !pc_families[family]->draw)
        pc_append_words(&text, "%s dtype=f32,f16;", pc_format_operator(op, dims).text);
  }
  return *text.text ? pc_parse_space(text.text, &recipe->space, diag) : PC_OK;
}

static pc_status read_space(pc_recipe *recipe, const pc_backend *backend, pc_diag *diag) {
  pc_status status = PC_OK;
  if (backend && backend->solve && (status = pc_parse_space(backend->space, &recipe->space, diag)))
    pc_diag_prefix(diag, "the space of %s", backend->name);
  if (status != PC_OK || !recipe->space_text)
    return status;
  status = recipe->space ? pc_narrow_space(&recipe->space, recipe->space_text, diag)
                         : pc_parse_space(recipe->space_text, &recipe->space, diag);
  if (status != PC_OK)
    pc_diag_prefix(diag, "--space");
  return status;
}

pc_status pc_choose_space(pc_recipe *recipe, const pc_backend *backend, pc_diag *diag) {
  PC_TRY(read_space(recipe, backend, diag));
  if (recipe->elements)
    recipe->most_work = pc_saturate_index((__int128)recipe->elements * WORK_OF_A_RESULT);
  else if (!backend || backend->traffic)
    recipe->most_work = MOST_SIMULATED_WORK;
  if (recipe->space)
    return PC_OK;
  if (backend)
    return backend->conv && !recipe->elements ? choose_conv_sizes(recipe, diag) : PC_OK;
  return recipe->families == PC_ALL_FAMILIES ? PC_OK : choose_usual_problems(recipe, diag);
}
