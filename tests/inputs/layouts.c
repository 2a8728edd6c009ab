// Memrefs get the strides, offsets and aliasing that their types allow.
#include "tests/inputs/support.h"

SCRATCH_SUITE(layouts);

static const char element[] =
    "!m = memref<3x4xf32, strided<[?, ?], offset: ?>>\n"
    "func.func @f(%m: !m) -> f32 {\n"
    "  %0 = arith.constant 0 : index\n"
    "  %1 = arith.constant 1 : index\n"
    "  %4 = arith.constant 4 : index\n"
    "  %base, %o, %n:2, %s:2 = memref.extract_strided_metadata %m\n"
    "    : !m -> memref<f32>, index, index, index, index, index\n"
    "  %larger = arith.maxsi %s#0, %s#1 : index\n"
    "  %v = memref.reinterpret_cast %base to offset: [%o], sizes: [3, 4], strides: [%s#0, %s#1]\n"
    "    : memref<f32> to !m\n"
    "  %r = memref.load %v[%1, %1] : !m\n"
    "  return %r : f32\n"
    "}\n";

static void check_replay(const json_t *report) {
  const char *options = "";
  const char *const fields[] = {"inputs", "assume"}, *const flags[] = {"input", "assume"};
  for (int f = 0; f < 2; f++) {
    const json_t *list = json_object_get(report, fields[f]);
    CHECK(json_array_size(list) > 0);
    for (size_t i = 0; i < json_array_size(list); i++)
      options =
          text_of("%s --%s='%s'", options, flags[f], json_string_value(json_array_get(list, i)));
  }
  json_t *again = shell_json(1, text_of("padcheck diff a.mlir b.mlir --json %s", options));
  CHECK_EQUAL(json_integer_field(again, "runs"), 1);
  CHECK_TEXT(json_text_field(again, "detail"), json_text_field(report, "detail"));
}

Test(layouts, each_open_part_of_a_layout_varies_and_can_be_replayed) {
  const char *faults[][2] = {{"offset: [%o]", "offset: [%0]"},
                             {"[%s#0, %s#1]", "[%4, %s#1]"},
                             {"[%s#0, %s#1]", "[%s#0, %1]"},
                             {"[%s#0, %s#1]", "[%larger, %s#1]"}};
  diff_texts(0, element, replaced(element, "load %v", "load %m"), "");
  for (int i = 0; i < PC_COUNT_OF(faults); i++)
    check_replay(diff_texts(1, element, replaced(element, faults[i][0], faults[i][1]), ""));
}

static const char store[] = "  memref.store %v, %a[] : memref<f32>\n";
static const char load[] = "  %r = memref.load %b[] : memref<f32>\n";

static const char *in_order(const char *first, const char *second) {
  return text_of(
      "func.func @f(%%a: memref<f32>, %%x: memref<f32>, %%b: memref<f32>, %%v: f32) -> f32 {\n"
      "%s%s  return %%r : f32\n}\n",
      first, second);
}

Test(layouts, arguments_alias_unless_something_says_that_they_do_not) {
  const char *reference = in_order(store, load), *other = in_order(load, store);
  check_replay(diff_texts(1, reference, other, ""));
  diff_texts(0, reference, other, "--assume=noalias");
  diff_texts(0, reference, other, "--assume='noalias(%b, %a)'");
  diff_texts(1, reference, other, "--assume='noalias(%a, %x)'");
  diff_texts(0, replaced(reference, "%b: memref<f32>", "%b: memref<f32> {llvm.noalias}"), other,
             "");
}

Test(layouts, the_operands_of_a_structured_op_never_overlap) {
  const char *transposed = "!m = memref<3x3xf32>\nfunc.func @f(%%a: !m, %%b: !m) {\n"
                           "  %%t = memref.alloc() : !m\n"
                           "  memref.copy %%a, %%t : !m to !m\n"
                           "  linalg.transpose ins(%s : !m) outs(%%b : !m) permutation = [1, 0]\n"
                           "  return\n}\n";
  diff_texts(0, text_of(transposed, "%t"), text_of(transposed, "%a"), "");
}

Test(layouts, a_write_between_the_rows_of_an_argument_is_seen) {
  const char *fill =
      "!m = memref<2x3xi32, strided<[4, 1]>>\nfunc.func @f(%%x: !m, %%v: i32) {\n"
      "  %%flat = memref.reinterpret_cast %%x to offset: [0], sizes: [7], strides: [1]\n"
      "    : !m to memref<7xi32>\n"
      "  linalg.fill ins(%%v : i32) outs(%s)\n  return\n}\n";
  const char *rows = text_of(fill, "%x : !m"), *flat = text_of(fill, "%flat : memref<7xi32>");
  CHECK_CONTAINS(json_text_field(diff_texts(1, rows, flat, ""), "detail"), "outside the argument");
  diff_texts(0, flat, flat, "");
}

Test(layouts, aliasing_is_tried_even_if_the_first_data_changes_nothing) {
  const char *scale =
      "!m = memref<?xi32>\nfunc.func @f(%%s: !m, %%y: !m) {\n"
      "  %%0 = arith.constant 0 : index\n  %%1 = arith.constant 1 : index\n"
      "  %%n = memref.dim %%y, %%0 : !m\n  %%once = memref.load %%s[%%0] : !m\n"
      "  scf.for %%i = %%0 to %%n step %%1 {\n"
      "    %%v = memref.load %%y[%%i] : !m\n    %%each = memref.load %%s[%%0] : !m\n"
      "    %%p = arith.muli %%v, %s : i32\n    memref.store %%p, %%y[%%i] : !m\n"
      "  }\n  return\n}\n";
  diff_texts(1, text_of(scale, "%each"), text_of(scale, "%once"), "");
}
