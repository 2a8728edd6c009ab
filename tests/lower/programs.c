#include "tests/lower/programs.h"

text pad_op(const char *name, const char *source, const char *from, const char *amounts,
            const char *region, const char *to) {
  return format("%s = tensor.pad %s %s {\n^bb0(%%i: index, %%j: index):\n%s\n"
                "} : tensor<%sxi32> to tensor<%sxi32>\n",
                name, source, amounts, region, from, to);
}

static text function_of_x(const char *from, const char *more_arguments, const text *body,
                          const char *to) {
  text arguments = format("%%x: tensor<%sxi32>%s", from, more_arguments);
  text type = format("tensor<%sxi32>", to);
  return function_of(arguments.chars, body->chars, type.chars);
}

text pad_function(const char *from, const char *more_arguments, const char *amounts,
                  const char *region, const char *to) {
  text body = pad_op("%r", "%x", from, amounts, region, to);
  return function_of_x(from, more_arguments, &body, to);
}

text dynamic_pad_function(const char *region) {
  return pad_function("?x?", ", %a: index, %b: index, %c: index, %d: index",
                      "low[%a, %b] high[%c, %d]", region, "?x?");
}

static const char *or_else(const char *given, const char *usual) { return given ? given : usual; }

text im2col_op(im2col_text op) {
  const char *to = or_else(op.to, "3x12");
  return format("%%outs = tensor.empty(%s) : tensor<%sxi32>\n"
                "%s = iree_linalg_ext.im2col %s kernel_size = [3]\n"
                "offsets = [%s] output_sizes = [%s] batch_pos = [] m_pos = [0] k_pos = [1]\n"
                "input_k_perm = [%s] output_perm = [0, 1] %s %s\n"
                "ins(%s : tensor<%sxi32>) outs(%%outs : tensor<%sxi32>) -> tensor<%sxi32>\n",
                or_else(op.extents, ""), to, or_else(op.name, "%r"),
                or_else(op.steps, "strides = [1] dilations = [1]"), or_else(op.offsets, "0, 0"),
                or_else(op.sizes, "[3], [3, 4]"), or_else(op.k_perm, "0, 1"), or_else(op.pads, ""),
                op.pads ? "pad_value(%pad : i32)" : "", or_else(op.source, "%x"),
                or_else(op.from, "5x4"), to, to);
}

text im2col_function(const char *more_arguments, im2col_text op) {
  text body = im2col_op(op);
  return function_of_x(or_else(op.from, "5x4"), more_arguments, &body, or_else(op.to, "3x12"));
}

text dynamic_im2col_function(void) {
  return im2col_function(
      ", %m: index, %o0: index, %o1: index, %il: index, %ih: index, %l0: index, %l1: index, "
      "%h0: index, %h1: index, %e0: index, %e1: index",
      (im2col_text){.from = "?x?",
                    .offsets = "%o0, %o1",
                    .sizes = "[%m], [3, 4]",
                    .pads = "input_pad_low = [%il, 0] input_pad_high = [%ih, 0] "
                            "output_pad_low = [%l0, %l1] output_pad_high = [%h0, %h1]",
                    .to = "?x?",
                    .extents = "%e0, %e1"});
}

text permuted_im2col_function(void) {
  return function_of(
      "%x: tensor<5x2x6x3x2xi32>",
      "%outs = tensor.empty() : tensor<9x27x2xi32>\n"
      "%r = iree_linalg_ext.im2col strides = [2, 1] dilations = [1, 2] kernel_size = [2, 2]\n"
      "offsets = [0, 3, -2] output_sizes = [[2], [3, 4], [2, 2, 2, 3]]\n"
      "batch_pos = [1] m_pos = [2, 0] k_pos = [4, 3] input_k_perm = [2, 0, 1, 3]\n"
      "output_perm = [1, 2, 0] input_pad_low = [1, 0, 0, 0, 0] input_pad_high = [0, 0, 1, 0, 0]\n"
      "output_pad_low = [0, 2, 0] output_pad_high = [1, 1, 0] pad_value(%pad : i32)\n"
      "ins(%x : tensor<5x2x6x3x2xi32>) outs(%outs : tensor<9x27x2xi32>) -> tensor<9x27x2xi32>",
      "tensor<9x27x2xi32>");
}

text distant_im2col_function(void) {
  return im2col_function(
      "", (im2col_text){.offsets = "1099511627774, 0",
                        .sizes = "[1099511627779], [3, 4]",
                        .pads = "input_pad_low = [1099511627776, 0] input_pad_high = [0, 0]",
                        .to = "5x12"});
}

text memref_im2col_function(void) {
  return format("func.func @main(%%x: memref<5xi32>, %%y: memref<3x3xi32>) {\n"
                "iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [3]\n"
                "offsets = [0, 0] output_sizes = [[3], [3]] batch_pos = [] m_pos = [0] k_pos = []\n"
                "input_k_perm = [0] output_perm = [0, 1]\n"
                "ins(%%x : memref<5xi32>) outs(%%y : memref<3x3xi32>)\nreturn\n}\n");
}

static text conv_function(const char *op, const char *image, const char *filter, const char *output,
                          const char *region) {
  text arguments =
      format("%%x: tensor<%s>, %%w: tensor<%s>, %%y: tensor<%s>", image, filter, output);
  text type = format("tensor<%s>", output);
  text body =
      format("%%r = linalg.%s ins(%%x, %%w : tensor<%s>, tensor<%s>) outs(%%y : %s) %s -> %s", op,
             image, filter, type.chars, region, type.chars);
  return function_of(arguments.chars, body.chars, type.chars);
}

text named_conv_function(const char *op, const char *image, const char *filter,
                         const char *output) {
  return conv_function(op, image, filter, output, "");
}

text generic_conv_function(const char *loops, const char *const maps[3], const char *iterators,
                           const char *const shapes[3], const char *product) {
  text op = format("generic {indexing_maps = [affine_map<(%s) -> (%s)>, affine_map<(%s) -> (%s)>, "
                   "affine_map<(%s) -> (%s)>], iterator_types = [%s]}",
                   loops, maps[0], loops, maps[1], loops, maps[2], iterators);
  text region = format("{\n^bb0(%%a: i32, %%b: i32, %%c: i32):\n%%p = %s %%a, %%b : i32\n"
                       "%%s = arith.addi %%c, %%p : i32\nlinalg.yield %%s : i32\n}",
                       product);
  text types[3];
  for (int i = 0; i < 3; i++)
    types[i] = format("%sxi32", shapes[i]);
  return conv_function(op.chars, types[0].chars, types[1].chars, types[2].chars, region.chars);
}
