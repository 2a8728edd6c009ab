// A problem's parameters by number, so that one piece of code reads, prints, draws and shrinks all.
#ifndef PADCHECK_CHECK_PROBLEM_PARAMETERS_H
#define PADCHECK_CHECK_PROBLEM_PARAMETERS_H

#include "interp/base/checked.h"
#include "interp/base/names.h"
#include "padcheck/problem.h"

typedef enum pc_parameter_kind {
  PC_KIND_NUMBER,
  PC_KIND_AXES, // A number for each spatial dim.
  PC_KIND_FLAG,
  PC_KIND_DTYPE,
  PC_KIND_DIRECTION,
  PC_KIND_MODE,
  PC_KIND_LAYOUT, // Its value holds the letters.
} pc_parameter_kind;

// PARAMETER(id, field, kind, plainest, least, most). Those from OUT_SIZE on follow from the rest.
// clang-format off
#define PC_PARAMETERS(PARAMETER)                                                                   \
  PARAMETER(DIRECTION,          direction,          DIRECTION, 0,      0, PC_DIRECTION_COUNT - 1)  \
  PARAMETER(DTYPE,              dtype,              DTYPE,     PC_F32, 0, PC_DTYPE_COUNT - 1)      \
  PARAMETER(OUTPUT_DTYPE,       output_dtype,       DTYPE,     PC_F32, 0, PC_DTYPE_COUNT - 1)      \
  PARAMETER(LAYOUT,             layout,             LAYOUT,    0,      0, INT64_MAX)               \
  PARAMETER(FILTER_LAYOUT,      filter_layout,      LAYOUT,    0,      0, INT64_MAX)               \
  PARAMETER(OUTPUT_LAYOUT,      output_layout,      LAYOUT,    0,      0, INT64_MAX)               \
  PARAMETER(BATCH,              batch,              NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(IN_CHANNELS,        in_channels,        NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(OUT_CHANNELS,       out_channels,       NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(GROUPS,             groups,             NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(SIZE,               size,               AXES,      1,      1, INT32_MAX)               \
  PARAMETER(WINDOW,             window,             AXES,      1,      1, INT32_MAX)               \
  PARAMETER(STRIDE,             stride,             AXES,      1,      1, INT32_MAX)               \
  PARAMETER(DILATION,           dilation,           AXES,      1,      1, INT32_MAX)               \
  PARAMETER(PADDING,            padding,            AXES,      0,      0, INT32_MAX)               \
  PARAMETER(PADDING_HIGH,       padding_high,       AXES,      0,      0, INT32_MAX)               \
  PARAMETER(OUTPUT_PADDING,     output_padding,     AXES,      0,      0, INT32_MAX)               \
  PARAMETER(BIAS,               bias,               FLAG,      0,      0, 1)                       \
  PARAMETER(RELU,               relu,               FLAG,      0,      0, 1)                       \
  PARAMETER(IMAGE_ZERO_POINT,   image_zero_point,   NUMBER,    0,   -128, 127)                     \
  PARAMETER(FILTER_ZERO_POINT,  filter_zero_point,  NUMBER,    0,   -128, 127)                     \
  PARAMETER(CEIL_MODE,          ceil_mode,          FLAG,      0,      0, 1)                       \
  PARAMETER(COUNT_INCLUDE_PAD,  count_include_pad,  FLAG,      0,      0, 1)                       \
  PARAMETER(MODE,               mode,               MODE,      0,      0, PC_PAD_CIRCULAR)         \
  PARAMETER(PAD_VALUE,          pad_value,          NUMBER,    0,   -128, 127)                     \
  PARAMETER(OUT_SIZE,           out_size,           AXES,      1,      1, INT32_MAX)               \
  PARAMETER(CHANNELS_PER_GROUP, channels_per_group, NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(FILTERS_PER_GROUP,  filters_per_group,  NUMBER,    1,      1, INT32_MAX)               \
  PARAMETER(POSITIONS,          positions,          NUMBER,    1,      1, PC_INDEX_LIMIT)          \
  PARAMETER(DEPTH,              depth,              NUMBER,    1,      1, PC_INDEX_LIMIT)
// clang-format on

typedef enum pc_parameter {
#define PARAMETER(id, ...) PC_PARAM_##id,
  PC_PARAMETERS(PARAMETER)
#undef PARAMETER
      PC_PARAMETER_COUNT,
  PC_FIRST_DERIVED = PC_PARAM_OUT_SIZE
} pc_parameter;

// A set of parameters has a bit for each.
#define PC_PARAM(id) ((uint64_t)1 << PC_PARAM_##id)
#define PC_FOR_EACH_PARAMETER(id, set)                                                             \
  for (pc_parameter(id) = 0; (id) < PC_PARAMETER_COUNT; (id)++)                                    \
    if ((set) >> (id)&1)

typedef struct pc_parameter_info {
  const char *name;
  pc_parameter_kind kind;
  int64_t plainest, least, most;
  size_t offset;
} pc_parameter_info;

extern const pc_parameter_info pc_parameters[PC_PARAMETER_COUNT];

static inline bool pc_is_numeric(pc_parameter id) { return pc_parameters[id].kind <= PC_KIND_AXES; }
// How many values it has.
static inline int pc_axis_count(pc_parameter id, int spatial_dims) {
  return pc_parameters[id].kind == PC_KIND_AXES ? spatial_dims : 1;
}

int64_t pc_get_parameter(const pc_problem *problem, pc_parameter id, int axis);
void pc_put_parameter(pc_problem *problem, pc_parameter id, int axis, int64_t value);

// The letters of the logical order: "NCW", "NCHW" or "NCDHW".
const char *pc_logical_letters(int spatial_dims);
int64_t pc_layout_value(int spatial_dims, bool has_channels_last);
// For a layout this is channels first.
int64_t pc_plainest_value(pc_parameter id, int spatial_dims);
// A problem whose parameters all have their plainest value. It is not finished.
pc_problem pc_plainest_problem(pc_operator op, int spatial_dims);

// Unless they are given, the output's type follows from the input's, the other layouts are the
// image's, and the high padding is the low.
#define PC_FOLLOWERS                                                                               \
  (PC_PARAM(OUTPUT_DTYPE) | PC_PARAM(FILTER_LAYOUT) | PC_PARAM(OUTPUT_LAYOUT) |                    \
   PC_PARAM(PADDING_HIGH))
// What a parameter is unless it is given: for one that is no follower, its plainest value.
int64_t pc_implied_value(const pc_problem *problem, pc_parameter id, int axis);

// "backward_data"
const char *pc_direction_name(pc_direction direction);

typedef struct pc_value_text {
  char text[3 * 24];
} pc_value_text;

pc_value_text pc_format_value(pc_parameter id, int64_t value);
// "3x1"
pc_value_text pc_format_parameter(const pc_problem *problem, pc_parameter id);
// A layout may also be "channels_first" or "channels_last". The range is not checked.
bool pc_parse_value(pc_parameter id, int spatial_dims, pc_span text, int64_t *value);

#endif
