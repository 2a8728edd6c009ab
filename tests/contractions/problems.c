#include "tests/contractions/problems.h"

#include <math.h>

enum { IMAGE, FILTER, OUTPUT, RANK = 5 };

// The loop of each dim, before the dims are put in order. The image's last two have windows too.
static const int loops_of[3][RANK] = {{BATCH, GROUP, CHANNEL, ROW, COLUMN},
                                      {GROUP, FEATURE, CHANNEL, WINDOW_ROW, WINDOW_COLUMN},
                                      {BATCH, GROUP, FEATURE, ROW, COLUMN}};

problem draw_problem(pc_random *random, int64_t products) {
  static const pc_dtype types[][3] = {
      {PC_F32, PC_F32, PC_F32},  {PC_F32, PC_F32, PC_F32},   {PC_F16, PC_F32, PC_F16},
      {PC_BF16, PC_F32, PC_F32}, {PC_BF16, PC_F32, PC_BF16}, {PC_I8, PC_I32, PC_I32},
      {PC_I16, PC_I32, PC_I32},  {PC_F64, PC_F64, PC_F64},   {PC_F8E5M2, PC_F32, PC_F32},
      {PC_I8, PC_I8, PC_I8},     {PC_I32, PC_I64, PC_I64}};
  static const int layouts[][RANK] = {{0, 1, 2, 3, 4}, {0, 3, 4, 1, 2}};
  const pc_dtype *type = PC_PICK(random, types);
  problem conv = {.given = type[0], .sum = type[1], .result = type[2], .magnitude = 7, .scale = 1};
  conv.stride = pc_between(random, 1, 3);
  conv.dilation = pc_between(random, 1, 2);
  conv.fills = pc_chance(random, 60);
  conv.start = pc_chance(random, 70) ? 0 : 3;
  int layout = pc_below(random, 3);
  for (int operand = 0; operand < 3; operand++) {
    if (layout < 2)
      memcpy(conv.orders[operand], layouts[layout], sizeof layouts[0]);
    else
      pc_shuffled(random, conv.orders[operand], RANK);
  }
  // A few loops take all the growth, so that some get long and others stay at 1.
  int growing[6];
  for (int i = 0; i < PC_COUNT_OF(growing); i++)
    growing[i] = pc_below(random, WINDOW_ROW);
  for (int loop = 0; loop < LOOPS; loop++)
    conv.counts[loop] = loop < WINDOW_ROW ? 1 : pc_between(random, 1, 3);
  while (pc_shape_count(conv.counts, LOOPS) < products) {
    int64_t *count = &conv.counts[PC_PICK(random, growing)];
    *count += pc_between(random, 1, *count / 2 + 1);
  }
  conv.pad = pc_min(conv.counts[ROW], conv.counts[COLUMN]) > 2 && pc_chance(random, 60);
  return conv;
}

static pc_view view_of(const problem *conv, int operand, pc_dtype dtype, int64_t cropped) {
  pc_view view = {.dtype = dtype, .rank = RANK};
  for (int d = 0; d < RANK; d++) {
    int dim = conv->orders[operand][d];
    view.shape[d] = conv->counts[loops_of[operand][dim]];
    if (operand == IMAGE && dim >= 3)
      view.shape[d] = (view.shape[d] - 1) * conv->stride + 1 - 2 * cropped +
                      (conv->counts[loops_of[FILTER][dim]] - 1) * conv->dilation;
  }
  return view;
}

static const char *type_of(const problem *conv, int operand, pc_dtype dtype, int64_t cropped) {
  pc_view view = view_of(conv, operand, dtype, cropped);
  return text_of("tensor<%s>", pc_view_format_type(&view).text);
}

static const char *map_of(const problem *conv, int operand) {
  const char *text = "affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (";
  for (int d = 0; d < RANK; d++) {
    int dim = conv->orders[operand][d];
    text = text_of("%s%sd%d", text, d ? ", " : "", loops_of[operand][dim]);
    if (operand == IMAGE && dim >= 3)
      text = text_of("%s * %d + d%d * %d", text, (int)conv->stride, loops_of[FILTER][dim],
                     (int)conv->dilation);
  }
  return text_of("%s)>", text);
}

static const char *text_of_problem(const problem *conv) {
  bool is_float = pc_dtype_is_float(conv->sum);
  const char *given = pc_dtype_name(conv->given), *sum = pc_dtype_name(conv->sum), *pads = "";
  const char *image = type_of(conv, IMAGE, conv->given, conv->pad),
             *padded = type_of(conv, IMAGE, conv->given, 0),
             *filter = type_of(conv, FILTER, conv->given, 0),
             *sums = type_of(conv, OUTPUT, conv->sum, 0),
             *result = type_of(conv, OUTPUT, conv->result, 0), *point = is_float ? ".0" : "";
  for (int d = 0; d < RANK; d++)
    pads = text_of("%s%s%d", pads, d ? ", " : "", conv->orders[IMAGE][d] >= 3 ? (int)conv->pad : 0);
  const char *cast =
      text_of("%%X = arith.%s %%x : %s to %s\n", is_float ? "extf" : "extsi", given, sum);
  const char *casts = text_of("%s%s", replaced(replaced(cast, "%X", "%A"), "%x", "%a"),
                              replaced(replaced(cast, "%X", "%B"), "%x", "%b"));
  return text_of(
      "func.func @main(%%image: %s, %%filter: %s, %%start: %s) -> %s {\n"
      "%%two = arith.constant 2%s : %s\n%%value = arith.constant %d%s : %s\n"
      "%%padded = tensor.pad %%image low[%s] high[%s] {\n"
      "^bb0(%%i: index, %%j: index, %%k: index, %%l: index, %%m: index):\n"
      "tensor.yield %%two : %s } : %s to %s\n"
      "%%filled = linalg.fill ins(%%value : %s) outs(%%start : %s) -> %s\n"
      "%%sums = linalg.generic {indexing_maps = [%s, %s, %s], iterator_types = [\"parallel\",\n"
      "\"parallel\", \"parallel\", \"parallel\", \"parallel\", \"reduction\", \"reduction\",\n"
      "\"reduction\"]} ins(%%padded, %%filter : %s, %s) outs(%s : %s) {\n"
      "^bb0(%%a: %s, %%b: %s, %%c: %s):\n%s%%p = arith.mul%c %s : %s\n"
      "%%s = arith.add%c %%c, %%p : %s\nlinalg.yield %%s : %s } -> %s\n%s : %s\n}",
      image, filter, sums, result, point, given, conv->start, point, sum, pads, pads, given, image,
      padded, sum, sums, sums, map_of(conv, IMAGE), map_of(conv, FILTER), map_of(conv, OUTPUT),
      padded, filter, conv->fills ? "%filled" : "%start", sums, given, given, sum,
      conv->given == conv->sum ? "" : casts, is_float ? 'f' : 'i',
      conv->given == conv->sum ? "%a, %b" : "%A, %B", sum, is_float ? 'f' : 'i', sum, sum, sums,
      conv->result == conv->sum
          ? "return %sums"
          : text_of("%%r = arith.truncf %%sums : %s to %s\nreturn %%r", sums, result),
      result);
}

void set_up(problem *conv, pc_random *random) {
  conv->program = parse_program(text_of_problem(conv));
  CHECK_OK(pc_tensors_grow(&conv->inputs, 3, &diag));
  for (int operand = 0; operand < 3; operand++) {
    pc_dtype dtype = operand == OUTPUT ? conv->sum : conv->given;
    pc_view like = view_of(conv, operand, dtype, conv->pad);
    pc_tensor *input = &conv->inputs.items[operand];
    CHECK_OK(pc_tensor_create_like(&like, input, &diag));
    for (int64_t i = 0, count = pc_view_count(&like); i < count; i++) {
      int64_t value = pc_between(random, -conv->magnitude, conv->magnitude);
      pc_store_bits(input->view.data, pc_dtype_size(dtype), i,
                    pc_dtype_is_float(dtype) ? pc_float_encode(dtype, (double)value * conv->scale)
                                             : pc_scalar_from_int(dtype, value));
    }
  }
}

void tear_down(problem *conv) {
  pc_program_free(conv->program);
  pc_tensors_release(&conv->inputs);
}

// The operand's element at a point of the loops; or -1 in the padding.
static int64_t index_at(const problem *conv, int operand, const int64_t *point) {
  const pc_view *view = &conv->inputs.items[operand].view;
  int64_t index = 0;
  for (int d = 0; d < RANK; d++) {
    int dim = conv->orders[operand][d];
    int64_t place = point[loops_of[operand][dim]];
    if (operand == IMAGE && dim >= 3)
      place = place * conv->stride + point[loops_of[FILTER][dim]] * conv->dilation - conv->pad;
    if (place < 0 || place >= view->shape[d])
      return -1;
    index += place * view->strides[d];
  }
  return index;
}

typedef struct number {
  double real;
  uint64_t integer;
  bool is_undefined;
} number;

static number number_at(const problem *conv, int operand, const int64_t *point) {
  int64_t index = index_at(conv, operand, point);
  if (operand == OUTPUT && conv->fills)
    return (number){conv->start, (uint64_t)conv->start, false};
  if (index < 0)
    return (number){2, 2, false};
  pc_dtype dtype = conv->inputs.items[operand].view.dtype;
  pc_scalar element = pc_tensor_get(&conv->inputs.items[operand], index);
  return (number){pc_dtype_is_float(dtype) ? pc_float_decode(dtype, element.bits) : 0,
                  (uint64_t)pc_sign_extend(dtype, element.bits), element.is_undefined};
}

pc_tensors plain_sums(const problem *conv, bool sizes) {
  pc_tensors outputs = {0};
  pc_view like = view_of(conv, OUTPUT, conv->result, 0);
  CHECK_OK(pc_tensors_grow(&outputs, 1, &diag));
  CHECK_OK(pc_tensor_create_like(&like, outputs.items, &diag));
  int64_t point[LOOPS] = {0};
  do {
    number sum = number_at(conv, OUTPUT, point);
    sum.real = sizes ? fabs(sum.real) : sum.real;
    do {
      number a = number_at(conv, IMAGE, point), b = number_at(conv, FILTER, point);
      sum.real += sizes ? fabs(a.real * b.real) : a.real * b.real;
      sum.integer += a.integer * b.integer;
      sum.is_undefined |= a.is_undefined || b.is_undefined;
    } while (pc_next_position(point + CHANNEL, conv->counts + CHANNEL, LOOPS - CHANNEL));
    double rounded = isnan(sum.real) ? NAN : conv->sum == PC_F32 ? (float)sum.real : sum.real;
    pc_scalar element = {pc_dtype_is_float(conv->result) ? pc_float_encode(conv->result, rounded)
                                                         : pc_truncate(conv->result, sum.integer),
                         sum.is_undefined};
    CHECK_OK(pc_tensor_set(outputs.items, index_at(conv, OUTPUT, point), element, &diag));
  } while (pc_next_position(point, conv->counts, CHANNEL));
  return outputs;
}
