// From a problem to its MIOpenDriver line, and from a line to MLIR.
#include "check/problem/conv/driver_line.h"
#include "check/problem/program.h"
#include "check/problem/text.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>

const char *pc_driver_type(pc_dtype dtype) {
  static const char *const names[PC_DTYPE_COUNT] = {
      [PC_F32] = "conv", [PC_F16] = "convfp16", [PC_BF16] = "convbfp16", [PC_I8] = "convint8"};
  return names[dtype];
}

static bool has_line(const pc_problem *problem) {
  return pc_is_convolution(problem->op) && pc_driver_type(problem->dtype) &&
         problem->direction != PC_BACKWARD_BIAS &&
         problem->output_dtype == pc_implied_value(problem, PC_PARAM_OUTPUT_DTYPE, 0) &&
         !memcmp(problem->padding, problem->padding_high, sizeof problem->padding) &&
         !problem->relu && !problem->image_zero_point && !problem->filter_zero_point;
}

// MIOpenDriver has no 1-D convolution, so that gets a height of 1.
static void append_axes(pc_problem_text *out, const pc_problem *problem, pc_parameter id,
                        const char *flags) {
  static const char *const depth_flags[PC_PARAMETER_COUNT] = {
      [PC_PARAM_SIZE] = "--in_d",           [PC_PARAM_WINDOW] = "--fil_d",
      [PC_PARAM_PADDING] = "--pad_d",       [PC_PARAM_STRIDE] = "--conv_stride_d",
      [PC_PARAM_DILATION] = "--dilation_d", [PC_PARAM_OUTPUT_PADDING] = "--trans_output_pad_d"};
  int last = problem->spatial_dims - 1;
  if (last == 2)
    pc_append_words(out, " %s %" PRId64, depth_flags[id], pc_get_parameter(problem, id, 0));
  pc_append_words(out, " -%c %" PRId64 " -%c %" PRId64, flags[0],
                  last ? pc_get_parameter(problem, id, last - 1) : pc_parameters[id].plainest,
                  flags[1], pc_get_parameter(problem, id, last));
}

static void append_layouts(pc_problem_text *out, const pc_problem *problem) {
  static const char *const flags[] = {"--in_layout", "--fil_layout", "--out_layout"};
  const char *layouts[] = {problem->layout, problem->filter_layout, problem->output_layout};
  for (int i = 0; i < PC_COUNT_OF(flags); i++) {
    int before_width = (int)strcspn(layouts[i], "W");
    if (strcmp(layouts[i], pc_logical_letters(problem->spatial_dims)) != 0)
      pc_append_words(out, " %s %.*s%s%s", flags[i], before_width, layouts[i],
                      problem->spatial_dims == 1 ? "H" : "", layouts[i] + before_width);
  }
}

pc_problem_text pc_format_driver_line(const pc_problem *problem) {
  pc_problem_text out = {""};
  if (!has_line(problem))
    return out;
  pc_append_words(&out, "MIOpenDriver %s -n %" PRId64 " -c %" PRId64,
                  pc_driver_type(problem->dtype), problem->batch, problem->in_channels);
  append_axes(&out, problem, PC_PARAM_SIZE, "HW");
  pc_append_words(&out, " -k %" PRId64, problem->out_channels);
  append_axes(&out, problem, PC_PARAM_WINDOW, "yx");
  append_axes(&out, problem, PC_PARAM_PADDING, "pq");
  append_axes(&out, problem, PC_PARAM_STRIDE, "uv");
  append_axes(&out, problem, PC_PARAM_DILATION, "lj");
  if (problem->op == PC_CONV_TRANSPOSE) {
    append_axes(&out, problem, PC_PARAM_OUTPUT_PADDING, "YX");
    pc_append_words(&out, " -m trans");
  }
  append_layouts(&out, problem);
  pc_append_words(&out, "%s%s -g %" PRId64 " -F %d",
                  problem->spatial_dims == 3 ? " --spatial_dim 3" : "",
                  problem->bias ? " -b 1" : "", problem->groups, 1 << problem->direction);
  return out;
}

static void write_functions(const void *context, FILE *stream) {
  const pc_driver_line *line = context;
  bool is_first = true;
  for (pc_direction direction = 0; direction < PC_DIRECTION_COUNT; direction++) {
    if (!(line->directions >> direction & 1))
      continue;
    pc_problem problem = line->problem;
    problem.direction = direction;
    problem.bias &= direction == PC_FORWARD;
    fputs(is_first ? "" : "\n", stream);
    pc_write_problem(&problem, is_first ? "main" : pc_direction_name(direction), stream);
    is_first = false;
  }
}

pc_status pc_driver_line_mlir(const pc_driver_line *line, char **mlir, pc_diag *diag) {
  PC_TRY(pc_capture(write_functions, line, mlir, diag));
  // Sizes that are each allowed may still be too large together.
  pc_program *program;
  pc_status status = pc_program_parse("its MLIR", *mlir, strlen(*mlir), &program, diag);
  if (status == PC_OK) {
    pc_program_free(program);
    return PC_OK;
  }
  free(*mlir);
  *mlir = NULL;
  return status;
}
