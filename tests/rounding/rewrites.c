// `padcheck diff` with no inputs given, on rewrites that only some kind of data tells apart, and on
// those that the flags permit.
#include "tests/support/shell.h"

SCRATCH_SUITE(rewrites);

enum { AGREES, WRONG };

// Each has the arguments %a, %b and %c, and gives %r. In the texts V stands for their type.
static json_t *diff_as(int exit_code, const char *type, const char *result, const char *before,
                       const char *after, const char *options) {
  for (int i = 0; i < 2; i++)
    write_file(i ? "after.mlir" : "before.mlir",
               replaced(text_of("func.func @main(%%a: V, %%b: V, %%c: V) -> %s {\n%s\n"
                                "return %%r : %s\n}\n",
                                result, i ? after : before, result),
                        "V", type));
  return shell_json(exit_code, text_of("padcheck diff before.mlir after.mlir --json %s", options));
}

static void diff(int exit_code, const char *before, const char *after) {
  diff_as(exit_code, "vector<64xf32>", "V", before, after, "");
}

// `before` has FLAGS on its ops. Only `permits` makes `after` right.
static void check_flag(const char *permits, const char *before, const char *after) {
  static const char *const all[] = {"contract", "reassoc", "nnan", "ninf", "nsz", "arcp", "afn"};
  diff(AGREES, replaced(before, "FLAGS", text_of("fastmath<%s>", permits)), after);
  diff(AGREES, replaced(before, "FLAGS", "fastmath<fast>"), after);
  diff(WRONG, replaced(before, "FLAGS", ""), after);
  const char *others = "";
  for (int i = 0; i < PC_COUNT_OF(all); i++) {
    // These three overlap: each allows some small errors.
    bool is_near = strstr("contract arcp", permits) && strstr("reassoc afn", all[i]);
    if (strncmp(permits, all[i], strlen(all[i])) != 0 && !is_near)
      others = text_of("%s%s%s", others, *others ? "," : "", all[i]);
  }
  diff(WRONG, replaced(before, "FLAGS", text_of("fastmath<%s>", others)), after);
}

#define ZERO "%z = arith.constant dense<0.0> : V\n"
#define MULTIPLY_ADD "%m = arith.mulf %a, %b FLAGS : V\n%r = arith.addf %m, %c FLAGS : V"
#define FUSED "%r = vector.fma %a, %b, %c : V"
#define LEFT_FIRST "%s = arith.addf %a, %b FLAGS : V\n%r = arith.addf %s, %c FLAGS : V"
#define RIGHT_FIRST "%s = arith.addf %b, %c : V\n%r = arith.addf %a, %s : V"

Test(rewrites, contract_permits_fusing) {
  check_flag("contract", MULTIPLY_ADD, FUSED);
  // Both ops need the flag.
  diff(WRONG, replaced(replaced(MULTIPLY_ADD, "%b FLAGS", "%b"), "FLAGS", "fastmath<contract>"),
       FUSED);
}

Test(rewrites, reassoc_permits_regrouping) {
  check_flag("reassoc", LEFT_FIRST, RIGHT_FIRST);
  check_flag("reassoc", replaced(LEFT_FIRST, "addf", "mulf"),
             replaced(RIGHT_FIRST, "addf", "mulf"));
  diff(WRONG, replaced(LEFT_FIRST, "FLAGS", "fastmath<fast>"),
       replaced(RIGHT_FIRST, "addf %a", "subf %a"));
}

Test(rewrites, arcp_permits_a_reciprocal) {
  check_flag("arcp", "%r = arith.divf %a, %b FLAGS : V",
             "%one = arith.constant dense<1.0> : V\n%i = arith.divf %one, %b : V\n"
             "%r = arith.mulf %a, %i : V");
}

Test(rewrites, nsz_frees_the_sign_of_a_zero) {
  check_flag("nsz", ZERO "%r = arith.addf %a, %z FLAGS : V", ZERO "%r = arith.subf %a, %z : V");
}

Test(rewrites, nnan_and_ninf_make_poison) {
  check_flag("nnan", "%r = arith.subf %a, %a FLAGS : V", "%r = arith.constant dense<0.0> : V");
  check_flag("ninf", "%r = arith.minimumf %a, %a FLAGS : V",
             "%most = arith.constant dense<0x7F7FFFFF> : V\n%r = arith.minimumf %a, %most : V");
  diff(WRONG, "%r = arith.addf %a, %b : V", "%r = arith.addf %a, %b fastmath<nnan> : V");
}

Test(rewrites, declared_math_stands_for_flags) {
  const char *const rows[][3] = {{MULTIPLY_ADD, FUSED, "fma"},
                                 {LEFT_FIRST, RIGHT_FIRST, "reassoc"}};
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    const char *plain = replaced(rows[i][0], "FLAGS", "");
    CHECK_TEXT(json_text_field(diff_as(WRONG, "vector<64xf32>", "V", plain, rows[i][1], ""),
                               "fitting_math"),
               rows[i][2]);
    diff_as(AGREES, "vector<64xf32>", "V", plain, rows[i][1], text_of("--math=%s", rows[i][2]));
  }
}

Test(rewrites, data_meets_constants_and_ties) {
  const char *threshold = "%t = arith.constant dense<0.37> : V\n%p = arith.cmpf ogt, %a, %t : V\n"
                          "%r = arith.select %p, %b, %c : vector<64xi1>, V";
  diff(WRONG, threshold, replaced(threshold, "ogt", "oge"));
  const char *token = "%t = arith.constant dense<50256> : V\n%p = arith.cmpi eq, %a, %t : V\n"
                      "%r = arith.select %p, %b, %c : vector<64xi1>, V";
  diff_as(WRONG, "vector<64xi32>", "V", token, replaced(token, "50256", "50257"), "");
  diff_as(WRONG, "vector<64xf64>", "vector<64xf16>", "%r = arith.truncf %a : V to vector<64xf16>",
          "%h = arith.truncf %a : V to vector<64xf32>\n"
          "%r = arith.truncf %h : vector<64xf32> to vector<64xf16>",
          "");
}

Test(rewrites, data_reaches_the_ends_of_a_type) {
  const char *largest = "%i = arith.constant 0xFF800000 : f32\n"
                        "%r = vector.reduction <maximumf>, %a, %i : V into f32";
  diff_as(WRONG, "vector<64xf32>", "f32", largest, replaced(largest, "0xFF8", "0xFF7"), "");
  diff_as(WRONG, "vector<64xi1>", "i1", "%r = vector.reduction <and>, %a : V into i1",
          "%r = arith.constant false", "");
  diff_as(WRONG, "f32", "V", "%r = arith.maximumf %a, %b : V", "%r = arith.maxnumf %a, %b : V", "");
}

Test(rewrites, any_part_of_a_long_row_gets_to_hold_its_maximum) {
  const char *part = "%p = vector.extract_strided_slice %a {offsets = [0], sizes = [2999],\n"
                     "  strides = [1]} : V to vector<2999xf32>\n"
                     "%r = vector.reduction <maxnumf>, %p : vector<2999xf32> into f32";
  const char *whole = "%r = vector.reduction <maxnumf>, %a : V into f32";
  diff_as(WRONG, "vector<3000xf32>", "f32", whole, part, "");
  diff_as(WRONG, "vector<3000xf32>", "f32", whole, replaced(part, "[0]", "[1]"), "");
}

#define SQUARE "tensor<24x24xf32>"
#define NARROW(name)                                                                               \
  "%n = arith.truncf " name " : V to tensor<24x24xbf16>\n"                                         \
  "%w = arith.extf %n : tensor<24x24xbf16> to V\n"

static const char *matmul(const char *result, const char *inputs, const char *start) {
  return text_of("%s = linalg.matmul ins(%s : V, V) outs(%s : V) -> V\n", result, inputs, start);
}

Test(rewrites, each_operand_of_a_contraction_keeps_its_bits) {
  const char *plain = matmul("%r", "%a, %b", "%c");
  diff_as(WRONG, SQUARE, "V", plain, text_of("%s%s", NARROW("%a"), matmul("%r", "%w, %b", "%c")),
          "");
  diff_as(WRONG, SQUARE, "V", plain, text_of("%s%s", NARROW("%b"), matmul("%r", "%a, %w", "%c")),
          "");
  diff_as(WRONG, SQUARE, "V", plain, text_of("%s%s", NARROW("%c"), matmul("%r", "%a, %b", "%w")),
          "");
  diff_as(WRONG, SQUARE, "V", plain, text_of("%s%s", NARROW("%a"), matmul("%r", "%w, %b", "%c")),
          "--math=tf32");
}

Test(rewrites, a_bias_may_be_added_first_or_last) {
  const char *first = matmul("%s", "%a, %b", "%c"), *then = matmul("%r", "%s, %b", "%z");
  const char *last = text_of("%s%%s = arith.addf %%p, %%c : V\n", matmul("%p", "%a, %b", "%z"));
  first = text_of("%s%s", ZERO, first);
  last = text_of("%s%s", ZERO, last);
  for (int i = 0; i < 2; i++) {
    const char *before = i ? first : last, *after = i ? last : first;
    diff_as(AGREES, SQUARE, "V", replaced(before, "%s", "%r"), replaced(after, "%s", "%r"), "");
    diff_as(AGREES, SQUARE, "V", text_of("%s%s", before, then), text_of("%s%s", after, then), "");
  }
  diff_as(WRONG, SQUARE, "V", text_of("%s%s", first, then),
          text_of("%s%s%s", first, NARROW("%s"), matmul("%r", "%w, %b", "%z")), "");
}

Test(rewrites, a_narrower_accumulator_fails_and_a_wider_one_passes) {
  const char *narrow = ZERO "%r = linalg.matmul ins(%a, %b : V, V) outs(%z : V) -> V";
  const char *wide = replaced("%z = arith.constant dense<0.0> : W\n"
                              "%s = linalg.matmul ins(%a, %b : V, V) outs(%z : W) -> W\n"
                              "%r = arith.truncf %s : W to V",
                              "W", "tensor<48x48xf32>");
  static const char *const types[] = {"tensor<48x48xf16>", "tensor<48x48xbf16>"};
  for (int i = 0; i < PC_COUNT_OF(types); i++) {
    diff_as(WRONG, types[i], "V", wide, narrow, "");
    diff_as(AGREES, types[i], "V", wide, narrow, "--math=partial16");
    diff_as(AGREES, types[i], "V", narrow, wide, "");
  }
}

static const char *sum_of(const char *result, const char *source, const char *map) {
  return text_of("%%z%s = arith.constant dense<0.0> : tensor<bf16>\n"
                 "%%t%s = linalg.generic {iterator_types = [\"reduction\"],\n"
                 "  indexing_maps = [affine_map<(k) -> (%s)>, affine_map<(k) -> (k)>,\n"
                 "                   affine_map<(k) -> ()>]}\n"
                 "  ins(%s, %%b : V, V) outs(%%z%s : tensor<bf16>) {\n"
                 "^bb0(%%x: bf16, %%unused: bf16, %%sum: bf16):\n"
                 "  %%next = arith.addf %%sum, %%x : bf16\n  linalg.yield %%next : bf16\n"
                 "} -> tensor<bf16>\n%%%s = tensor.extract %%t%s[] : tensor<bf16>\n",
                 result, result, map, source, result, result, result);
}

Test(rewrites, a_plain_reduction_has_no_order_but_needs_every_term) {
  const char *type = "tensor<2000xbf16>", *forwards = sum_of("r", "%a", "k");
  diff_as(AGREES, type, "bf16", forwards, sum_of("r", "%a", "1999 - k"), "");
  diff_as(WRONG, type, "bf16", forwards,
          text_of("%%i = arith.constant 1999 : index\n%%o = arith.constant 0.0 : bf16\n"
                  "%%less = tensor.insert %%o into %%a[%%i] : V\n%s",
                  sum_of("r", "%less", "k")),
          "");
  const char *divide = "%j = arith.constant 0 : index\n%y = tensor.extract %c[%j] : V\n"
                       "%r = arith.divf %y, %s : bf16";
  diff_as(AGREES, type, "bf16", text_of("%s%s", sum_of("s", "%a", "k"), divide),
          text_of("%s%s", sum_of("s", "%a", "1999 - k"), divide), "");
}

Test(rewrites, an_empty_sum_may_turn_a_negative_zero_positive) {
  const char *sum = "%z = arith.constant dense<-0.0> : tensor<f32>\n"
                    "%r = linalg.dot ins(%a, %b : V, V) outs(%z : tensor<f32>) -> tensor<f32>";
  diff_as(AGREES, "tensor<0xf32>", "tensor<f32>", sum, replaced(sum, "-0.0", "0.0"), "");
  diff_as(WRONG, "tensor<0xf32>", "tensor<f32>", sum, replaced(sum, "-0.0", "1.0"), "");
}

// Tiling gives each partial sum a start of +0, so it loses a -0 that no term was added to.
Test(rewrites, every_form_of_sum_frees_the_sign_of_its_zero) {
  static const char *const tensor_sums[] = {
      "%r = linalg.reduce { arith.addf } ins(%a : V) outs(%z : tensor<f32>) dimensions = [0]",
      "%r = linalg.reduce ins(%a : V) outs(%z : tensor<f32>) dimensions = [0]\n"
      "(%x: f32, %s: f32) {\n%q = arith.mulf %x, %x : f32\n%t = arith.addf %q, %s : f32\n"
      "linalg.yield %t : f32\n}"};
  for (int i = 0; i < PC_COUNT_OF(tensor_sums); i++) {
    const char *sum = text_of("%%z = arith.constant dense<-0.0> : tensor<f32>\n%s", tensor_sums[i]);
    diff_as(AGREES, "tensor<?xf32>", "tensor<f32>", sum, replaced(sum, "-0.0", "0.0"), "");
    diff_as(WRONG, "tensor<0xf32>", "tensor<f32>", sum, replaced(sum, "-0.0", "1.0"), "");
  }
  static const char *const vector_sums[] = {
      "vector.reduction <add>, %a, %z : V into f32",
      "vector.multi_reduction <add>, %a, %z [0] : V to f32",
      ("vector.contract {iterator_types = [\"reduction\"], indexing_maps = [affine_map<(k) -> (k)>,"
       " affine_map<(k) -> (k)>, affine_map<(k) -> ()>]} %a, %b, %z : V, V into f32")};
  for (int i = 0; i < 2 * PC_COUNT_OF(vector_sums); i++) {
    const char *sum = text_of("%%z = arith.constant -0.0 : f32\n"
                              "%%m = vector.constant_mask [%d] : vector<2xi1>\n"
                              "%%r = vector.mask %%m { %s } : vector<2xi1> -> f32",
                              i % 2, vector_sums[i / 2]);
    diff_as(AGREES, "vector<2xf32>", "f32", sum, replaced(sum, "-0.0", "0.0"), "");
  }
}

// Among extreme values, one grouping overflows where the other does not.
Test(rewrites, the_summary_counts_elements_that_cannot_be_judged) {
  const char *before = replaced(LEFT_FIRST, "FLAGS", "fastmath<reassoc>");
  json_t *report = diff_as(AGREES, "vector<512xf32>", "V", before, RIGHT_FIRST, "");
  long long unjudged = json_integer_value(json_object_get(report, "unjudged"));
  CHECK(unjudged > 0);
  CHECK_CONTAINS(shell(AGREES, "padcheck diff before.mlir after.mlir").out,
                 text_of("\n%lld more elements differ, but cannot be judged", unjudged));
}

// Tensors of this size reuse each other's memory, and most of their data is copied from the rest.
Test(rewrites, the_end_of_a_large_tensor_gets_every_kind_of_data) {
  const char *type = "tensor<1100000xf32>", *tail = "tensor<64xf32>";
  const char *slice = "%s = tensor.extract_slice %a[1099936] [64] [1] : V to tensor<64xf32>\n"
                      "%z = arith.constant dense<0.0> : tensor<64xf32>\n";
  const char *negated = text_of("%s%%r = arith.negf %%s : %s", slice, tail);
  diff_as(AGREES, type, tail, negated, negated, "");
  diff_as(WRONG, type, tail, negated, text_of("%s%%r = arith.subf %%z, %%s : %s", slice, tail), "");
}
