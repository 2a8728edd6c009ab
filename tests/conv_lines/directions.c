// Random small lines in all three directions, against the loops that define a convolution.
#include "check/inputs/fill.h"
#include "check/problem/conv/driver_line.h"
#include "gpu/lower/passes.h"
#include "tests/support/programs.h"

SUITE(directions);

enum { IMAGE, FILTER, OUTPUT, LINES = 150 };

// Every tensor has the dims N, C, D, H and W here; absent axes have extent 1.
typedef struct problem {
  pc_dtype dtype;
  bool is_transposed;
  int64_t groups, stride[5], dilation[5], pad[5], shapes[3][5];
  char layouts[3][6];
  const char *line;
} problem;

static void draw_axis(pc_random *random, problem *conv, int d) {
  int64_t taps = pc_between(random, 1, 3), stride = pc_between(random, 1, 3),
          dilation = pc_between(random, 1, 3);
  int64_t extra = pc_between(random, 0, 3), window = (taps - 1) * dilation + 1, pad, image, output;
  do {
    pad = pc_between(random, 0, 3), image = pc_between(random, 1, conv->is_transposed ? 4 : 8);
    int64_t room = image + 2 * pad - window;
    output = conv->is_transposed ? (image - 1) * stride + window + extra - 2 * pad
             : room < 0          ? 0
                                 : room / stride + 1;
  } while (output < 1);
  conv->stride[d] = stride, conv->dilation[d] = dilation, conv->pad[d] = pad;
  conv->shapes[IMAGE][d] = image, conv->shapes[FILTER][d] = taps, conv->shapes[OUTPUT][d] = output;
  static const char *const short_flags[] = {"!@#^$%", "HyulpY", "WxvjqX"};
  static const char *const long_flags[] = {"in",       "fil", "conv_stride",
                                           "dilation", "pad", "trans_output_pad"};
  int64_t numbers[] = {image, taps, stride, dilation, pad, extra};
  for (int i = 0; i < 6; i++)
    conv->line = text_of("%s %s %" PRId64, conv->line,
                         pc_between(random, 0, 1) ? text_of("-%c", short_flags[d - 2][i])
                                                  : text_of("--%s_%c", long_flags[i], "dhw"[d - 2]),
                         numbers[i]);
}

static problem draw_problem(int index) {
  static const char *const types[] = {"conv", "convfp16", "convbfp16", "convint8"};
  pc_random random = pc_random_for(6, (uint64_t)index);
  problem conv = {.dtype = (pc_dtype[]){PC_F32, PC_F16, PC_BF16, PC_I8}[index % 4],
                  .is_transposed = index % 5 == 0,
                  .groups = pc_between(&random, 1, 3)};
  const char *letters = (const char *[]){"NCHW", "NCDHW", "NCHW", "NCW"}[pc_between(&random, 0, 3)];
  int64_t n = pc_between(&random, 1, 2), c = conv.groups * pc_between(&random, 1, 3),
          k = conv.groups * pc_between(&random, 1, 3);
  int64_t shapes[3][5] = {
      {n, c, 1, 1, 1},
      {conv.is_transposed ? c : k, (conv.is_transposed ? k : c) / conv.groups, 1, 1, 1},
      {n, k, 1, 1, 1}};
  memcpy(conv.shapes, shapes, sizeof shapes);
  conv.line =
      text_of("%s -n %" PRId64 " -c %" PRId64 " -k %" PRId64 " -g %" PRId64 " -m %s",
              types[index % 4], n, c, k, conv.groups, conv.is_transposed ? "trans" : "conv");
  for (int tensor = 0; tensor < 3; tensor++) {
    char *layout = conv.layouts[tensor];
    int order[5];
    pc_shuffled(&random, order, (int)strlen(letters));
    for (int d = 0; letters[d]; d++)
      layout[d] = letters[order[d]];
    conv.line = text_of("%s -%c %s", conv.line, "IfO"[tensor], layout);
  }
  for (int d = 2; d < 5; d++)
    if (strchr(letters, "NCDHW"[d]))
      draw_axis(&random, &conv, d);
  return conv;
}

static int dim_of(char letter) { return (int)strcspn("NCDHW", (char[]){letter, 0}); }

static int64_t offset_of(const problem *conv, int tensor, const int64_t *position) {
  int64_t offset = 0;
  for (const char *letter = conv->layouts[tensor]; *letter; letter++)
    offset = offset * conv->shapes[tensor][dim_of(*letter)] + position[dim_of(*letter)];
  return offset;
}

static pc_tensor create(const problem *conv, int tensor, pc_dtype dtype) {
  int64_t shape[5];
  int rank = 0;
  for (const char *letter = conv->layouts[tensor]; *letter; letter++)
    shape[rank++] = conv->shapes[tensor][dim_of(*letter)];
  pc_tensor result;
  CHECK_OK(pc_tensor_create(dtype, rank, shape, &result, &diag));
  return result;
}

static int64_t number_at(const pc_tensor *tensor, int64_t offset) {
  uint64_t bits = pc_tensor_get(tensor, offset).bits;
  return tensor->view.dtype == PC_I8 ? (int8_t)bits
                                     : (int64_t)pc_float_decode(tensor->view.dtype, bits);
}

// Each term ties three elements together. A direction adds the product of two into the third.
static pc_tensor sum_by_definition(const problem *conv, const pc_tensor *tensors, int result) {
  int wide = conv->is_transposed ? OUTPUT : IMAGE, narrow = IMAGE + OUTPUT - wide;
  pc_tensor expected = create(conv, result, conv->dtype == PC_I8 ? PC_I32 : conv->dtype);
  int64_t *sums = keep(calloc((size_t)pc_tensor_count(&expected), sizeof *sums));
  const int64_t *filter = conv->shapes[FILTER];
  int64_t at[3][5] = {0};
  do {
    do {
      bool is_term = at[FILTER][0] == at[narrow][1];
      at[wide][0] = at[narrow][0];
      at[wide][1] = at[FILTER][0] / (filter[0] / conv->groups) * filter[1] + at[FILTER][1];
      for (int d = 2; d < 5; d++) {
        at[wide][d] =
            at[narrow][d] * conv->stride[d] + at[FILTER][d] * conv->dilation[d] - conv->pad[d];
        is_term &= at[wide][d] >= 0 && at[wide][d] < conv->shapes[wide][d];
      }
      if (!is_term)
        continue;
      int64_t product = 1;
      for (int tensor = 0; tensor < 3; tensor++)
        if (tensor != result)
          product *= number_at(&tensors[tensor], offset_of(conv, tensor, at[tensor]));
      sums[offset_of(conv, result, at[result])] += product;
    } while (pc_next_position(at[FILTER], filter, 5));
  } while (pc_next_position(at[narrow], conv->shapes[narrow], 5));
  for (int64_t i = 0; i < pc_tensor_count(&expected); i++)
    pc_store_bits(expected.view.data, pc_dtype_size(expected.view.dtype), i,
                  pc_scalar_from_int(expected.view.dtype, sums[i]));
  return expected;
}

static void check_direction(const problem *conv, const pc_function *function, int direction,
                            const pc_backend *backend) {
  static const int roles[][3] = {
      {IMAGE, FILTER, OUTPUT}, {OUTPUT, FILTER, IMAGE}, {OUTPUT, IMAGE, FILTER}};
  pc_filler filler = {PC_FILL_SMALL, .magnitude = 9, .random = pc_random_for(1, 0)};
  pc_tensor tensors[3];
  for (int tensor = 0; tensor < 3; tensor++) {
    tensors[tensor] = create(conv, tensor, conv->dtype);
    pc_fill(&filler, &tensors[tensor].view);
  }
  pc_tensor expected = sum_by_definition(conv, tensors, roles[direction][2]);
  pc_tensors inputs = {2,
                       (pc_tensor[]){tensors[roles[direction][0]], tensors[roles[direction][1]]}};
  pc_run_report report;
  pc_tensors actual = run_function(function, backend, &inputs, &report);
  check_same_tensors(&actual, &(pc_tensors){1, &expected});
  CHECK_EQUAL(report.declined_ops, 0);
  CHECK(!backend || report.backend_ops > 0);
  pc_tensors_release(&actual);
  pc_tensor_release(&expected);
  for (int tensor = 0; tensor < 3; tensor++)
    pc_tensor_release(&tensors[tensor]);
}

static void check_lines(int count, const pc_backend *backend, const char *pass) {
  for (int index = 0; index < count; index++) {
    problem conv = draw_problem(index);
    test_subject = conv.line;
    pc_driver_line line;
    char *mlir;
    CHECK_OK(pc_driver_line_parse((pc_span){conv.line, strlen(conv.line)}, 9, &line, &diag));
    CHECK_OK(pc_driver_line_mlir(&line, &mlir, &diag));
    pc_program *program = parse_program(text_of("// %s\n%s", conv.line, (char *)keep(mlir)));
    for (int i = 0, applied = 0; pass && i < program->function_count; i++) {
      CHECK_OK(pc_apply_pass(program->functions[i], pass, NULL, NULL, &applied, &diag));
      CHECK_EQUAL(applied, 1);
    }
    CHECK_EQUAL(program->function_count, 3);
    for (int direction = 0; direction < 3; direction++)
      check_direction(&conv, program->functions[direction], direction, backend);
    pc_program_free(program);
  }
}

Test(directions, agree_with_the_definition) { check_lines(LINES, NULL, NULL); }

Test(directions, run_as_the_backends_convolution) {
  pc_backend sim;
  CHECK_OK(pc_backend_open("sim", &sim, &diag));
  check_lines(LINES / 6, &sim, NULL);
  pc_backend_close(&sim);
}

Test(directions, lower_to_im2col) { check_lines(LINES / 3, NULL, "conv-to-im2col"); }
