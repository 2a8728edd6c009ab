// Arithmetic on many elements at once against each op's plain definition.
#include "check/inputs/fill.h"
#include "interp/exec/rounding/bound.h"
#include "interp/ops/arith.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/programs.h"

SUITE(bulk);

typedef struct outcome {
  pc_status status;
  pc_tensors outputs;
  pc_run_report report;
  pc_sum_bounds bounds;
} outcome;

static void run(const pc_function *function, const pc_tensors *inputs, pc_run_options options,
                outcome *result) {
  pc_tensors_release(&result->outputs);
  CHECK_OK(pc_tensors_grow(&result->outputs, pc_function_output_count(function), &diag));
  options.bounds = options.bounds ? &result->bounds : NULL;
  result->status = pc_run_with(function, NULL, inputs->items, inputs->count, &options,
                               result->outputs.items, &result->report, &diag);
}

static void check_same_outcome(const outcome *fast, const outcome *plain) {
  CHECK_EQUAL(fast->status, plain->status);
  if (plain->status != PC_OK)
    return;
  check_same_tensors(&fast->outputs, &plain->outputs);
  CHECK_EQUAL(fast->report.computed_nans, plain->report.computed_nans);
  CHECK_EQUAL(fast->bounds.inexact.count, plain->bounds.inexact.count);
  CHECK_EQUAL(fast->bounds.rounded_products.count, plain->bounds.rounded_products.count);
  CHECK_EQUAL(fast->bounds.usable_math, plain->bounds.usable_math);
  CHECK_EQUAL(fast->bounds.has_free_zeros, plain->bounds.has_free_zeros);
  CHECK_EQUAL(fast->bounds.divides_by_zero, plain->bounds.divides_by_zero);
}

// As a subject, as a reference, and as the runs that then give the reference its tolerance.
static void check_runs(const pc_function *function, const pc_tensors *inputs, unsigned math) {
  static const pc_bound_mode modes[] = {PC_NEAREST, PC_HIGHEST, PC_MARK_ZEROS};
  outcome ways[2] = {{.bounds.math = math}, {.bounds.math = math}};
  for (int i = -2; i < PC_COUNT_OF(modes); i++) {
    for (int way = 0; way < 2; way++) {
      ways[way].bounds.mode = modes[pc_max(i, 0)];
      run(function, inputs,
          (pc_run_options){
              .bounds = i < 0 ? NULL : &ways[way].bounds, .marks_nans = i == -1, .plain = way},
          &ways[way]);
    }
    check_same_outcome(&ways[0], &ways[1]);
  }
  for (int way = 0; way < 2; way++) {
    pc_tensors_release(&ways[way].outputs);
    pc_sum_bounds_release(&ways[way].bounds);
  }
}

static void check_program(const char *text) {
  static const pc_fill_style styles[] = {PC_FILL_SMALL, PC_FILL_PRECISE, PC_FILL_SPECIAL,
                                         PC_FILL_EXTREMES, PC_FILL_EXTREMES};
  pc_program *program = parse_program(text);
  const pc_function *function = main_function(program);
  for (int i = 0; i < PC_COUNT_OF(styles); i++) {
    pc_filler filler = {styles[i], 3, .random = pc_random_for(5, (uint64_t)i), .singled = 3};
    pc_tensors inputs = {0};
    CHECK_OK(pc_tensors_grow(&inputs, pc_function_input_count(function), &diag));
    for (int k = 0; k < inputs.count; k++) {
      const pc_type *type = function->body->arguments.items[k]->type;
      CHECK_OK(pc_tensor_create(type->dtype, type->rank, type->shape, &inputs.items[k], &diag));
      pc_fill(&filler, &inputs.items[k].view);
    }
    check_runs(function, &inputs, i + 1 == PC_COUNT_OF(styles) ? PC_MATH_FLUSH : 0);
    pc_tensors_release(&inputs);
  }
  pc_program_free(program);
}

static void check_tensor_ops(const char *dtype, int count, const char *ops) {
  FOR_EACH_INSTRUCTION_SET()
  check_program(text_of("!t = tensor<%dx%s>\n!flags = tensor<%dxi1>\n"
                        "func.func @main(%%a: !t, %%b: !t) -> !t {\n  %s\n  return %%r : !t\n}",
                        count, dtype, count, ops));
}

Test(bulk, ops_on_tensors_agree) {
  static const char *const floats[] = {"arith.addf %a, %b",
                                       "arith.subf %a, %b",
                                       "arith.mulf %a, %b",
                                       "arith.divf %a, %b",
                                       "arith.maximumf %a, %b",
                                       "arith.minimumf %a, %b",
                                       "arith.maxnumf %a, %b",
                                       "arith.minnumf %a, %b",
                                       "arith.negf %a",
                                       "math.exp %a",
                                       "math.sqrt %a",
                                       "arith.mulf %a, %b fastmath<nnan>",
                                       "arith.addf %a, %b fastmath<nsz>"};
  static const char *const integers[] = {"arith.addi %a, %b overflow<nsw>", "arith.muli %a, %b",
                                         "arith.divsi %a, %b", "arith.shli %a, %b"};
  for (int i = 0; i < PC_COUNT_OF(floats); i++) {
    check_tensor_ops("f32", 1100, text_of("%%r = %s : !t", floats[i]));
    check_tensor_ops(i % 2 ? "f16" : "f64", 150, text_of("%%r = %s : !t", floats[i]));
  }
  for (int i = 0; i < PC_COUNT_OF(integers); i++)
    check_tensor_ops(i % 2 ? "i8" : "i64", 150, text_of("%%r = %s : !t", integers[i]));
}

Test(bulk, narrow_integers_and_casts_agree) {
  static const char *const ops[] = {"addi", "subi", "muli", "maxsi", "minsi"};
  static const char *const types[] = {"i8", "i16", "i32"};
  for (int i = 0; i < PC_COUNT_OF(ops) * PC_COUNT_OF(types); i++)
    check_tensor_ops(types[i % 3], 150, text_of("%%r = arith.%s %%a, %%b : !t", ops[i / 3]));
  static const char *const casts[][3] = {{"extsi", "i8", "i16"},   {"extsi", "i8", "i32"},
                                         {"extsi", "i16", "i32"},  {"extf", "f16", "f32"},
                                         {"extf", "bf16", "f32"},  {"truncf", "f32", "f16"},
                                         {"truncf", "f32", "bf16"}};
  for (int i = 0; i < PC_COUNT_OF(casts); i++)
    check_program(text_of(
        "!a = tensor<37x%s>\n!r = tensor<30x37x%s>\n"
        "func.func @main(%%a: !a, %%r: !r) -> !r {\n"
        "  %%0 = linalg.generic {iterator_types = [\"parallel\", \"parallel\"], indexing_maps =\n"
        "      [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]}\n"
        "      ins(%%a : !a) outs(%%r : !r) {\n  ^bb0(%%x: %s, %%o: %s):\n"
        "    %%v = arith.%s %%x : %s to %s\n    linalg.yield %%v : %s\n  } -> !r\n"
        "  return %%0 : !r\n}",
        casts[i][1], casts[i][2], casts[i][1], casts[i][2], casts[i][0], casts[i][1], casts[i][2],
        casts[i][2]));
}

Test(bulk, a_flipped_filter_agrees) {
  static const char *const types[] = {"i8", "f16", "f32", "f64"};
  for (int i = 0; i < 12; i++) {
    int side = 2 + i / 4 * 2;
    check_program(text_of(
        "!t = tensor<37x%dx%dx%s>\nfunc.func @main(%%a: !t) -> !t {\n"
        "  %%last = arith.constant %d : index\n  %%empty = tensor.empty() : !t\n"
        "  %%r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>],\n"
        "      iterator_types = [\"parallel\", \"parallel\", \"parallel\"]} outs(%%empty : !t) {\n"
        "  ^bb0(%%o: %s):\n %%i = linalg.index 0 : index\n"
        " %%j = linalg.index 1 : index\n %%k = linalg.index 2 : index\n"
        " %%y = arith.subi %%last, %%j : index\n %%x = arith.subi %%last, %%k : index\n"
        " %%v = tensor.extract %%a[%%i, %%y, %%x] : !t\n linalg.yield %%v : %s\n"
        "  } -> !t\n  return %%r : !t\n}",
        side, side, types[i % 4], side - 1, types[i % 4], types[i % 4]));
  }
}

Test(bulk, every_comparison_agrees) {
  static const char *const predicates[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                           "one",   "ord", "ueq", "ugt", "uge", "ult",
                                           "ule",   "une", "uno", "true"};
  for (int i = 0; i < PC_COUNT_OF(predicates); i++)
    check_tensor_ops("f32", 300,
                     text_of("%%c = arith.cmpf %s, %%a, %%b : !t\n  %%n = arith.negf %%a : !t\n"
                             "  %%r = arith.select %%c, %%a, %%n : !flags, !t",
                             predicates[i]));
}

static const char *generic(const char *maps, const char *iterators, const char *operands,
                           const char *body) {
  return text_of("linalg.generic {indexing_maps = [%s], iterator_types = [%s]}\n    %s {\n"
                 "  ^bb0(%%x: f32, %%y: f32, %%o: f32):\n    %s\n    linalg.yield %%v : f32\n  }",
                 maps, iterators, operands, body);
}

static const char *const bodies[] = {
    "%s = arith.addf %x, %y : f32\n %v = arith.maximumf %s, %scalar : f32",
    "%c = arith.cmpf ugt, %x, %o : f32\n %v = arith.select %c, %x, %o : f32",
    // Poison in some blocks, which is not always chosen.
    "%n = arith.fptosi %x : f32 to i16\n %f = arith.sitofp %n : i16 to f32\n"
    "%z = arith.constant 0.0 : f32\n %c = arith.cmpf olt, %y, %z : f32\n"
    "%v = arith.select %c, %f, %o : f32",
    "%i = linalg.index 0 : index\n %j = linalg.index 1 : index\n %k = linalg.index 2 : index\n"
    "%p = arith.muli %i, %j : index\n %q = arith.xori %p, %k : index\n"
    "%n = arith.index_cast %q : index to i32\n %v = arith.sitofp %n : i32 to f32",
    // Poison at a reduction's first step alone.
    "%k = linalg.index 2 : index\n %one = arith.constant 1 : index\n"
    "%p = arith.subi %k, %one overflow<nuw> : index\n %n = arith.index_cast %p : index to i32\n"
    "%f = arith.sitofp %n : i32 to f32\n %v = arith.maximumf %f, %o : f32",
    // Undefined behaviour where there is a zero.
    ("%n = arith.bitcast %x : f32 to i32\n %q = arith.divui %n, %n : i32\n"
     "%v = arith.bitcast %q : i32 to f32")};

Test(bulk, bodies_agree_under_every_kind_of_map) {
  static const struct {
    const char *maps[3], *iterators, *shapes[3];
  } nests[] = {
      {{"i, j, k", "k", "i, j, k"}, "\"parallel\"", {"3x50x7", "7", "3x50x7"}},
      {{"k, 2 * j + 1, i", "j, i", "j, k, i"}, "\"parallel\"", {"7x100x3", "50x3", "50x7x3"}},
      {{"i, 2 * j + k", "k", "i, j"}, "\"reduction\"", {"35x61", "2", "35x30"}}};
  for (int n = 0; n < PC_COUNT_OF(nests); n++) {
    const char *const *maps = nests[n].maps, *const *shapes = nests[n].shapes;
    for (int i = 0; i < PC_COUNT_OF(bodies); i++)
      check_program(
          text_of("!a = tensor<%sxf32>\n!b = tensor<%sxf32>\n!c = tensor<%sxf32>\n"
                  "func.func @main(%%a: !a, %%b: !b, %%start: !c, %%scalar: f32) -> !c {\n"
                  "  %%empty = tensor.empty() : !c\n  %%r = %s -> !c\n  return %%r : !c\n}",
                  shapes[0], shapes[1], shapes[2],
                  generic(text_of("affine_map<(i, j, k) -> (%s)>, affine_map<(i, j, k) -> (%s)>, "
                                  "affine_map<(i, j, k) -> (%s)>",
                                  maps[0], maps[1], maps[2]),
                          text_of("\"parallel\", \"parallel\", %s", nests[n].iterators),
                          text_of("ins(%%a, %%b : !a, !b) outs(%s : !c)",
                                  i == 0 || (i == 1 && n == 0) ? "%empty" : "%start"),
                          bodies[i])));
  }
}

Test(bulk, a_memref_that_is_read_and_written_agrees) {
  for (int shift = 0; shift < 3; shift++)
    check_program(
        text_of("!from = memref<1100xf32, strided<[1], offset: 1>>\n"
                "!to = memref<1100xf32, strided<[1], offset: %d>>\n#same = affine_map<(i) -> (i)>\n"
                "func.func @main(%%m: memref<1102xf32>, %%scalar: f32) {\n"
                "  %%from = memref.subview %%m[1] [1100] [1] : memref<1102xf32> to !from\n"
                "  %%to = memref.subview %%m[%d] [1100] [1] : memref<1102xf32> to !to\n"
                "  %s\n  return\n}",
                shift, shift,
                generic("#same, #same, #same", "\"parallel\"",
                        "ins(%from, %from : !from, !from) outs(%to : !to)", bodies[0])));
}

Test(bulk, a_bias_that_joins_a_sum_gets_the_same_bounds) {
  check_program("!t = tensor<12x12xf32>\n"
                "func.func @main(%bias: !t, %unused: f32, %a: !t, %b: !t, %c: !t) -> !t {\n"
                "  %sums = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t\n"
                "  %r = arith.addf %sums, %bias : !t\n  return %r : !t\n}");
}

Test(bulk, extracts_at_linear_indices_agree) {
  // The first is a flip. Later ones leave the tensor, are not linear, or have a promise that fails.
  static const char *const indices[] = {
      "%x = arith.subi %six, %j : index",
      "%t = arith.muli %two, %i : index\n %x = arith.subi %six, %t : index",
      "%t = arith.muli %i, %two : index\n %x = arith.addi %t, %two : index",
      "%x = arith.addi %two, %two : index",
      "%x = arith.addi %i, %j : index",
      "%x = arith.subi %two, %j : index",
      ("%t = arith.subi %j, %j : index\n %u = arith.muli %i, %i : index\n"
       " %x = arith.addi %t, %u : index"),
      "%t = arith.subi %j, %two overflow<nuw> : index\n %x = arith.addi %t, %two : index",
      "%u = arith.divui %two, %j : index\n %x = arith.subi %six, %j : index"};
  for (int i = 0; i < 2 * PC_COUNT_OF(indices); i++)
    check_program(text_of(
        "!t = tensor<3x7x7xf16>\nfunc.func @main(%%a: !t) -> !t {\n"
        "  %%six = arith.constant 6 : index\n  %%empty = tensor.empty() : !t\n"
        "  %%r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k, j)>],\n"
        "      iterator_types = [\"parallel\", \"parallel\", \"parallel\"]} outs(%s : !t) {\n"
        "  ^bb0(%%o: f16):\n %%two = arith.constant 2 : index\n %%i = linalg.index 0 : index\n"
        " %%j = linalg.index 1 : index\n %%k = linalg.index 2 : index\n %s\n"
        " %%v = tensor.extract %%a[%%i, %%x, %%k] : !t\n linalg.yield %%v : f16\n"
        "  } -> !t\n  return %%r : !t\n}",
        i % 2 ? "%a" : "%empty", indices[i / 2]));
}

Test(bulk, contractions_with_zero_points_agree) {
  static const char *const factors[] = {
      "%l = arith.subi %xs, %z : i32\n %r = arith.subi %ys, %outer : i32",
      "%l = arith.subi %xu, %inner : i32\n %r = arith.subi %ys, %narrow_s : i32",
      "%l = arith.subi %yu, %narrow_u : i32\n %r = arith.subi %xs, %huge : i32",
      // These are no such contractions.
      "%l = arith.subi %z, %xs : i32\n %r = arith.subi %ys, %z : i32",
      "%l = arith.subi %xs, %z : i32\n %r = arith.subi %xs, %outer : i32",
      "%l = arith.subi %xs, %ys : i32\n %r = arith.subi %ys, %z : i32",
      "%l = arith.subi %xs, %o : i32\n %r = arith.subi %ys, %z : i32",
      "%l = arith.subi %xs, %z overflow<nuw> : i32\n %r = arith.subi %ys, %z : i32"};
  for (int i = 0; i < PC_COUNT_OF(factors); i++)
    check_program(text_of(
        "!a = tensor<9x21xi8>\n!b = tensor<17x5xi8>\n!c = tensor<9x17xi32>\n"
        "func.func @main(%%a: !a, %%b: !b, %%start: !c, %%point: i32, %%narrow: i8) -> !c {\n"
        "  %%outer = arith.constant -128 : i32\n  %%sums = linalg.generic {indexing_maps = [\n"
        "      affine_map<(i, j, k) -> (i, j + k)>, affine_map<(i, j, k) -> (j, k)>,\n"
        "      affine_map<(i, j, k) -> ()>, affine_map<(i, j, k) -> (i, j)>],\n"
        "      iterator_types = [\"parallel\", \"parallel\", \"reduction\"]}\n"
        "      ins(%%a, %%b, %%point : !a, !b, i32) outs(%%start : !c) {\n"
        "  ^bb0(%%x: i8, %%y: i8, %%z: i32, %%o: i32):\n"
        " %%inner = arith.constant 255 : i32\n %%huge = arith.constant 2000000000 : i32\n"
        " %%xs = arith.extsi %%x : i8 to i32\n %%xu = arith.extui %%x : i8 to i32\n"
        " %%ys = arith.extsi %%y : i8 to i32\n %%yu = arith.extui %%y : i8 to i32\n"
        " %%narrow_s = arith.extsi %%narrow : i8 to i32\n"
        " %%narrow_u = arith.extui %%narrow : i8 to i32\n %s\n"
        " %%p = arith.muli %%l, %%r : i32\n %%v = arith.addi %%p, %%o : i32\n"
        " linalg.yield %%v : i32\n  } -> !c\n  return %%sums : !c\n}",
        factors[i]));
  check_program("!a = tensor<2x9x9x5xi8>\n!b = tensor<3x3x5x7xi8>\n!c = tensor<2x7x7x7xi32>\n"
                "func.func @main(%a: !a, %b: !b, %za: i32, %zb: i32, %c: !c) -> !c {\n"
                "  %r = linalg.conv_2d_nhwc_hwcf_q ins(%a, %b, %za, %zb : !a, !b, i32, i32)\n"
                "      outs(%c : !c) -> !c\n  return %r : !c\n}");
}

// The loop must give the definition's results, unless one of those is unusual.
static void check_loop(pc_arith arith, const uint64_t *left, const uint64_t *right, int count) {
  uint64_t results[64];
  bool is_done = pc_arith_loop_for(&arith)(&arith, left, right, results, count), is_usual = true;
  for (int i = 0; i < count; i++) {
    pc_scalar result;
    pc_arith_apply(&arith, (pc_scalar){.bits = left[i]}, (pc_scalar){.bits = right[i]}, &result);
    is_usual &= !result.is_undefined && !pc_is_nan(arith.to, result.bits);
    CHECK(!is_done || results[i] == result.bits);
  }
  CHECK_EQUAL(is_done, is_usual);
}

Test(bulk, the_loops_of_threads_agree) {
  FOR_EACH_INSTRUCTION_SET() {
    pc_random random = pc_random_for(6, 0);
    for (uint64_t first = 0; first <= UINT16_MAX; first += 32) {
      uint64_t halves[32], a[32], b[32], sums[32];
      int count = 1 + pc_below(&random, 32);
      for (int i = 0; i < 32; i++) {
        halves[i] = first + (uint64_t)i;
        a[i] = (uint64_t)((int64_t)pc_random_bits(&random) >> pc_below(&random, 4));
        b[i] = (uint64_t)((int64_t)pc_random_bits(&random) >> pc_below(&random, 4));
      }
      check_loop((pc_arith){PC_OP_EXTF, PC_F16, .to = PC_F32}, halves, halves, 32);
      check_loop((pc_arith){PC_OP_ADDI, PC_INDEX, PC_INDEX, .flags = PC_FLAG_NSW}, a, b, count);
      pc_kernels_in_use()->add_scaled(sums, NULL, first, a, b[0], count);
      pc_kernels_in_use()->add_scaled(sums, sums, first, b, a[0], count);
      for (int i = 0; i < count; i++)
        CHECK(sums[i] == first + a[i] * b[0] + b[i] * a[0]);
    }
  }
}
