// Fuzzing kernels that solve problems: right ones, wrong ones, and ones that only decline.
#include "fuzz/families/problems.h"
#include "fuzz/shrink/shrink.h"
#include "interp/base/parallel.h"
#include "tests/problems/naive.h"
#include "tests/support/check.h"

SUITE(kernels);

typedef struct kernel {
  const char *space;
  bool (*takes)(const pc_problem *p);    // May be null.
  bool (*is_wrong)(const pc_problem *p); // Then it writes nothing. May be null.
  pc_backend table;
  pc_subject subject;
  pc_recipe recipe;
} kernel;

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *reason) {
  const kernel *self = state;
  CHECK_OK(pc_require_in_space(self->space, &op->problem, &diag));
  if (self->takes && !self->takes(&op->problem))
    return PC_FAIL(reason, PC_UNSUPPORTED, "not this one");
  if (!self->is_wrong || !self->is_wrong(&op->problem))
    convolve_naively(op);
  return PC_OK;
}

static void open_kernel(kernel *self, int64_t elements) {
  self->table = (pc_backend){PC_BACKEND_VERSION, "naive", .state = self, .solve = solve,
                             .space = self->space};
  pc_parallel_opt_out();
  self->subject = pc_backend_subject(&self->table, NULL);
  self->recipe = (pc_recipe){PC_ALL_FAMILIES, .elements = elements};
  CHECK_OK(pc_suit_recipe(&self->subject, &self->recipe, &diag));
}

static void draw(const kernel *self, int index, pc_trial *trial) {
  CHECK_OK(pc_trial_draw(trial, &self->subject, &self->recipe, 4, index, NULL, &diag));
  test_subject = text_of("%s", pc_format_problem(trial->generated.function->problem).text);
}

#define EVERYTHING                                                                                 \
  " dtype=any output_dtype=any direction=any layout=any filter_layout=any output_layout=any "      \
  "bias=any relu=any image_zero_point=any filter_zero_point=any padding_high=any "                 \
  "strided_views=true;"

Test(kernels, the_reference_is_the_formula_for_every_contract) {
  kernel right = {.space = "conv1d" EVERYTHING "conv2d" EVERYTHING "conv3d" EVERYTHING
                           "conv_transpose1d output_padding=0..5" EVERYTHING
                           "conv_transpose2d" EVERYTHING "conv_transpose3d" EVERYTHING};
  open_kernel(&right, 100);
  for (int index = 0; index < 2500; index++) {
    pc_trial trial;
    draw(&right, index, &trial);
    CHECK_THAT(trial.outcome == PC_JUDGED && !trial.verdict.failure, "%s",
               trial.verdict.detail.message);
    pc_trial_release(&trial);
  }
  pc_release_recipe(&right.recipe);
}

static const char *shrunk_problem(kernel *self) {
  open_kernel(self, 2000);
  pc_trial trial = {0}, *smallest;
  for (int index = 0; !trial.verdict.failure; index++) {
    CHECK(index < 2000);
    pc_trial_release(&trial);
    draw(self, index, &trial);
  }
  CHECK_OK(
      pc_shrink_trial(&(pc_shrink){&self->subject, .most_runs = 1000}, &trial, &smallest, &diag));
  const char *text = text_of("%s", pc_format_problem(smallest->generated.function->problem).text);
  pc_trial_free(smallest);
  pc_trial_release(&trial);
  pc_release_recipe(&self->recipe);
  return text;
}

static bool has_ragged_second_tile(const pc_problem *p) {
  return p->filters_per_group > 64 && p->filters_per_group % 64 && p->bias;
}

Test(kernels, a_failure_shrinks_to_what_it_needs_within_the_space) {
  kernel wrong = {"conv2d dtype=f32,f16 bias=any relu=any", .is_wrong = has_ragged_second_tile};
  CHECK_TEXT(
      shrunk_problem(&wrong),
      "conv2d dtype=f32 batch=1 in_channels=1 out_channels=65 size=1x1 window=1x1 bias=true");
  wrong.space = "conv2d dtype=f16 bias=any in_channels=3n out_channels=24n window=3 groups=1";
  CHECK_TEXT(
      shrunk_problem(&wrong),
      "conv2d dtype=f16 batch=1 in_channels=3 out_channels=72 size=3x3 window=3x3 bias=true");
}

static bool is_3x3_of_64(const pc_problem *p) {
  return p->window[0] == 3 && p->window[1] == 3 && p->in_channels % 64 == 0 && p->dtype == PC_F16;
}

static bool is_square_and_narrow(const pc_problem *p) {
  return p->window[0] == p->window[1] && p->stride[0] <= 2 && p->stride[1] == 1 &&
         p->out_channels % 16 == 0 && p->groups == 1;
}

// Gives what was learned.
static const char *run_declining(kernel *self) {
  const char *learned = "";
  open_kernel(self, 100);
  for (int index = 0; index < 60; index++) {
    pc_trial trial;
    draw(self, index, &trial);
    CHECK_EQUAL(trial.outcome, PC_JUDGED);
    learned = trial.learned_space ? text_of("%s", trial.learned_space) : learned;
    pc_trial_release(&trial);
  }
  pc_release_recipe(&self->recipe);
  return learned;
}

static bool always(const pc_problem *p) { return p != NULL; }

// A failure is no refusal, so these kernels need not compute.
Test(kernels, the_space_of_one_that_only_declines_is_learned) {
  kernel picky = {"conv1d; conv2d dtype=f32,f16", is_3x3_of_64, .is_wrong = always};
  CHECK_TEXT(run_declining(&picky), "conv2d dtype=f16 in_channels=64n window=3");
  picky = (kernel){"conv2d", is_square_and_narrow, .is_wrong = always};
  CHECK_TEXT(run_declining(&picky), "conv2d out_channels=16n groups=1 square=window stride=1,2x1");
}
