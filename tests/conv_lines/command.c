// padcheck conv, on lines as people paste them.
#include "tests/support/shell.h"

SCRATCH_SUITE(conv);

#define FLAGS "-n 2 -c 4 -H 8 -W 7 -k 6 -y 3 -x 2 -p 1 -u 2 -F 1"

static output conv_of(int exit_code, const char *line) {
  write_file("line", line);
  return shell(exit_code, "padcheck conv - < line");
}

Test(conv, takes_a_line_however_it_is_pasted) {
  const char *plain = shell(0, "padcheck conv 'convfp16 " FLAGS "'").out;
  CHECK_CONTAINS(plain, "@main(%image: tensor<2x4x8x7xf16>, %filter: tensor<6x4x3x2xf16>)\n"
                        "    -> tensor<2x6x4x6xf16>");
  static const char *const lines[] = {
      "./bin/MIOpenDriver convfp16 " FLAGS "\r\n",
      "MIOpen(HIP): Command [LogCmdConvolution] ./bin/MIOpenDriver convfp16 " FLAGS " -t 1",
      "$ HIP_VISIBLE_DEVICES=0 rocprof --stats '/my tools/MIOpenDriver' convfp16 " FLAGS,
      "MIOpenDriver convfp16 " FLAGS " -t 1 -M 0 --tuning_policy 3 --use_hip_graph 1 -S 107",
      "iree-boo-driver --backend torch --verify-numerics convfp16 " FLAGS " --gpu-id=1",
      "iree-boo-driver convfp16 " FLAGS " --splat-input-value -1.5 --no-verbose",
      "python conv_exports/boo_driver.py convfp16 " FLAGS,
      "\xEF\xBB\xBF\"convfp16 " FLAGS "\"\n",
      "# layer 1\nconvfp16 \\\r\n  " FLAGS " \\\n -V 0 -i 5 -S -1 -C '' # slow\n",
      "convfp16 -n 9 " FLAGS " --in_layout=nchw -f \"NCHW\" -\\! 5 --conv_stride_d 0 -g 0 -b 0",
      "convfp16 --batchsize 2 --in_channels 4 --in_h 8 --in_w 7 --out_channels 6 --fil_h 3 "
      "--fil_w 2 --pad_h 1 --conv_stride_h 2 --forw 1 --mode conv --pad_mode default -Y 1",
  };
  for (int i = 0; i < PC_COUNT_OF(lines); i++)
    CHECK_TEXT(conv_of(0, lines[i]).out, plain);
  CHECK_TEXT(shell(0, "padcheck conv -- MIOpenDriver convfp16 " FLAGS " -C ''").out, plain);
  CHECK_TEXT(shell(0, "padcheck conv --batch=2 'convfp16 " FLAGS " -n 256'").out, plain);
  CHECK_TEXT(shell(0, "padcheck conv convfp16 " FLAGS " --batchsize 9 --batch 2 -S -1").out, plain);
  CHECK_CONTAINS(shell(0, "padcheck conv -n 2 -F 1").out, "tensor<2x3x32x32xf32>");
  CHECK_CONTAINS(shell(2, "padcheck conv conv --bat 2").err, "unknown flag '--bat'");
  CHECK_TEXT(shell(0, "padcheck conv --batch=8 'convfp16 " FLAGS "'").out, plain);
  CHECK_TEXT(conv_of(0, FLAGS).out, conv_of(0, "conv " FLAGS).out);
}

Test(conv, has_the_drivers_defaults) {
  output all = conv_of(0, "conv");
  CHECK_CONTAINS(all.out, "@main(%image: tensor<100x3x32x32xf32>, %filter: tensor<32x3x3x3xf32>)");
  CHECK_CONTAINS(all.out, "@backward_data(%d_output: tensor<100x32x30x30xf32>, %filter:");
  CHECK_CONTAINS(all.out, "@backward_weights(%d_output: tensor<100x32x30x30xf32>, %image:");
  CHECK_CONTAINS(all.err, "3 directions: @main is forward");
  CHECK_CONTAINS(conv_of(0, "convint8 -_ 3 -F 1").out, "-> tensor<100x32x30x30x30xi32> {");
  output backward = conv_of(0, "convbfp16 -F 6");
  CHECK_CONTAINS(backward.out, "@main(%d_output: tensor<100x32x30x30xbf16>, %filter:");
  CHECK_CONTAINS(backward.err, "@main is backward_data, then --function=backward_weights\n");
}

static const char *directions_of(const char *line) {
  write_file("line", line);
  return shell(0, "padcheck conv - < line | "
                  "sed -n '/^.. problem:/ { s/.*direction=\\([a-z_]*\\).*/\\1/; "
                  "s/.*problem.*/forward/; p }' | xargs")
      .out;
}

Test(conv, reads_directions_as_each_driver_does) {
  static const char *const cases[][2] = {
      {"MIOpenDriver conv -F 7", "forward backward_data backward_weights\n"},
      {"conv -F 7", "forward backward_data backward_weights\n"},
      {"conv -F 1 -b 1", "forward\n"},
      {"conv -F 4 -b 1", "backward_weights backward_bias\n"},
      {"iree-boo-driver conv", "forward\n"},
      {"iree-boo-driver conv -F 7", "backward_bias\n"},
      {"conv -F 7 --verify-numerics", "backward_bias\n"},
      {"iree-boo-driver conv -F 4 -b 1", "backward_weights\n"},
      {"conv -F 8", "backward_data backward_bias\n"},
      {"python boo/driver/driver.py conv -F 10", "backward_data backward_weights backward_bias\n"},
  };
  for (int i = 0; i < PC_COUNT_OF(cases); i++)
    CHECK_TEXT(directions_of(cases[i][0]), cases[i][1]);
}

Test(conv, adds_a_bias_to_each_channel_and_sums_its_gradient) {
  static const char *const types[][3] = {
      {"conv", "f32", "f32"}, {"convbfp16", "bf16", "bf16"}, {"convint8", "i8", "i32"}};
  for (int i = 0; i < PC_COUNT_OF(types); i++) {
    const char *in = types[i][1], *out = types[i][2];
    shell(0, text_of("padcheck conv '%s -n 1 -c 2 -H 1 -W 2 -k 4 -y 1 -x 1 -g 2 -b 1' > a.mlir",
                     types[i][0]));
    CHECK_CONTAINS(shell(0, text_of("padcheck run a.mlir '--input=1x2x1x2x%s=1 2 3 4' "
                                    "'--input=4x1x1x1x%s=1 2 3 4' '--input=4x%s=10 20 30 40'",
                                    in, in, out))
                       .out,
                   "[[[11 12]][[22 24]][[39 42]][[52 56]]]");
    CHECK_CONTAINS(shell(0, text_of("padcheck run a.mlir --function=backward_bias "
                                    "'--input=1x4x1x2x%s=1 2 3 4 5 6 7 8'",
                                    in))
                       .out,
                   "=3 7 11 15");
  }
}

Test(conv, a_whole_log_is_a_file_of_lines) {
#define COMMAND "MIOpen(HIP): Command [LogCmdConvolution] ./bin/MIOpenDriver "
  write_file("run.log", "loading the model's weights\nconv1 is ready\n"
                        "MIOpen(HIP): Info [get_device_name] Raw device name: gfx942\r\n"
                        "MIOpen(HIP): miopenStatus_t miopenConvolutionForward(...){\n" COMMAND
                        "convfp16 " FLAGS " -t 1 -M 0\r\n" COMMAND "bnorm -n 2\n" COMMAND
                        "convfp16 " FLAGS " -t 1 -M 0\n"
                        "conv " FLAGS "\nconverged after 3 steps\n");
  CHECK_CONTAINS(shell(0, "padcheck golden make set run.log --cases=1").out, "wrote 2 cases");
  shell(0, "test -d set/run-5-forward* && test -d set/run-8-forward*");
  write_file("cut.log", "hello\n" COMMAND "convfp16 -n 2 -c\n");
  CHECK_CONTAINS(shell(2, "padcheck golden make cut cut.log").err, "cut.log:2: -c needs a value");
  write_file("list", "conv " FLAGS "\ncnov -n 2\n");
  CHECK_CONTAINS(shell(2, "padcheck golden make typo list").err, "list:2");
}

Test(conv, pads_by_mode) {
  static const char *const cases[][2] = {
      {"-z same", "low[0, 0, 2, 1]"},
      {"-z same -u 2 -v 2", "low[0, 0, 1, 1]"},
      {"-z same -u 3 -v 3 -p 7", "low[0, 0, 1, 0]"},
      {"-z valid -p 2", "ins(%image, "},
      {"-z valid -p 2 -l 2", "low[0, 0, 2, 0]"},
  };
  for (int i = 0; i < PC_COUNT_OF(cases); i++)
    CHECK_CONTAINS(conv_of(0, text_of("conv -F 1 -H 14 -W 9 -y 5 -x 3 %s", cases[i][0])).out,
                   cases[i][1]);
}

Test(conv, refuses_what_it_cannot_mean) {
  static const char *const cases[][2] = {
      {"", "names no convolution"},
      {"MIOpenDriver", "names no convolution"},
      {"MIOpenDriver pool -m conv", "'pool' is not a convolution"},
      {"convfp61 -n 2", "'convfp61' is not a convolution"},
      {"convfp8 -n 2", "convfp8 is not implemented"},
      {"conv --strides 2", "unknown flag '--strides'"},
      {"conv --in_chan 2", "unknown flag '--in_chan'"},
      {"conv - 2", "unknown flag '-'"},
      {"conv -n", "-n needs a value"},
      {"conv -t -n 2", "-t needs a value"},
      {"conv -n 2.5", "-n needs a whole number, not '2.5'"},
      {"conv -n 2\nconv -n 3", "expected a flag, but found 'conv'"},
      {"conv -n 0", "--batchsize (-n) must be from 1"},
      {"conv -p -1", "--pad_h (-p) must be from 0"},
      {"conv -H 99999999999999999999", "--in_h (-H) must be from 1 to 2147483647"},
      {"conv -_ 3 -# 0", "--conv_stride_d (-#) must be from 1"},
      {"conv -_ 4", "must be 1, 2 or 3"},
      {"MIOpenDriver conv -F 8", "--forw (-F) is a sum"},
      {"conv -F 11", "0 to 7 for MIOpenDriver"},
      {"iree-boo-driver conv -F 3", "6 to 10 for the BOO driver, not 3"},
      {"iree-boo-driver --verify-numerics", "names no convolution"},
      {"conv -g 2", "2 groups (-g) must divide both the 3 input channels"},
      {"conv -W 2", "the output would be empty in W"},
      {"conv -m trans -H 2147483647 -u 2147483647 -y 2147483647 -l 2147483647", "too large in H"},
      {"conv -n 2147483647 -c 2147483647 -H 2147483647", "2^62 elements or more"},
      {"conv -I NCHH", "--in_layout of a 2-D convolution needs the letters NCHW"},
      {"conv -_ 2 -O NDHWC", "--out_layout of a 2-D"},
      {"conv -I NDHWC -f NHWC", "--fil_layout of a 3-D"},
      {"conv -m deconv", "--mode (-m) is conv or trans"},
      {"conv -z full", "--pad_mode (-z) is default, same or valid"},
      {"conv -r 3", "--pad_val"},
      {"conv -Z 1 -L 4", "--tensor_vect"},
      {"conv -U fp8", "--in_cast_type"},
      {"conv -I 'NHWC", "a quote is not closed"},
  };
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    output refusal = conv_of(2, cases[i][0]);
    CHECK_CONTAINS(refusal.err, cases[i][1]);
    CHECK_TEXT(refusal.out, "");
  }
  CHECK_CONTAINS(shell(2, "yes ' -t 1' | head -300 | padcheck conv -").err, "more than 512 words");
  CHECK_CONTAINS(shell(2, "printf 'c\\0o\\0' | padcheck conv -").err, "NUL byte");
}

Test(conv, is_ready_for_the_other_commands) {
  shell(0, "padcheck conv 'convbfp16 " FLAGS " -g 2 -F 2' > a.mlir");
  shell(0, "padcheck opt a.mlir --pass=conv-to-im2col > b.mlir && grep -q im2col b.mlir");
  CHECK_CONTAINS(shell(0, "padcheck diff a.mlir b.mlir").out, "agrees");
  CHECK_CONTAINS(shell(0, "padcheck diff a.mlir --backend=sim").out, "agrees");
}
