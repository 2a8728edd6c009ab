// Running diff on two programs that are given as text.
#ifndef PADCHECK_TESTS_INPUTS_SUPPORT_H
#define PADCHECK_TESTS_INPUTS_SUPPORT_H

#include "tests/support/shell.h"

static inline json_t *diff_texts(int exit_code, const char *reference, const char *other,
                                 const char *options) {
  write_file("a.mlir", reference);
  write_file("b.mlir", other);
  return shell_json(exit_code, text_of("padcheck diff a.mlir b.mlir --json %s", options));
}

// The file `log`, of one pass that makes `after` of `before`.
static inline void write_log(const char *before, const char *after) {
  write_file("log", text_of("// -----// IR Dump Before Fold (fold) //----- //\n%s\n"
                            "// -----// IR Dump After Fold (fold) //----- //\n%s\n",
                            before, after));
}

// Gives 0, or `result` if `lines` make %c true from the sizes %m and %n and the integers %a and %b.
static inline const char *with_branch(const char *lines, int result) {
  return text_of("func.func @f(%%t: tensor<?x?xi8>, %%a: index, %%b: index) -> i32 {\n"
                 "  %%0 = arith.constant 0 : index\n"
                 "  %%1 = arith.constant 1 : index\n"
                 "  %%m = tensor.dim %%t, %%0 : tensor<?x?xi8>\n"
                 "  %%n = tensor.dim %%t, %%1 : tensor<?x?xi8>\n"
                 "  %%zero = arith.constant 0 : i32\n"
                 "  %s\n"
                 "  %%r = scf.if %%c -> i32 {\n"
                 "    %%other = arith.constant %d : i32\n"
                 "    scf.yield %%other : i32\n"
                 "  } else {\n"
                 "    scf.yield %%zero : i32\n"
                 "  }\n"
                 "  return %%r : i32\n"
                 "}\n",
                 lines, result);
}

// Lines for that: whether each of the affine expressions, in m, n, a and b, is at least 0.
static inline const char *all_hold(const char *expressions) {
  return text_of("%%x = affine.min affine_map<()[m, n, a, b] -> (%s)>()[%%m, %%n, %%a, %%b]\n"
                 "  %%c = arith.cmpi sge, %%x, %%0 : index",
                 expressions);
}

#endif
