// From a line's words to the problem that it names.
#include "check/problem/conv/driver_line.h"
#include "check/problem/conv/words.h"
#include "interp/base/checked.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
#define NUMBER(id, ...) FLAG_##id,
#define WORD NUMBER
#define FIXED NUMBER
#define IGNORED NUMBER
#define BOO NUMBER
#include "check/problem/conv/flags.def"
#undef NUMBER
#undef WORD
#undef FIXED
#undef IGNORED
#undef BOO
  FLAG_COUNT
};

static const struct {
  const char *name, *fallback, *unimplemented;
  int least;
  char letter;
  bool is_number, is_boo, is_switch;
} flags[] = {
#define NUMBER(id, name, letter, fallback, least)                                                  \
  {name, fallback, NULL, least, letter, .is_number = true},
#define WORD(id, name, short_name, fallback) {name, fallback, .letter = (short_name)},
#define FIXED(id, name, short_name, only, what) {name, only, what, .letter = (short_name)},
#define IGNORED(id, name, short_name) {name, "", .letter = (short_name)},
#define BOO(id, name, takes_value) {name, "", .is_boo = true, .is_switch = !(takes_value)},
#include "check/problem/conv/flags.def"
};

// Null for a flag that is not given. Of two values, the later counts, as it does for the driver.
typedef struct flag_values {
  char *items[FLAG_COUNT];
  const char *type; // "convfp16"
  bool has_program, is_boo;
} flag_values;

static const char *text_of(const flag_values *values, int flag) {
  return values->items[flag] ? values->items[flag] : flags[flag].fallback;
}

// The range is checked only here, since 2-D lines carry `--conv_stride_d 0`.
static pc_status read_number(const flag_values *values, int flag, int64_t *number, pc_diag *diag) {
  *number = strtoll(text_of(values, flag), NULL, 10);
  if (*number < flags[flag].least || *number > INT32_MAX)
    return PC_FAIL(diag, PC_INVALID, "--%s (-%c) must be from %d to %d, not %.40s",
                   flags[flag].name, flags[flag].letter, flags[flag].least, INT32_MAX,
                   text_of(values, flag));
  return PC_OK;
}

static bool names_program(const char *word, const char *program) {
  const char *name = strstr(word, program);
  return name && !strchr(name, '/');
}

// Skips a log's prefix and the program. What follows is the type and flags.
static int skip_program(const pc_words *words, flag_values *values) {
  for (int at = 0; at < words->count; at++) {
    const char *word = words->items[at];
    values->is_boo = names_program(word, "boo-driver") || names_program(word, "boo_driver") ||
                     strstr(word, "boo/driver/") || strstr(word, "boo.driver");
    values->has_program = values->is_boo || names_program(word, "MIOpenDriver");
    if (values->has_program)
      return at + 1;
  }
  // What is left of `MIOpenDriver conv -n 2` in `padcheck conv -n 2`.
  if (words->count && *words->items[0] == '-') {
    values->type = "conv";
    return 0;
  }
  int at = 0;
  for (; at + 1 < words->count && *words->items[at + 1] != '-'; at++)
    if (!strncmp(words->items[at], "conv", 4) && !strpbrk(words->items[at], "/.:"))
      break;
  return at;
}

static pc_status read_type(const flag_values *values, pc_dtype *dtype, pc_diag *diag) {
  static const char known[] = "conv, convfp16, convbfp16 or convint8";
  const char *word = values->type;
  if (!word)
    return PC_FAIL(diag, PC_INVALID, "the line names no convolution: it needs %s", known);
  for (*dtype = 0; *dtype < PC_DTYPE_COUNT; ++*dtype)
    if (pc_driver_type(*dtype) && !strcmp(word, pc_driver_type(*dtype)))
      return PC_OK;
  if (!strcmp(word, "convfp8") || !strcmp(word, "convbfp8"))
    return PC_FAIL(diag, PC_UNSUPPORTED, "%s is not implemented; the types are %s", word, known);
  bool is_other_operation = values->has_program && strncmp(word, "conv", 4) != 0;
  return PC_FAIL(diag, is_other_operation ? PC_UNSUPPORTED : PC_INVALID,
                 "'%.60s' is not a convolution: expected %s", word, known);
}

static int find_flag(const char *word) {
  for (int flag = 0; flag < FLAG_COUNT; flag++)
    if (word[1] == '-' ? !strcmp(word + 2, flags[flag].name)
                       : word[1] && word[1] == flags[flag].letter && !word[2])
      return flag;
  return -1;
}

static bool is_whole_number(const char *text) {
  text += *text == '-';
  return *text && !text[strspn(text, "0123456789")];
}

// Reads the flag at `*at`, with its value.
static pc_status read_flag(const pc_words *words, int *at, flag_values *values, pc_diag *diag) {
  char *word = words->items[(*at)++], *value = strchr(word, '=');
  if (*word != '-')
    return PC_FAIL(diag, PC_INVALID, "expected a flag, but found '%.60s'", word);
  if (value)
    *value++ = '\0';
  int flag = find_flag(word);
  if (flag < 0)
    return PC_FAIL(diag, PC_INVALID, "unknown flag '%.60s'", word);
  values->is_boo |= flags[flag].is_boo;
  if (flags[flag].is_switch)
    return PC_OK;
  if (!value && *at < words->count)
    value = words->items[(*at)++];
  if (!value || (*value == '-' && !isdigit((unsigned char)value[1])))
    return PC_FAIL(diag, PC_INVALID, "%s needs a value", word);
  if (flags[flag].is_number && !is_whole_number(value))
    return PC_FAIL(diag, PC_INVALID, "%s needs a whole number, not '%.60s'", word, value);
  values->items[flag] = value;
  return PC_OK;
}

// The BOO driver's flags may also stand before the type.
static pc_status read_words(const pc_words *words, flag_values *values, pc_dtype *dtype,
                            pc_diag *diag) {
  int at = skip_program(words, values);
  while (!values->type && at < words->count) {
    if (*words->items[at] == '-')
      PC_TRY(read_flag(words, &at, values, diag));
    else
      values->type = words->items[at++];
  }
  PC_TRY(read_type(values, dtype, diag));
  while (at < words->count)
    PC_TRY(read_flag(words, &at, values, diag));
  for (int flag = 0; flag < FLAG_COUNT; flag++)
    if (flags[flag].unimplemented && strcmp(text_of(values, flag), flags[flag].fallback) != 0)
      return PC_FAIL(diag, PC_UNSUPPORTED, "--%s (-%c) %.40s asks for %s, which is not implemented",
                     flags[flag].name, flags[flag].letter, text_of(values, flag),
                     flags[flag].unimplemented);
  return PC_OK;
}

static bool is_permutation(const char *layout, const char *letters) {
  return strlen(layout) == strlen(letters) && !letters[strspn(letters, layout)];
}

// Without --spatial_dim, the length of a layout says how many axes there are. `*axes` gets their
// letters, since the one of a 1-D line may be the height.
static pc_status read_layouts(const flag_values *values, pc_problem *problem, const char **axes,
                              pc_diag *diag) {
  int64_t axis_count;
  PC_TRY(read_number(values, FLAG_SPATIAL_DIM, &axis_count, diag));
  if (axis_count > 3)
    return PC_FAIL(diag, PC_INVALID, "--spatial_dim must be 1, 2 or 3, not %" PRId64, axis_count);
  const char *first = "";
  for (int flag = FLAG_OUT_LAYOUT; flag >= FLAG_IN_LAYOUT; flag--) {
    for (char *c = values->items[flag]; c && *c; c++)
      *c = (char)toupper((unsigned char)*c);
    first = *text_of(values, flag) ? text_of(values, flag) : first;
  }
  if (*first && !values->items[FLAG_SPATIAL_DIM])
    axis_count = pc_clamp((int64_t)strlen(first) - 2, 1, 3);
  const char *letters = axis_count == 3      ? "NCDHW"
                        : axis_count == 2    ? "NCHW"
                        : strchr(first, 'W') ? "NCW"
                                             : "NCH";
  char *layouts[] = {problem->layout, problem->filter_layout, problem->output_layout};
  *axes = letters + 2;
  problem->spatial_dims = (int)axis_count;
  for (int tensor = 0; tensor < PC_COUNT_OF(layouts); tensor++) {
    const char *layout = text_of(values, FLAG_IN_LAYOUT + tensor);
    if (*layout && !is_permutation(layout, letters))
      return PC_FAIL(diag, PC_INVALID,
                     "--%s of a %" PRId64 "-D convolution needs the letters %s in some order, "
                     "not '%.40s'",
                     flags[FLAG_IN_LAYOUT + tensor].name, axis_count, letters, layout);
    snprintf(layouts[tensor], sizeof problem->layout, "%s", *layout ? layout : letters);
    if (axis_count == 1)
      *strchr(layouts[tensor], **axes) = 'W';
  }
  return PC_OK;
}

static pc_status read_channels(const flag_values *values, pc_problem *problem, pc_diag *diag) {
  PC_TRY(read_number(values, FLAG_IN_CHANNELS, &problem->in_channels, diag));
  PC_TRY(read_number(values, FLAG_OUT_CHANNELS, &problem->out_channels, diag));
  PC_TRY(read_number(values, FLAG_GROUPS, &problem->groups, diag));
  problem->groups = pc_max(problem->groups, 1);
  if (problem->in_channels % problem->groups || problem->out_channels % problem->groups)
    return PC_FAIL(diag, PC_INVALID,
                   "%" PRId64 " groups (-g) must divide both the %" PRId64
                   " input channels (-c) and the %" PRId64 " output channels (-k)",
                   problem->groups, problem->in_channels, problem->out_channels);
  return PC_OK;
}

// `place` is 0 for the depth's flags, and 2 for the width's.
static pc_status read_axis(const flag_values *values, int place, pc_problem *problem, int axis,
                           pc_diag *diag) {
  PC_TRY(read_number(values, FLAG_IN_D + place, &problem->size[axis], diag));
  PC_TRY(read_number(values, FLAG_FIL_D + place, &problem->window[axis], diag));
  PC_TRY(read_number(values, FLAG_STRIDE_D + place, &problem->stride[axis], diag));
  PC_TRY(read_number(values, FLAG_DILATION_D + place, &problem->dilation[axis], diag));
  PC_TRY(read_number(values, FLAG_PAD_D + place, &problem->padding[axis], diag));
  PC_TRY(read_number(values, FLAG_OUTPUT_PAD_D + place, &problem->output_padding[axis], diag));
  problem->output_padding[axis] *= problem->op == PC_CONV_TRANSPOSE;
  return PC_OK;
}

// As in the driver: "same" rounds the padding of each side down, and neither mode applies to a
// transposed or a dilated convolution.
static pc_status apply_pad_mode(const char *mode, pc_problem *problem, pc_diag *diag) {
  bool is_same = !strcmp(mode, "same"), is_dilated = false, has_window = false;
  if (!strcmp(mode, "default"))
    return PC_OK;
  if (!is_same && strcmp(mode, "valid") != 0)
    return PC_FAIL(diag, PC_INVALID, "--pad_mode (-z) is default, same or valid, not '%.40s'",
                   mode);
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    is_dilated |= problem->dilation[axis] > 1;
    has_window |= problem->window[axis] > 1;
  }
  if (problem->op == PC_CONV_TRANSPOSE || (is_dilated && has_window))
    return PC_OK;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t last_step = (problem->size[axis] - 1) % problem->stride[axis] + 1;
    problem->padding[axis] = is_same ? pc_max(problem->window[axis] - last_step, 0) / 2 : 0;
  }
  return PC_OK;
}

static pc_status read_geometry(const flag_values *values, pc_problem *problem, pc_diag *diag) {
  static const char letters[] = "DHW";
  const char *mode = text_of(values, FLAG_MODE), *axes = "";
  PC_TRY(read_layouts(values, problem, &axes, diag));
  problem->op = strcmp(mode, "trans") == 0 ? PC_CONV_TRANSPOSE : PC_CONV;
  if (problem->op == PC_CONV && strcmp(mode, "conv") != 0)
    return PC_FAIL(diag, PC_INVALID, "--mode (-m) is conv or trans, not '%.40s'", mode);
  for (int axis = 0; axes[axis]; axis++)
    PC_TRY(read_axis(values, (int)(strchr(letters, axes[axis]) - letters), problem, axis, diag));
  PC_TRY(apply_pad_mode(text_of(values, FLAG_PAD_MODE), problem, diag));
  memcpy(problem->padding_high, problem->padding, sizeof problem->padding);
  return PC_OK;
}

enum {
  FORWARD = 1 << PC_FORWARD,
  DATA = 1 << PC_BACKWARD_DATA,
  WEIGHTS = 1 << PC_BACKWARD_WEIGHTS,
  BIAS = 1 << PC_BACKWARD_BIAS,
};

// For the BOO driver -F is no mask, and only it has the values past 7.
static pc_status read_directions(const flag_values *values, pc_driver_line *line, pc_diag *diag) {
  static const unsigned boo[] = {
      [1] = FORWARD, [2] = DATA,        [4] = WEIGHTS,        [6] = DATA | WEIGHTS,
      [7] = BIAS,    [8] = DATA | BIAS, [9] = WEIGHTS | BIAS, [10] = DATA | WEIGHTS | BIAS};
  int64_t number, bias;
  PC_TRY(read_number(values, FLAG_DIRECTIONS, &number, diag));
  PC_TRY(read_number(values, FLAG_BIAS, &bias, diag));
  line->problem.bias = bias != 0;
  if (!values->is_boo && number <= (FORWARD | DATA | WEIGHTS)) {
    line->directions = number ? (unsigned)number : FORWARD | DATA | WEIGHTS;
    line->directions |= bias && line->directions != FORWARD ? BIAS : 0;
    return PC_OK;
  }
  if (values->has_program && !values->is_boo)
    return PC_FAIL(diag, PC_INVALID,
                   "--forw (-F) is a sum of 1 (forward), 2 (backward data) and 4 (backward "
                   "weights), or 0 for all, not %" PRId64,
                   number);
  number = values->items[FLAG_DIRECTIONS] ? number : 1;
  line->directions = number < PC_COUNT_OF(boo) ? boo[number] : 0;
  return line->directions ? PC_OK
                          : PC_FAIL(diag, PC_INVALID,
                                    "--forw (-F) is 0 to 7 for MIOpenDriver, and 1, 2, 4 or 6 to "
                                    "10 for the BOO driver, not %" PRId64,
                                    number);
}

pc_status pc_driver_line_parse(pc_span text, int64_t most_batch, pc_driver_line *line,
                               pc_diag *diag) {
  pc_words words;
  flag_values values = {0};
  *line = (pc_driver_line){0};
  pc_problem *problem = &line->problem;
  PC_TRY(pc_split_words(text, &words, diag));
  PC_TRY(read_words(&words, &values, &problem->dtype, diag));
  PC_TRY(read_directions(&values, line, diag));
  PC_TRY(read_number(&values, FLAG_BATCH, &problem->batch, diag));
  problem->batch = pc_min(problem->batch, most_batch);
  PC_TRY(read_channels(&values, problem, diag));
  PC_TRY(read_geometry(&values, problem, diag));
  problem->output_dtype = (pc_dtype)pc_implied_value(problem, PC_PARAM_OUTPUT_DTYPE, 0);
  return pc_problem_finish(problem, diag);
}
