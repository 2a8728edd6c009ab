// Converting and measuring in bulk, against one element at a time.
#include "check/support/random.h"
#include "interp/fast/convert.h"
#include "tests/contractions/problems.h"

#include <math.h>

SUITE(conversions);

enum { HALVES = 1 << 16 };
static const pc_dtype halves[] = {PC_F16, PC_BF16};

Test(conversions, every_16_bit_float_widens_exactly) {
  static uint16_t all[HALVES];
  static double wide[HALVES];
  for (int i = 0; i < HALVES; i++)
    all[i] = (uint16_t)i;
  FOR_EACH_INSTRUCTION_SET() for (int type = 0; type < 2; type++) {
    pc_convert(wide, PC_F64, all, halves[type], HALVES);
    for (int i = 0; i < HALVES; i++)
      CHECK(isnan(wide[i]) ? pc_is_nan(halves[type], all[i])
                           : pc_float_encode(PC_F64, wide[i]) ==
                                 pc_float_encode(PC_F64, pc_float_decode(halves[type], all[i])));
  }
}

Test(conversions, f16_converts_alike_in_runs_of_any_length) {
  static uint16_t all[HALVES], narrow[HALVES];
  static float wide[HALVES];
  for (int i = 0; i < HALVES; i++)
    all[i] = (uint16_t)i;
  FOR_EACH_INSTRUCTION_SET() for (int length = 1; length <= 19; length += 3) {
    for (int i = 0; i < HALVES; i += length) {
      int64_t count = pc_min(length, HALVES - i);
      pc_convert(wide + i, PC_F32, all + i, PC_F16, count);
      pc_convert(narrow + i, PC_F16, wide + i, PC_F32, count);
    }
    for (int i = 0; i < HALVES; i++) {
      CHECK(pc_is_nan(PC_F16, all[i]) || wide[i] == pc_float_decode(PC_F16, all[i]));
      CHECK_EQUAL(narrow[i], pc_is_nan(PC_F16, all[i]) ? 0x7E00 : all[i]);
    }
  }
}

Test(conversions, floats_round_alike_at_and_beside_every_tie) {
  enum { COUNT = 1 << 20 };
  static uint32_t floats[COUNT];
  static uint16_t narrow[COUNT];
  FOR_EACH_INSTRUCTION_SET() for (int type = 0; type < 2; type++) {
    for (int turn = 0; turn < 3; turn++) {
      int beside = turn - 1;
      for (uint32_t i = 0; i < COUNT; i++)
        floats[i] = (i << 12) + (uint32_t)beside;
      pc_convert(narrow, halves[type], floats, PC_F32, COUNT);
      for (int i = 0; i < COUNT; i++)
        CHECK_EQUAL(narrow[i], pc_float_encode(halves[type], pc_float_decode(PC_F32, floats[i])));
    }
  }
}

Test(conversions, one_odd_element_anywhere_shows_in_the_measure) {
  enum { COUNT = 300000 };
  static uint64_t data[COUNT];
  const pc_dtype dtypes[] = {PC_F16, PC_BF16, PC_F32, PC_F64, PC_F8E5M2};
  const double odd[] = {-0.0, 0.375, -96, 0x1p-16, NAN, -INFINITY};
  pc_random random = pc_random_for(8, 0);
  FOR_EACH_INSTRUCTION_SET() for (int i = 0; i < 90; i++) {
    pc_dtype dtype = dtypes[i % PC_COUNT_OF(dtypes)];
    double value = odd[i % PC_COUNT_OF(odd)];
    int64_t count = pc_between(&random, 3, i % 7 ? 5000 : COUNT);
    for (int64_t k = 0; k < count; k++)
      pc_store_bits(data, pc_dtype_size(dtype), k, pc_float_encode(dtype, k % 3 == 1 ? 0 : 6));
    int64_t place = i % 4 ? pc_between(&random, 1, count - 1) : count - 1;
    pc_store_bits(data, pc_dtype_size(dtype), place, pc_float_encode(dtype, value));
    pc_measure measure = pc_measure_elements(data, dtype, count);
    CHECK(measure.largest == (value == -96 ? 96 : 6));
    CHECK(measure.quantum == (value == 0.375 ? 0.125 : value == 0x1p-16 ? value : 2));
    CHECK_EQUAL(measure.has_negative_zero, value == 0);
    CHECK_EQUAL(measure.has_nonfinite, !isfinite(value));
  }
  CHECK(pc_measure_elements((int32_t[]){INT32_MIN}, PC_I32, 1).largest == 0x1p31);
  CHECK(pc_measure_elements((int32_t[]){-16777217}, PC_I32, 1).largest >= 16777217);
}

// The memory has no byte to spare, so a sanitizer sees a vector that runs over.
static void check_conversion(pc_dtype to, pc_dtype from, int64_t count, pc_random *random) {
  int64_t values[40], end = to == PC_I8 || from == PC_I8 ? 127 : 256, largest = 0;
  void *source = calloc((size_t)count, pc_dtype_size(from));
  void *target = malloc((size_t)count * pc_dtype_size(to));
  CHECK(source && target);
  for (int64_t i = 0; i < count; i++) {
    values[i] = pc_between(random, -end, end);
    largest = pc_max(largest, labs(values[i]));
    pc_store_bits(source, pc_dtype_size(from), i, pc_scalar_from_int(from, values[i]));
  }
  pc_convert(target, to, source, from, count);
  for (int64_t i = 0; i < count; i++)
    CHECK_EQUAL(pc_load_bits(target, pc_dtype_size(to), i), pc_scalar_from_int(to, values[i]));
  CHECK(pc_measure_elements(source, from, count).largest == (double)largest);
  free(source);
  free(target);
}

Test(conversions, integers_pass_between_any_two_types_in_runs_of_any_length) {
  pc_random random = pc_random_for(9, 0);
  FOR_EACH_INSTRUCTION_SET()
  for (pc_dtype to = PC_I8; to <= PC_F64; to++)
    for (pc_dtype from = PC_I8; from <= PC_F64; from++)
      for (int count = 1; count <= 40; count++)
        check_conversion(to, from, count, &random);
}

static const char *result_of(const char *text, const char *const *values) {
  pc_program *program = parse_program(text);
  pc_tensors inputs = parse_inputs(main_function(program), values);
  pc_tensors outputs = run_function(main_function(program), NULL, &inputs, NULL);
  const char *result = tensor_text(&outputs.items[outputs.count - 1]);
  pc_tensors_release(&outputs);
  pc_tensors_release(&inputs);
  pc_program_free(program);
  return result;
}

Test(conversions, a_cast_in_a_generic_obeys_its_maps) {
  const char *text =
      "func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xbf16>) -> tensor<2x2xbf16> {\n"
      "  %0 = linalg.generic {iterator_types = [\"parallel\", \"parallel\"], indexing_maps =\n"
      "      [affine_map<(i, j) -> (i, j)>, affine_map<(k, l) -> (k, l)>]}\n"
      "      ins(%a : tensor<2x2xf32>) outs(%b : tensor<2x2xbf16>) {\n"
      "  ^bb0(%x: f32, %y: bf16):\n"
      "    %z = arith.truncf %x : f32 to bf16\n    linalg.yield %z : bf16\n"
      "  } -> tensor<2x2xbf16>\n  return %0 : tensor<2x2xbf16>\n}";
  const char *values[] = {"2x2xf32=1 2 3 257", "2x2xbf16=9"};
  CHECK_TEXT(result_of(text, values), "2x2xbf16=[1 2][3 256]");
  CHECK_TEXT(result_of(replaced(text, "-> (k, l)", "-> (l, k)"), values), "2x2xbf16=[1 3][2 256]");
  CHECK_TEXT(result_of(replaced(text, "yield %z", "yield %y"), values), "2x2xbf16=[9 9][9 9]");
}

// The start and the sums are each used again, so both have to be made.
Test(conversions, ops_around_a_contraction_are_skipped_only_if_nothing_else_needs_them) {
  const char *text =
      replaced("func.func @main(%a: TYPE) -> (tensor<32x32xbf16>, f32) {\n"
               "  %one = arith.constant 1.0 : f32\n  %i = arith.constant 31 : index\n"
               "  %start = linalg.fill ins(%one : f32) outs(%a : TYPE) -> TYPE\n"
               "  %sums = linalg.matmul ins(%a, %a : TYPE, TYPE) outs(%start : TYPE) -> TYPE\n"
               "  %narrow = arith.truncf %sums : TYPE to tensor<32x32xbf16>\n"
               "  %x = tensor.extract %sums[%i, %i] : TYPE\n"
               "  return %narrow, %x : tensor<32x32xbf16>, f32\n}",
               "TYPE", "tensor<32x32xf32>");
  const char *values[] = {"32x32xf32=3"};
  CHECK_TEXT(result_of(text, values), "f32=289");
  CHECK_TEXT(result_of(replaced(text, "extract %sums", "extract %start"), values), "f32=1");
}
