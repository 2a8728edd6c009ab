// Problems and spaces as text.
#include "check/problem/conv/driver_line.h"
#include "check/problem/program.h"
#include "fuzz/families/problems.h"
#include "tests/support/programs.h"

#include <stdlib.h>

SUITE(text);

static pc_problem problem_of(const char *text) {
  pc_problem problem;
  test_subject = text;
  CHECK_OK(pc_problem_parse(text, &problem, &diag));
  return problem;
}

static pc_problem draw_from(const pc_space *space, int index) {
  pc_random random = pc_random_for(3, (uint64_t)index);
  pc_problem problem;
  CHECK_OK(pc_draw_problem(&random, &space->clauses[index % space->count], &(pc_problem_request){0},
                           &problem, &diag));
  test_subject = text_of("%s", pc_format_problem(&problem).text);
  return problem;
}

static const pc_space *space_of(const char *text) {
  pc_space *space;
  CHECK_OK(pc_parse_space(text, &space, &diag));
  return keep(space);
}

Test(text, a_problem_has_its_sizes_and_tensors) {
  pc_problem problem =
      problem_of("conv2d dtype=i8 layout=NHWC batch=2 in_channels=6 out_channels=4 "
                 "groups=2 size=9x8 window=3x2 stride=2 padding=1 padding_high=1x0");
  CHECK_TEXT(pc_format_parameter(&problem, PC_PARAM_OUT_SIZE).text, "5x4");
  CHECK_EQUAL(problem.positions, 40);
  CHECK_EQUAL(problem.depth, 18);
  pc_problem_desc desc = pc_describe_problem(&problem);
  CHECK_TEXT(pc_view_format_type(&desc.output).text, "2x4x5x4xi32");
  CHECK_TEXT(pc_format_list(desc.inputs[1].strides, 4).text, "[18, 1, 6, 3]");
  CHECK_CONTAINS(keep(pc_problem_json(&problem)), "\"filter_shape\": [4, 3, 3, 2]");
  CHECK_TEXT(pc_format_driver_line(&problem).text, "");
}

Test(text, what_is_printed_reads_back) {
  const pc_space *space = space_of(
      "conv1d dtype=any direction=any bias=any layout=any; conv_transpose3d filter_layout=any;"
      "conv2d dtype=any output_dtype=any relu=any padding_high=any image_zero_point=any;"
      "max_pool2d; avg_pool1d; col2im2d; pad3d mode=any");
  for (int index = 0; index < 700; index++) {
    pc_problem problem = draw_from(space, index), read = problem_of(test_subject);
    CHECK_TEXT(keep(pc_problem_json(&read)), keep(pc_problem_json(&problem)));
  }
}

Test(text, a_driver_line_names_the_same_problem) {
#define ANY                                                                                        \
  " dtype=f32,f16,bf16,i8 direction=forward,backward_data,backward_weights bias=any layout=any"
  const pc_space *space =
      space_of("conv2d output_layout=any" ANY "; conv3d" ANY "; conv_transpose2d" ANY);
  for (int index = 0; index < 300; index++) {
    pc_problem problem = draw_from(space, index);
    pc_problem_text text = pc_format_driver_line(&problem);
    pc_driver_line line;
    CHECK_OK(
        pc_driver_line_parse((pc_span){text.text, strlen(text.text)}, INT64_MAX, &line, &diag));
    CHECK_EQUAL(line.directions, 1 << problem.direction);
    line.problem.direction = problem.direction;
    CHECK_TEXT(pc_format_problem(&line.problem).text, test_subject);
  }
  pc_problem row = problem_of("conv1d layout=NWC size=9 window=3 padding=1");
  CHECK_CONTAINS(pc_format_driver_line(&row).text,
                 "-H 1 -W 9 -k 1 -y 1 -x 3 -p 0 -q 1 -u 1 -v 1 -l 1 -j 1 --in_layout NHWC");
}

Test(text, mistakes_name_their_cause) {
  static const char *const spaces[][2] = {
      {" ; ", "names no operator"},
      {"conv", "expected an operator (conv2d, "},
      {"conv2d channels=8n", "no parameter 'channels'; it has direction, dtype"},
      {"conv2d window", "expected NAME=VALUE"},
      {"conv2d window=3x3x3", "has 3 axes, but conv2d has 2"},
      {"conv2d window=0", "window takes up to 24 numbers of at least 1"},
      {"conv2d window=3,", "not '3,'"},
      {"conv2d batch=0n", "not '0n'"},
      {"conv2d dtype=i32", "dtype takes i8, f16, bf16, f32, f64; not 'i32'"},
      {"conv2d layout=NCDHW", "the letters NCHW in some order"},
      {"conv2d in_channels=64n in_channels=..32", "in_channels=..32 leaves no value"},
      {"conv2d square=batch", "batch has no axes"},
      {"max_pool2d bias=true", "no parameter 'bias'"},
  };
  pc_space *space;
  for (int i = 0; i < PC_COUNT_OF(spaces); i++)
    CHECK_FAILS(pc_parse_space(spaces[i][0], &space, &diag), PC_INVALID, spaces[i][1]);
  static const char *const problems[][2] = {
      {"conv2d stride=1..2", "one value for stride"},
      {"conv2d size=2 window=3", "would be empty in H"},
      {"conv2d in_channels=3 out_channels=4 groups=2", "2 groups must divide"},
      {"conv2d size=5 out_size=4", "make out_size 5x5"},
      {"conv2d image_zero_point=3", "image_zero_point=3 means nothing"},
      {"conv2d direction=backward_data relu=true", "relu=true means nothing"},
      {"conv2d dtype=i8 output_dtype=f32", "gives i32, not f32"},
  };
  for (int i = 0; i < PC_COUNT_OF(problems); i++)
    CHECK_FAILS(pc_problem_parse(problems[i][0], &(pc_problem){0}, &diag), PC_INVALID,
                problems[i][1]);
}

Test(text, a_space_keeps_out_what_it_does_not_name) {
  static const char *const outside[] = {
      "dtype=f16",      "bias=true",      "direction=backward_data",
      "layout=CNHW",    "window=3x1",     "filter_layout=NHWC",
      "padding_high=1", "in_channels=12", "stride=3"};
  const char *space = "max_pool1d; conv2d in_channels=1,8 stride=..2 square=window";
  pc_problem inside = problem_of("conv2d size=5 window=3 in_channels=8");
  CHECK_OK(pc_require_in_space(space, &inside, &diag));
  for (int i = 0; i < PC_COUNT_OF(outside); i++) {
    pc_problem problem = problem_of(text_of("conv2d size=5 %s", outside[i]));
    CHECK_FAILS(pc_require_in_space(space, &problem, &diag), PC_UNSUPPORTED, outside[i]);
  }
}

Test(text, narrowing_never_widens) {
  pc_space *space;
  CHECK_OK(
      pc_parse_space("conv2d dtype=f16,f32 in_channels=8n; max_pool2d dtype=f16", &space, &diag));
  CHECK_FAILS(pc_narrow_space(&space, "conv2d bias=true", &diag), PC_INVALID, "leaves no value");
  CHECK_FAILS(pc_narrow_space(&space, "conv3d", &diag), PC_INVALID, "takes no conv3d");
  CHECK_OK(pc_narrow_space(&space, "dtype=f32 in_channels=3n padding_high=any", &diag));
  CHECK_EQUAL(((pc_space *)keep(space))->count, 1);
  for (int index = 0; index < 50; index++) {
    pc_problem problem = draw_from(space, index);
    CHECK(problem.in_channels % 24 == 0 && problem.padding_high[1] == problem.padding[1]);
  }
}

static bool is_problem(const char *text) {
  pc_program *program = parse_program(text);
  bool found = pc_find_problem(main_function(program), &(pc_problem){0});
  pc_program_free(program);
  return found;
}

// Else a kernel would be given one problem and judged on another.
Test(text, a_file_that_was_edited_is_no_longer_its_problem) {
  pc_problem problem = problem_of("conv1d size=6 window=2 padding=1 padding_high=0 relu=true");
  pc_program *program;
  CHECK_OK(pc_problem_program(&problem, &program, &diag));
  const char *text = program_text(program, PC_CUSTOM_SYNTAX);
  CHECK(is_problem(text));
  CHECK(is_problem(replaced(text, "\n", "\r\n")));
  CHECK(!is_problem(replaced(text, "maximumf", "minimumf")));
  CHECK(!is_problem(replaced(text, "padding=1 padding_high=0", "padding_high=1")));
  pc_program_free(program);
}

Test(text, a_damaged_space_is_refused_or_gives_its_own_problems) {
  static const char whole[] =
      "conv2d dtype=f16,i8 in_channels=8n window=1x3..7 stride=..2 square=dilation tiles=48;"
      "conv_transpose1d size=9..99 groups=2,3 output_padding=1; avg_pool3d padding=1; pad2d "
      "mode=any";
  static const char *const pieces[] = {"",  "x",  ",",   "..", "n",          "=",
                                       ";", "-1", "any", "0",  "2147483647", "99999999999"};
  int drawn = 0;
  for (uint64_t seed = 0; seed < 600; seed++) {
    pc_random random = pc_random_for(9, seed);
    int at = pc_below(&random, sizeof whole - 2), cut = pc_below(&random, 3);
    test_subject = text_of("%.*s%s%s", at, whole, PC_PICK(&random, pieces), whole + at + cut);
    pc_space *space;
    if (pc_parse_space(test_subject, &space, &diag) != PC_OK)
      continue;
    PC_FOR_EACH (clause, space->clauses, space->count) {
      pc_problem problem;
      if (pc_draw_problem(&random, clause, &(pc_problem_request){0}, &problem, &diag) == PC_OK) {
        CHECK_OK(pc_require_in_space(test_subject, &problem, &diag));
        drawn++;
      }
    }
    free(space);
  }
  CHECK(drawn > 100);
}
