// Each allocation fails in turn: once alone, and once with all that follow it. Whatever then comes
// back is either the usual answer or "out of memory", and nothing is left allocated.
#include "check/inputs/inputs.h"
#include "interp/base/parallel.h"
#include "interp/exec/run.h"
#include "interp/tensor/tensor_file.h"
#include "padcheck/check.h"
#include "tests/limits/starving.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

#include <fcntl.h>
#include <getopt.h>
#include <glob.h>
#include <unistd.h>

SCRATCH_SUITE(allocations);

// What an attempt came to, in a form that needs no memory.
typedef struct answer {
  pc_status status;
  uint64_t digest;
} answer;

typedef answer attempt(const void *context);

static uint64_t digest_of(uint64_t digest, const void *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    digest = pc_mix(digest + ((const uint8_t *)bytes)[i] + 1);
  return digest;
}

// Gives how many allocations there were.
static int64_t fail_each(attempt *try, const void *context, pc_status usual_status) {
  pc_parallel_opt_out(); // OpenMP, too, ends the process when it gets no memory.
  answer usual = try(context);
  CHECK_THAT(usual.status == usual_status, "status %d: %s", usual.status, diag.message);
  for (int64_t number = 1;; number++) {
    for (int is_lasting = 0; is_lasting < 2; is_lasting++) {
      int64_t held = memory_held();
      begin_starving(number, is_lasting);
      answer given = try(context);
      bool has_failed = end_starving();
      CHECK_THAT(memory_held() == held, "allocation %" PRId64 " leaks: %s", number, diag.message);
      CHECK_THAT((given.status == usual.status && given.digest == usual.digest) ||
                     (has_failed && given.status == PC_LIMIT && strstr(diag.message, "memory")),
                 "allocation %" PRId64 " changes the answer: status %d, %s", number, given.status,
                 diag.message);
      if (!has_failed)
        return number - 1;
    }
  }
}

static answer parse_and_print(const void *text) {
  pc_program *program;
  answer given = {pc_program_parse("test.mlir", text, strlen(text), &program, &diag), 0};
  for (pc_syntax_form form = 0; form <= PC_GENERIC_SYNTAX && given.status == PC_OK; form++) {
    char *printed;
    given.status = pc_program_print(program, form, &printed, &diag);
    given.digest = digest_of(given.digest, printed, printed ? strlen(printed) : 0);
    free(printed);
  }
  pc_program_free(program);
  return given;
}

typedef struct job {
  const pc_function *function;
  const pc_tensors *inputs, *claims;
  const char *backend;
} job;

static answer run(const void *context) {
  const job *work = context;
  pc_backend backend = {0};
  pc_tensors outputs = {0};
  answer given = {work->backend ? pc_backend_open(work->backend, &backend, &diag) : PC_OK, 0};
  if (given.status == PC_OK)
    given.status = pc_run_into(work->function, work->backend ? &backend : NULL, work->inputs,
                               &outputs, NULL, &diag);
  for (int i = 0; i < outputs.count && given.status == PC_OK; i++) {
    for (int64_t at = 0; at < pc_tensor_count(&outputs.items[i]); at++) {
      pc_scalar element = pc_tensor_get(&outputs.items[i], at);
      given.digest = pc_mix(given.digest + element.bits) + element.is_undefined;
    }
  }
  pc_tensors_release(&outputs);
  pc_backend_close(&backend);
  return given;
}

static answer check(const void *context) {
  const job *work = context;
  pc_check_report report;
  pc_status status = pc_check(work->function, work->inputs->items, work->inputs->count,
                              work->claims->items, work->claims->count, &report, &diag);
  return (answer){status, (uint64_t)report.mismatches};
}

static answer run_to(const void *context) {
  const job *work = context;
  const pc_view *view = &work->claims->items[0].view;
  size_t bytes = (size_t)pc_view_count(view) * pc_dtype_size(view->dtype);
  memset(view->data, 0, bytes);
  pc_status status = pc_run_to(work->function, NULL, work->inputs->items, work->inputs->count, view,
                               1, NULL, &diag);
  return (answer){status, digest_of(0, view->data, bytes)};
}

static int64_t starve_function(const pc_function *function, const pc_tensors *inputs) {
  pc_tensors claims = run_function(function, NULL, inputs, NULL);
  job work = {function, inputs, &claims, NULL};
  int64_t count = fail_each(run, &work, PC_OK);
  const pc_tensor *first = claims.items;
  if (claims.count && pc_tensor_count(first) && !pc_tensor_count_undefined(first, NULL)) {
    count += fail_each(check, &work, PC_OK);
    if (claims.count == 1)
      count += fail_each(run_to, &work, PC_OK);
    size_t size = pc_dtype_size(first->view.dtype);
    ((uint8_t *)first->view.data)[size - 1] ^= first->view.dtype == PC_I1 ? 1 : 0x40;
    // No worst case is carried through a softmax, so a wrong one gets no verdict.
    bool has_bound = !test_subject || !strstr(test_subject, "linalg.softmax");
    count += fail_each(check, &work, has_bound ? PC_WRONG : PC_UNSUPPORTED);
  }
  pc_tensors_release(&claims);
  return count;
}

// For each open size, and for an integer scalar.
static void choose_two(pc_tensor *input) {
  pc_view *view = &input->view;
  pc_dtype dtype = view->dtype;
  for (int d = 0; d < view->rank; d++)
    view->shape[d] = view->shape[d] == PC_DYNAMIC ? 2 : view->shape[d];
  if (view->rank > 0 || pc_dtype_is_float(dtype))
    return;
  CHECK_OK(pc_tensor_create(dtype, 0, (int64_t[]){0}, input, &diag));
  CHECK_OK(pc_tensor_set(input, 0, (pc_scalar){.bits = pc_scalar_from_int(dtype, 2)}, &diag));
}

// False if the program needs particular inputs.
static bool starve_program(const char *text) {
  pc_program *program;
  const pc_function *function = NULL;
  test_subject = text;
  if (pc_program_parse("test.mlir", text, strlen(text), &program, &diag) != PC_OK)
    return false;
  CHECK(fail_each(parse_and_print, text, parse_and_print(text).status) > 1);
  pc_tensors given = {0}, inputs = {0};
  bool runs = pc_program_function(program, NULL, &function, &diag) == PC_OK;
  if (runs) {
    pc_filler filler = pc_filler_for(function, 1);
    CHECK_OK(pc_read_given_inputs(function, NULL, 0, &given, &diag));
    for (int i = 0; i < given.count; i++)
      choose_two(&given.items[i]);
    CHECK_OK(pc_complete_inputs(&given, &filler, &inputs, &diag));
    runs = run(&(job){function, &inputs, NULL, NULL}).status == PC_OK;
  }
  if (runs)
    CHECK(starve_function(function, &inputs) > 0);
  pc_tensors_release(&inputs);
  pc_tensors_release(&given);
  pc_program_free(program);
  return runs;
}

Test(allocations, parse_print_run_and_check_every_kind_of_op) {
  glob_t files;
  CHECK(glob(SOURCE_FOLDER "/tests/interp/programs/*.mlir", 0, NULL, &files) == 0);
  int ran = 0;
  for (size_t i = 0; i < files.gl_pathc; i++) {
    for (const char *text = file_text(files.gl_pathv[i]), *end; text; text = end ? end + 1 : NULL) {
      end = strstr(text, "\n// -----\n");
      ran += starve_program(text_of("%.*s", end ? (int)(end - text) : INT32_MAX, text));
    }
  }
  globfree(&files);
  CHECK_THAT(ran >= 30, "only %d programs ran", ran);
}

Test(allocations, a_long_program_is_printed_whole_or_not_at_all) {
  const char *functions = "";
  for (int i = 0; i < 400; i++)
    functions =
        text_of("%sfunc.func @f%d(%%x: tensor<4xf32>) -> tensor<4xf32> {\n"
                "  %%y = arith.addf %%x, %%x : tensor<4xf32>\n  return %%y : tensor<4xf32>\n}\n",
                functions, i);
  CHECK(fail_each(parse_and_print, functions, PC_OK) > 20);
}

Test(allocations, generated_cases_on_the_interpreter) {
  int starved = 0;
  for (int index = 0; index < 60; index++) {
    pc_case generated = generate_case(8, index, PC_ALL_FAMILIES, PC_FOR_KERNELS);
    if (pc_tensors_count(&generated.inputs) < 20000) {
      CHECK(starve_function(generated.function, &generated.inputs) > 0);
      starved++;
    }
    pc_case_release(&generated);
  }
  CHECK(starved > 30);
}

Test(allocations, each_kernel_on_sim) {
  static const char *const cases[] = {"im2col-00", "pad-00", "read-00", "write-00", "conv-00"};
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    const char *folder = text_of(SOURCE_FOLDER "/tests/cases/%s", cases[i]);
    pc_program *program = parse_program(file_text(text_of("%s/case.mlir", folder)));
    pc_tensors inputs = load_inputs(folder, main_function(program));
    CHECK(fail_each(run, &(job){main_function(program), &inputs, NULL, "sim"}, PC_OK) > 8);
    pc_tensors_release(&inputs);
    pc_program_free(program);
  }
}

Test(allocations, sums_that_round_and_loops_that_are_reviewed) {
  pc_program *program = parse_program(
      "func.func @main(%a: tensor<8x9xf32>, %b: tensor<9x8xf32>, %c: tensor<8x8xf32>)\n"
      "    -> tensor<8x8xf32> {\n"
      "  %0 = linalg.matmul ins(%a, %b : tensor<8x9xf32>, tensor<9x8xf32>)\n"
      "       outs(%c : tensor<8x8xf32>) -> tensor<8x8xf32>\n"
      "  scf.forall (%i) in (2) { %large = tensor.empty() : tensor<9000000xi8> }\n"
      "  return %0 : tensor<8x8xf32>\n}");
  pc_tensors inputs = parse_inputs(main_function(program),
                                   (const char *[]){"8x9xf32=0.1", "9x8xf32=0.3", "8x8xf32=1"});
  CHECK(starve_function(main_function(program), &inputs) > 40);
  pc_tensors_release(&inputs);
  pc_program_free(program);
}

static answer copy_file(const void *path) {
  pc_tensor tensor = {0};
  answer given = {pc_npy_load(path, PC_I64, &tensor, &diag), 0};
  if (given.status == PC_OK) {
    given.digest = pc_tensor_get(&tensor, pc_tensor_count(&tensor) - 1).bits;
    given.status = pc_tensor_save(&tensor, "copy.npy", &diag);
  }
  pc_tensor_release(&tensor);
  return given;
}

Test(allocations, a_file_that_is_large_enough_to_map) {
  pc_tensor tensor;
  CHECK_OK(pc_tensor_parse("1048576xi64=7", PC_I64, &tensor, &diag));
  CHECK_OK(pc_tensor_save(&tensor, "large.npy", &diag));
  pc_tensor_release(&tensor);
  CHECK(fail_each(copy_file, "large.npy", PC_OK) > 5);
  CHECK_TEXT(shell(0, "cmp large.npy copy.npy && ls").out, "copy.npy\nlarge.npy\n");
}

int padcheck_main(int argc, char **argv);

static int run_program(const char *const *words) {
  enum { MOST_WORDS = 16 };
  char *argv[MOST_WORDS + 1] = {"padcheck"};
  int argc = 1;
  for (; argc < MOST_WORDS && *words; words++)
    argv[argc++] = (char *)*words;
  optind = 0; // Makes getopt start afresh.
  (void)getopt(1, argv, "-");
  return padcheck_main(argc, argv);
}

static size_t read_and_remove(const char *path, char *text, size_t room) {
  int file = open(path, O_RDONLY);
  size_t length = file < 0 ? 0 : (size_t)pc_max(read(file, text, room - 1), 0);
  text[length] = '\0';
  if (file >= 0)
    close(file);
  unlink(path);
  return length;
}

// What the subcommand prints and its picture must both be as usual, unless it exits with 2.
static answer run_subcommand(const void *words) {
  int saved[] = {-1, dup(1), dup(2)};
  for (int stream = 1; stream <= 2; stream++) {
    int file = creat(stream == 1 ? "out" : "err", 0600);
    dup2(file, stream);
    close(file);
  }
  int code = run_program(words);
  for (int stream = 1; stream <= 2; stream++) {
    dup2(saved[stream], stream);
    close(saved[stream]);
  }
  static char text[1 << 18];
  read_and_remove("err", diag.message, sizeof diag.message);
  uint64_t digest = digest_of(0, text, read_and_remove("out", text, sizeof text));
  digest = digest_of(digest, text, read_and_remove("wrong.png", text, sizeof text));
  return (answer){(pc_status[]){PC_OK, PC_WRONG, PC_LIMIT, PC_UNDEFINED}[code], digest};
}

#define DEBUGGING SOURCE_FOLDER "/examples/debugging/"
#define WRONG_RESULT                                                                               \
  "check", (DEBUGGING "im2col.mlir"), ("--input=@" DEBUGGING "image.npy"),                         \
      ("--actual=@" DEBUGGING "wrong.npy")

Test(allocations, check_with_its_explanation_and_picture) {
  CHECK(fail_each(run_subcommand, (const char *[]){WRONG_RESULT, "--picture=wrong.png", NULL},
                  PC_WRONG) > 100);
  CHECK_TEXT(shell(0, "ls").out, "");
}

Test(allocations, check_as_json) {
  CHECK(fail_each(run_subcommand, (const char *[]){WRONG_RESULT, "--json", NULL}, PC_WRONG) > 100);
}

Test(allocations, run_diff_opt_and_conv) {
  const char *conv = SOURCE_FOLDER "/examples/padded-conv.mlir";
  const char *lines[][6] = {
      {"run", DEBUGGING "im2col.mlir", "--input=@" DEBUGGING "image.npy", "--json"},
      {"diff", conv, conv, "--json"},
      {"opt", conv, "--pass=conv-to-im2col", "--pass=fold-pads", "--pass=decompose-im2col"},
      {"conv", "convfp16 -n 2 -c 3 -H 8 -W 8 -k 4 -y 3 -x 3 -p 1 -q 1"}};
  for (int i = 0; i < PC_COUNT_OF(lines); i++) {
    test_subject = lines[i][0];
    CHECK(fail_each(run_subcommand, (const void *)lines[i], PC_OK) > 3);
  }
}
