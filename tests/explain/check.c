// padcheck check, and the report as a user sees it.
#include "check/explain/explain.h"
#include "interp/base/file.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

#include <png.h>

SCRATCH_SUITE(check);

#define EXAMPLE "\"$EXAMPLES/debugging/im2col.mlir\" --input=@\"$EXAMPLES/debugging/image.npy\""
#define WRONG EXAMPLE " --actual=@\"$EXAMPLES/debugging/wrong.npy\""

static const char pad[] = "func.func @main(%t: tensor<3x4xi32>) -> tensor<4x11xi32> {\n"
                          "  %v = arith.constant -1 : i32\n"
                          "  %0 = tensor.pad %t low[1, 0] high[0, 7] {\n"
                          "  ^bb0(%i: index, %j: index):\n"
                          "    tensor.yield %v : i32\n"
                          "  } : tensor<3x4xi32> to tensor<4x11xi32>\n"
                          "  return %0 : tensor<4x11xi32>\n}\n";

// The report on the right result of `pad`, with `value` wherever `wrong` has an X.
static const char *spoiled(const char *wrong, int32_t value) {
  int32_t result[44];
  for (int i = 0; i < 44; i++)
    result[i] = wrong[i + i / 11] == 'X' ? value
                : i >= 11 && i % 11 < 4  ? i / 11 * 4 + i % 11 - 3
                                         : -1;
  write_file("pad.mlir", pad);
  write_bytes("out.bin", result, sizeof result);
  return shell(1, "padcheck check pad.mlir --input=3x4xi32 --actual=@out.bin").out;
}

static const char *cause_of(const json_t *object) {
  return json_text_field(json_object_get(json_object_get(object, "explanation"), "cause"), "id");
}

Test(check, the_documented_example_is_what_the_command_prints) {
  const char *out = shell(1, "padcheck check " WRONG).out;
  CHECK_CONTAINS(file_text(text_of("%s/../docs/debugging.md", getenv("EXAMPLES"))), out);
  json_t *object = shell_json(1, "padcheck check --json " WRONG);
  CHECK_EQUAL(json_integer_field(object, "mismatches"), 28);
  CHECK_TEXT(json_dumped_field(object, "first"), "[0,0,12]");
  CHECK_TEXT(cause_of(object), "bounds_unchecked");
}

Test(check, a_pad_value_may_come_from_a_reshaped_tensor) {
  write_file("pad.mlir",
             "func.func @main(%t: tensor<2x2xi32>) -> tensor<3x4xi32> {\n"
             "  %c0 = arith.constant 0 : index\n"
             "  %f = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>\n"
             "  %0 = tensor.pad %t low[1, 0] high[0, 2] {\n"
             "  ^bb0(%i: index, %j: index):\n"
             "    %v = tensor.extract %f[%c0] : tensor<4xi32>\n"
             "    tensor.yield %v : i32\n"
             "  } : tensor<2x2xi32> to tensor<3x4xi32>\n"
             "  return %0 : tensor<3x4xi32>\n}\n");
  const char *out = shell(1, "padcheck check pad.mlir --input=2x2xi32=5,6,7,8 "
                             "--actual=3x4xi32=0,0,0,0,5,6,0,0,7,8,0,0")
                        .out;
  CHECK_CONTAINS(out, "should be 5: padding of tensor.pad");
  CHECK_CONTAINS(out, "tensor.pad: pad value 0");
}

Test(check, what_run_writes_agrees_in_every_form) {
  shell(0, "padcheck run " EXAMPLE " --output=@a.npy && padcheck run " EXAMPLE " --output=@a.bin");
  shell(0, "padcheck check " EXAMPLE " --actual=@a.npy");
  shell(0, "padcheck check " EXAMPLE " --actual=1x48x18xf32=@a.bin");
  CHECK_CONTAINS(shell(0, "padcheck check " EXAMPLE " --actual=@a.bin --picture=p.png").err,
                 "p.png is not written");
  CHECK(!file_exists("p.png"));
}

Test(check, a_wrong_shape_is_wrong_and_a_bad_file_is_not_judged) {
  CHECK_TEXT(
      json_text_field(shell_json(1, "padcheck check --json --actual=2xf32=0 " EXAMPLE), "kind"),
      "wrong shape");
  write_file("short.bin", "abcd");
  write_file("text.npy", "abcd");
  CHECK_CONTAINS(shell(2, "padcheck check --actual=@short.bin " EXAMPLE).err, "short.bin");
  CHECK_CONTAINS(shell(2, "padcheck check --actual=@text.npy " EXAMPLE).err, "text.npy");
  write_file("saved.npz", "PK\3\4 and twenty more....");
  CHECK_CONTAINS(shell(2, "padcheck check --actual=@saved.npz " EXAMPLE).err,
                 "not a whole zip archive");
  CHECK_CONTAINS(shell(2, "padcheck check --actual=@none.npy " EXAMPLE).err, "none.npy");
  CHECK_CONTAINS(shell(2, "padcheck check " EXAMPLE).err, "--actual");
  CHECK_CONTAINS(shell(2, "padcheck check \"$EXAMPLES/im2col.mlir\" --actual=0").err, "--input");
  CHECK_CONTAINS(shell(2, "padcheck check --picture=no/p.png " WRONG).err, "no/p.png");
}

Test(check, json_gives_a_regions_side_and_dim) {
  json_t *report = json_object_get(shell_json(1, "padcheck check --json " WRONG), "explanation");
  const json_t *region = json_array_get(json_object_get(report, "pattern"), 0);
  CHECK_TEXT(json_text_field(region, "id"), "input_padding");
  CHECK_TEXT(json_text_field(region, "side"), "low");
  CHECK_EQUAL(json_integer_field(region, "dim"), 2);
}

Test(check, regions_are_named_with_their_side_and_whether_all_is_wrong) {
  const char *out = spoiled("XXXXXXXXXXX ........... ........... ...........", (int32_t)0xA5A5A5A5);
  CHECK_CONTAINS(out, "all 11 are padding of tensor.pad, low side of dim 0; every such element");
  CHECK_CONTAINS(out, "all 11 are poison (bytes 0xA5): never written");
  CHECK_CONTAINS(
      spoiled("........... ....XX..... ........... ...........", 0),
      "both are padding of tensor.pad, high side of dim 1; other such elements are right");
  out = spoiled("........... XX......... ........... ...........", -1);
  CHECK_CONTAINS(out, "both are data read by tensor.pad");
  CHECK_CONTAINS(out, "both are -1, the pad value of tensor.pad");
}

Test(check, lanes_and_tiles_are_named) {
  const char *out = spoiled("..X...X...X ..X...X...X ..X...X...X ..X...X...X", 99);
  CHECK_CONTAINS(out, "all 12 are at every 4th index of dim 1, from 2 to 10");
  CHECK_CONTAINS(out, "9 are padding of tensor.pad, 3 are data read by tensor.pad");
  CHECK_CONTAINS(out, "every element at those indices is wrong");
  out = spoiled("........XXX ........XXX ........... ........XX.", 99);
  CHECK_CONTAINS(out, "all 8 are in the last tile of dim 1, in tiles of 4: indices 8 to 10");
  CHECK(!strstr(out, "every element at those"));
}

Test(check, a_source_is_named_only_if_it_is_unique) {
  CHECK_CONTAINS(spoiled("........... ........... .X......... ...........", 2),
                 "should be 6: input[1, 1]\n    but is    2: input[0, 1], one row up");
  CHECK_CONTAINS(shell(1, "padcheck check pad.mlir --input=3x4xi32=5 --actual=4x11xi32=5").out,
                 "not unique, as 12 input elements hold it");
}

Test(check, no_cause_is_named_if_one_element_is_against_it_or_several_fit) {
  const char *all = "XXXXXXXXXXX ....XXXXXXX ....XXXXXXX ....XXXXXXX";
  CHECK_CONTAINS(spoiled(all, 0), "likely cause, since this change reproduces the whole output:\n"
                                  "  tensor.pad: pad value 0");
  CHECK_CONTAINS(spoiled(replaced(all, "XXXXXXXXXXX", "XXXXXXXXXX."), 0), "no cause is named");
  write_file("b.mlir", replaced(pad, "low[1, 0] high[0, 7]", "low[0, 0] high[1, 7]"));
  const char *out = shell(1, "padcheck diff pad.mlir b.mlir").out;
  CHECK_CONTAINS(out,
                 "cannot tell them apart:\n  tensor.pad: low and high padding swapped, in dim 0\n"
                 "  tensor.pad: low padding ignored, in dim 0\n");
  CHECK(!strstr(out, "likely cause"));
}

Test(check, a_cause_is_found_through_casts_and_groups_on_data_whose_sums_round) {
  const char *line = "padcheck conv 'convbfp16 -n 2 -c 8 -H 9 -W 9 -k 6 -y 3 -x 3 -p 1 -q 1 -g 2'";
  shell(0, text_of("%s > a.mlir", line));
  write_file("b.mlir", replaced(replaced(file_text("a.mlir"), "1, 1] high", "2, 0] high"),
                                "1, 1] {", "0, 2] {"));
  uint16_t data[2 * 8 * 9 * 9];
  pc_random random = pc_random_for(1, 0);
  for (int i = 0; i < PC_COUNT_OF(data); i++)
    data[i] = (uint16_t)(0x3C00 + pc_below(&random, 0x400) + 0x8000 * pc_below(&random, 2));
  write_bytes("image.bin", data, sizeof data);
  write_bytes("filter.bin", data, sizeof *data * 6 * 4 * 3 * 3);
  const char *inputs = "--input=2x8x9x9xbf16=@image.bin --input=6x4x3x3xbf16=@filter.bin";
  write_file("c.mlir", replaced(replaced(file_text("a.mlir"), "1, 1] high", "2, 2] high"),
                                "1, 1] {", "0, 0] {"));
  CHECK_TEXT(cause_of(shell_json(1, text_of("padcheck diff a.mlir c.mlir --json %s", inputs))),
             "low_padding_off_by_one");
  // No one change moves the two dims in opposite ways.
  CHECK_CONTAINS(shell(1, text_of("padcheck diff a.mlir b.mlir %s", inputs)).out,
                 "no simple change");
}

Test(check, a_linalg_convolution_is_named_as_a_problem_with_letters_for_its_dims) {
  const char *program =
      "func.func @main(%x: tensor<2x9x8x3xf32>, %w: tensor<3x3x3x5xf32>,\n"
      "                %y: tensor<2x5x8x5xf32>) -> tensor<2x5x8x5xf32> {\n"
      "  %zero = arith.constant 0.0 : f32\n"
      "  %p = tensor.pad %x low[0, 1, 2, 0] high[0, 1, 0, 0] {\n"
      "  ^bb0(%a: index, %b: index, %c: index, %d: index):\n"
      "    tensor.yield %zero : f32\n"
      "  } : tensor<2x9x8x3xf32> to tensor<2x11x10x3xf32>\n"
      "  %0 = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>}\n"
      "      ins(%p, %w : tensor<2x11x10x3xf32>, tensor<3x3x3x5xf32>)\n"
      "      outs(%y : tensor<2x5x8x5xf32>) -> tensor<2x5x8x5xf32>\n"
      "  return %0 : tensor<2x5x8x5xf32>\n}\n";
  write_file("a.mlir", program);
  write_file("b.mlir", replaced(program, "dense<[2, 1]>", "dense<[1, 1]>"));
  const char *out = shell(1, "padcheck diff a.mlir b.mlir").out;
  CHECK_CONTAINS(out,
                 "problem: conv2d dtype=f32 layout=NHWC filter_layout=HWCN batch=2 in_channels=3 "
                 "out_channels=5 size=9x8 window=3x3 stride=2x1 padding=1x2 padding_high=1x0\n");
  CHECK_CONTAINS(out, "[N=0, K=0, H=1, W=0]");
  CHECK_CONTAINS(out, "convolution: stride ignored, in H");
  // No problem pads with anything but 0.
  write_file("a.mlir", replaced(program, "0.0", "1.0"));
  CHECK(!strstr(shell(1, "padcheck diff a.mlir b.mlir").out, "problem:"));
}

// Most of a large im2col is checked against a mutation a block at a time.
Test(check, any_one_element_of_a_large_result_rules_out_a_cause) {
  const char *program = file_text(text_of("%s/debugging/im2col.mlir", getenv("EXAMPLES")));
  program = replaced(replaced(program, "1x6x8x2x", "1x6x8x70x"), "1x48x18x", "1x48x630x");
  write_file("a.mlir", program = replaced(program, "3, 3, 2]", "3, 3, 70]"));
  write_file("b.mlir", replaced(replaced(program, "low = [0, 1, 1, 0]", "low = [0, 1, 2, 0]"),
                                "high = [0, 1, 1, 0]", "high = [0, 1, 0, 0]"));
  const char *check = "padcheck check a.mlir --input=@x.npy --actual=@out.bin";
  shell(
      0,
      "cat > id.mlir <<'END'\nfunc.func @main(%x: tensor<1x6x8x70xf32>) -> tensor<1x6x8x70xf32> {\n"
      "  return %x : tensor<1x6x8x70xf32>\n}\nEND\n"
      "padcheck run id.mlir --input=1x6x8x70xf32 --output=@x.npy && "
      "padcheck run b.mlir --input=@x.npy --output=@shifted.bin && cp shifted.bin out.bin");
  CHECK_CONTAINS(shell(1, check).out, "im2col: low padding off by one, too large, in dim 2");
  // In a block of copies, in one that ends a row, and in one with padding.
  const int spoiled_at[] = {27 * 630 + 300, 27 * 630 + 629, 47 * 630 + 425};
  for (int i = 0; i < PC_COUNT_OF(spoiled_at); i++) {
    shell(0,
          text_of("cp shifted.bin out.bin && printf abcd | dd of=out.bin bs=4 seek=%d conv=notrunc",
                  spoiled_at[i]));
    CHECK_CONTAINS(shell(1, check).out, "no simple change");
  }
}

Test(check, a_write_to_a_memref_and_a_passthru_are_followed) {
  const char *program =
      "func.func @main(%m: memref<16xi32>, %old: vector<8xi32>) {\n"
      "  %c0 = arith.constant 0 : index\n  %c8 = arith.constant 8 : index\n"
      "  %v = arith.constant -1 : i32\n"
      "  %mask = vector.constant_mask [3] : vector<8xi1>\n"
      "  %0 = vector.mask %mask, %old { vector.transfer_read %m[%c0], %v : memref<16xi32>, "
      "vector<8xi32> } : vector<8xi1> -> vector<8xi32>\n"
      "  vector.transfer_write %0, %m[%c8] : vector<8xi32>, memref<16xi32>\n  return\n}\n";
  write_file("a.mlir", program);
  write_file("b.mlir", replaced(program, "%mask, %old", "%mask"));
  const char *out = shell(1, "padcheck diff a.mlir b.mlir").out;
  CHECK_CONTAINS(out, "all 5 are masked off in vector.transfer_read; every such element is wrong");
  CHECK_CONTAINS(out, "should be 20: input1[3], masked off");
  CHECK_CONTAINS(out, "passthru ignored");
}

Test(check, one_wrong_element_of_many_shows_in_the_picture) {
  write_file("a.mlir", "func.func @main(%t: tensor<1500x1500xi8>) -> tensor<1500x1500xi8> {\n"
                       "  return %t : tensor<1500x1500xi8>\n}\n");
  char *bytes = keep(calloc(1500, 1500));
  bytes[1000 * 1500 + 777] = 1;
  write_bytes("out.bin", bytes, (size_t)1500 * 1500);
  shell(1, "padcheck check a.mlir --input=1500x1500xi8=0 --actual=@out.bin --picture=p.png");
  png_image image = {.version = PNG_IMAGE_VERSION};
  CHECK(png_image_begin_read_from_file(&image, "p.png"));
  uint8_t *pixels = keep(malloc(PNG_IMAGE_SIZE(image)));
  CHECK(png_image_finish_read(&image, NULL, pixels, 0, NULL));
  int red = 0; // In the upper half, which shows the whole plane.
  for (size_t i = 0; i < PNG_IMAGE_SIZE(image) / 2; i += 3)
    red += pixels[i] > 200 && pixels[i + 1] < 50;
  CHECK_THAT(red > 100 && red < 1000, "%d red pixels", red);
}

Test(check, the_map_has_colour_only_on_a_terminal_without_no_color) {
  write_file("run.sh", "padcheck check " WRONG);
  CHECK_CONTAINS(shell(1, "NO_COLOR= script -qec 'sh run.sh' /dev/null").out, "\033[1;31mX");
  CHECK(!strchr(shell(1, "NO_COLOR=1 script -qec 'sh run.sh' /dev/null").out, '\033'));
  CHECK(!strchr(shell(1, "NO_COLOR= sh run.sh").out, '\033'));
}

Test(check, the_example_kernel_is_right_after_the_documented_fix) {
  write_file("kernel.c", replaced(file_text(text_of("%s/debugging/kernel.c", getenv("EXAMPLES"))),
                                  "at >= 0", "x >= 0"));
  shell(0, "cc kernel.c -o kernel && ./kernel && padcheck check " EXAMPLE " --actual=@wrong.bin");
}

static void print_report(const void *report, FILE *stream) { pc_print_explanation(report, stream); }

static const char *printed(const json_t *report) {
  char *text;
  CHECK_OK(pc_capture(print_report, report, &text, &diag));
  return keep(text);
}

Test(check, a_damaged_report_prints_as_plain_text) {
  json_t *report = json_object_get(shell_json(1, "padcheck check --json " WRONG), "explanation");
  CHECK_CONTAINS(shell(1, "padcheck check " WRONG).out, printed(report));
  json_t *junk = json_loads(
             "[null, 1, \"\\u001b[2J\\u00e9\", [[], 2, \"\\u001b\\u00e9\"], {\"text\": 3},"
             "[{\"text\": \"\\u001b\", \"position\": [\"a\"], \"why\": []}]]",
             0, NULL),
         *unused;
  const char *name;
  CHECK_EQUAL(json_array_size(junk), 6);
  CHECK(json_object_size(report) > 0);
  json_object_foreach (report, name, unused) {
    for (size_t i = 0; i < json_array_size(junk); i++) {
      json_t *damaged = json_copy(report);
      json_object_set(damaged, name, json_array_get(junk, i));
      CHECK(!strpbrk(printed(damaged), "\033\xc3"));
      json_decref(damaged);
    }
  }
  CHECK_TEXT(printed(junk), "");
  json_decref(junk);
}
