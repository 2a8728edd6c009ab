// Poolings, col2im and other reductions without factors against their plain definition.
#include "check/inputs/fill.h"
#include "interp/exec/rounding/bound.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/programs.h"

SUITE(fast_reductions);

typedef struct body {
  const char *combiner, *flags, *term, *result;
} body;

static body draw_body(pc_random *random) {
  static const char *const floats[] = {"f16", "bf16", "f32", "f64"};
  static const char *const integers[] = {"i8", "i16", "i32", "i64"};
  static const char *const combiners[] = {"addf",     "addf",  "addf",  "maximumf", "maximumf",
                                          "minimumf", "maxsi", "minsi", "maxui",    "minui"};
  const char *combiner = PC_PICK(random, combiners);
  bool is_float = strchr(combiner, 'f'), adds = *combiner == 'a';
  const char *type = is_float ? PC_PICK(random, floats) : PC_PICK(random, integers);
  bool is_odd = is_float && pc_chance(random, 50);
  return (body){combiner, is_odd && !adds ? "fastmath<nsz>" : "", type,
                is_odd && adds && strstr(type, "16") ? "f32" : type};
}

// Each dim has a position and a tap. They index the terms as a window does, or the results as
// col2im does, or the tap indexes a dim of the terms alone.
static const char *draw_program(pc_random *random) {
  const char *indices[2] = {"", ""}, *shapes[2] = {"", ""}, *loops = "", *kinds = "", *extents = "";
  int rank = 1 + pc_below(random, 3), order[6];
  int64_t counts[6];
  for (int d = 0; d < rank; d++) {
    int64_t count = counts[2 * (size_t)d] =
        pc_between(random, 1, pc_chance(random, 100 / rank) ? (rank == 1 ? 200 : 40) : 4);
    int64_t taps = counts[2 * d + 1] = pc_between(random, 1, rank == 1 ? 9 : 3);
    int64_t stride = pc_between(random, 1, 3), dilation = pc_between(random, 1, 2);
    int form = pc_below(random, 4);
    int64_t span = (count - 1) * stride + (taps - 1) * dilation + 1;
    const char *window =
        text_of("d%d * %" PRId64 " + d%d * %" PRId64, 2 * d, stride, 2 * d + 1, dilation);
    if (pc_chance(random, 10))
      window = text_of("%" PRId64 " - (%s)", span - 1, window);
    for (int side = 0; side < 2; side++) {
      bool is_windowed = side ? form == 0 : form >= 2, has_both = !side && form < 2;
      indices[side] = text_of("%s%s%s", indices[side], d ? ", " : "",
                              is_windowed ? window
                              : has_both  ? text_of("d%d, d%d", 2 * d, 2 * d + 1)
                                          : text_of("d%d", 2 * d));
      shapes[side] = text_of("%s%" PRId64 "x%s", shapes[side], is_windowed ? span : count,
                             has_both ? text_of("%" PRId64 "x", taps) : "");
    }
  }
  pc_shuffled(random, order, 2 * rank);
  for (int i = 0; i < 2 * rank; i++) {
    loops = text_of("%s%sd%d", loops, i ? ", " : "", order[i]);
    kinds = text_of("%s%s\"%s\"", kinds, i ? ", " : "", order[i] % 2 ? "reduction" : "parallel");
    extents = text_of("%s%" PRId64 "x", extents, counts[order[i]]);
  }
  body step = draw_body(random);
  bool widens = step.term != step.result;
  const char *term = widens ? "%wide" : "%term";
  const char *operands =
      pc_chance(random, 25) ? text_of("%s, %%so_far", term) : text_of("%%so_far, %s", term);
  return text_of(
      "!in = tensor<%s%s>\n!out = tensor<%s%s>\n!all = tensor<%si1>\n"
      "func.func @main(%%in: !in, %%start: !out) -> !out {\n  %%all = tensor.empty() : !all\n"
      "  %%r = linalg.generic {indexing_maps = [affine_map<(%s) -> (%s)>, affine_map<(%s) -> "
      "(%s)>,\n"
      "      affine_map<(%s) -> (%s)>], iterator_types = [%s]}\n"
      "      ins(%%all, %%in : !all, !in) outs(%%start : !out) {\n"
      "  ^bb0(%%unused: i1, %%term: %s, %%so_far: %s):\n    %s\n"
      "    %%next = arith.%s %s %s : %s\n    linalg.yield %%next : %s\n  } -> !out\n"
      "  return %%r : !out\n}",
      shapes[0], step.term, shapes[1], step.result, extents, loops, loops, loops, indices[0], loops,
      indices[1], kinds, step.term, step.result,
      widens ? text_of("%%wide = arith.extf %%term : %s to f32", step.term) : "", step.combiner,
      operands, step.flags, step.result, step.result);
}

typedef struct outcome {
  pc_tensors outputs;
  pc_run_report report;
  pc_sum_bounds bounds;
} outcome;

// The bits of a NaN that a sum gives are not fixed. A zero is marked only if it is the result.
static void check_same_results(const outcome *fast, const outcome *plain, const pc_tensor *nearest,
                               bool adds) {
  const pc_tensor *expected = plain->outputs.items;
  pc_dtype dtype = expected->view.dtype;
  for (int64_t i = 0; i < pc_tensor_count(expected); i++) {
    pc_scalar got = pc_tensor_get(fast->outputs.items, i), want = pc_tensor_get(expected, i);
    uint64_t bits = pc_tensor_get(nearest, i).bits;
    bool may_differ = adds ? !got.is_undefined && !want.is_undefined &&
                                 pc_is_nan(dtype, got.bits) && pc_is_nan(dtype, want.bits)
                           : plain->bounds.mode == PC_MARK_ZEROS && want.is_undefined &&
                                 got.bits == bits && pc_float_decode(dtype, bits) != 0;
    if (!may_differ)
      check_same_element(got, want, &i, 1);
  }
  CHECK(fast->report.computed_nans || !plain->report.computed_nans);
  CHECK(fast->report.inexact_sums >= plain->report.inexact_sums);
  CHECK(fast->bounds.inexact.count >= plain->bounds.inexact.count);
  CHECK(fast->bounds.has_free_zeros || !plain->bounds.has_free_zeros);
  CHECK_EQUAL(fast->bounds.usable_math, plain->bounds.usable_math);
}

// As a subject, as a reference, and as the runs that then give the reference its tolerance. Says
// whether the reference's sums were exact.
static bool check_runs(const pc_function *function, const pc_tensors *inputs, bool adds) {
  static const pc_bound_mode modes[] = {PC_NEAREST, PC_LIKELY_LOW, PC_HIGHEST, PC_MARK_ZEROS};
  pc_tensors nearest = run_function(function, NULL, inputs, NULL);
  outcome ways[2] = {0};
  for (int i = -2; i < PC_COUNT_OF(modes); i++) {
    for (outcome *way = ways; way < ways + 2; way++) {
      pc_run_options options = {
          .bounds = i < 0 ? NULL : &way->bounds, .marks_nans = i == -1, .plain = way > ways};
      way->bounds.mode = modes[pc_max(i, 0)];
      pc_tensors_release(&way->outputs);
      CHECK_OK(pc_tensors_grow(&way->outputs, 1, &diag));
      CHECK_OK(pc_run_with(function, NULL, inputs->items, inputs->count, &options,
                           way->outputs.items, &way->report, &diag));
    }
    check_same_results(&ways[0], &ways[1], nearest.items, adds);
  }
  bool is_exact = !ways[0].bounds.inexact.count;
  for (int way = 0; way < 2; way++) {
    pc_tensors_release(&ways[way].outputs);
    pc_sum_bounds_release(&ways[way].bounds);
  }
  pc_tensors_release(&nearest);
  return is_exact;
}

Test(fast_reductions, agree_with_the_plain_way) {
  static const pc_fill_style styles[] = {PC_FILL_SMALL, PC_FILL_PRECISE, PC_FILL_SPECIAL,
                                         PC_FILL_EXTREMES, PC_FILL_ANY_BITS};
  uint64_t seed = 0;
  FOR_EACH_INSTRUCTION_SET() {
    for (int i = 0; i < 200; i++) {
      pc_random random = pc_random_for(seed++, 0);
      const char *text = draw_program(&random);
      pc_program *program = parse_program(text);
      const pc_function *function = main_function(program);
      pc_filler filler = {PC_PICK(&random, styles), 3, .random = random, .singled = 3, .terms = 4};
      pc_tensors inputs = {0};
      CHECK_OK(pc_tensors_grow(&inputs, 2, &diag));
      for (int k = 0; k < inputs.count; k++) {
        const pc_type *type = function->body->arguments.items[k]->type;
        CHECK_OK(pc_tensor_create(type->dtype, type->rank, type->shape, &inputs.items[k], &diag));
        pc_fill(&filler, &inputs.items[k].view);
      }
      bool is_exact = check_runs(function, &inputs, strstr(text, "addf"));
      CHECK(is_exact || filler.style != PC_FILL_SMALL || strstr(text, "bf16"));
      pc_tensors_release(&inputs);
      pc_program_free(program);
    }
  }
}
