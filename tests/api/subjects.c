// Judging, comparing, generating and shrinking through the public headers alone.
#include "padcheck/fuzz.h"
#include "tests/support/check.h"

SUITE(subjects);

static const char padding[] = "func.func @pad(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
                              "  %zero = arith.constant 0.0 : f32\n"
                              "  %y = tensor.pad %x low[1] high[2] {\n"
                              "  ^bb0(%i: index):\n"
                              "    tensor.yield %zero : f32\n"
                              "  } : tensor<?xf32> to tensor<?xf32>\n"
                              "  return %y : tensor<?xf32>\n"
                              "}\n";

static pc_program *program;
static float numbers[] = {1, 2, 3};
static const pc_tensor input = {.view = {numbers, PC_F32, 1, {3}, {1}}};

static const pc_function *parse(const char *text, pc_program **parsed) {
  const pc_function *function;
  CHECK_OK(pc_program_parse("test", text, strlen(text), parsed, &diag));
  CHECK_OK(pc_program_function(*parsed, NULL, &function, &diag));
  return function;
}

// Checks that the report has both parts, and releases it.
static void check_report(pc_report *report, const char *text, const char *json) {
  CHECK_CONTAINS(report->text, text);
  CHECK_CONTAINS(report->json, json);
  pc_report_release(report);
}

// The kernel for `padding`. Its state is how many elements it copies at most.
static pc_status pad_by_hand(const pc_subject *self, const pc_request *request,
                             pc_response *response, pc_diag *reason) {
  pc_status status = pc_allocate_outputs(response, reason);
  if (status != PC_OK)
    return status;
  const pc_view *source = &request->inputs[0].view;
  float *result = response->outputs[0].view.data;
  result[0] = result[source->shape[0] + 1] = result[source->shape[0] + 2] = 0;
  for (int64_t i = 0; i < source->shape[0] && i < *(int *)self->state; i++)
    result[i + 1] = ((const float *)source->data)[i];
  return PC_OK;
}

// Right, unless an output has more elements than its state says; then a bit of the last is flipped.
static pc_status fail_when_large(const pc_subject *self, const pc_request *request,
                                 pc_response *response, pc_diag *reason) {
  pc_subject interpreter = pc_function_subject(NULL);
  pc_status status = interpreter.run(&interpreter, request, response, reason);
  pc_view right = response->outputs[0].view;
  int64_t count = pc_tensor_count(response->outputs);
  if (status != PC_OK || count <= *(int *)self->state)
    return status;
  // The interpreter's output may share memory with an input.
  size_t bytes = (size_t)count * pc_dtype_size(right.dtype);
  char *wrong = memcpy(keep(malloc(bytes)), right.data, bytes);
  wrong[bytes - pc_dtype_size(right.dtype)] ^= 1;
  pc_tensor_release(response->outputs);
  response->outputs[0].view = right;
  response->outputs[0].view.data = wrong;
  return PC_OK;
}

// Gives the status in its state, and no output.
static pc_status answer(const pc_subject *self, const pc_request *request, pc_response *response,
                        pc_diag *reason) {
  (void)request, (void)response;
  snprintf(reason->message, sizeof reason->message, "as told");
  return *(pc_status *)self->state;
}

static pc_status give_strided(const pc_subject *self, const pc_request *request,
                              pc_response *response, pc_diag *reason) {
  static float gapped[] = {0, 9, 1, 9, 2, 9, 3, 9, 0, 9, 0};
  (void)self, (void)request, (void)reason;
  response->outputs[0].view = (pc_view){gapped, PC_F32, 1, {6}, {2}};
  return PC_OK;
}

Test(subjects, a_result_gets_the_whole_report) {
  const pc_function *function = parse(padding, &program);
  float right[] = {0, 1, 2, 3, 0, 0}, shifted[] = {0, 0, 1, 2, 3, 0};
  pc_tensor actual = {.view = {right, PC_F32, 1, {6}, {1}}};
  pc_report report;
  CHECK_OK(pc_check_and_explain(function, &input, 1, &actual, 1, NULL, &report, &diag));
  check_report(&report, "agrees: 6 elements", "\"mismatches\": 0");
  actual.view.data = shifted;
  CHECK_FAILS(pc_check_and_explain(function, &input, 1, &actual, 1, NULL, &report, &diag), PC_WRONG,
              "4 of 6 elements differ");
  CHECK_EQUAL(report.mismatches, 4);
  check_report(&report, "tensor.pad", "\"explanation\": {");
  pc_program_free(program);
}

Test(subjects, open_sizes_expose_a_callback_that_given_inputs_do_not) {
  const pc_function *function = parse(padding, &program);
  pc_subject kernel = {"by hand", &(int){3}, .run = pad_by_hand};
  pc_report report;
  CHECK_OK(
      pc_diff(function, &kernel, &(pc_diff_options){&input, .input_count = 1}, &report, &diag));
  check_report(&report, "6 elements compared on 1 set", "\"runs\": 1");
  CHECK_FAILS(pc_diff(function, &kernel, &(pc_diff_options){.seed = 1}, &report, &diag), PC_WRONG,
              "output 0 at [4]");
  check_report(&report, "on: --input=", "\"kind\": \"wrong value\"");
  pc_tensor shape = {.view = {.dtype = PC_F32, .rank = 1, .shape = {5}}};
  CHECK_FAILS(
      pc_diff(function, &kernel, &(pc_diff_options){&shape, .input_count = 1}, &report, &diag),
      PC_WRONG, "2 of 8 elements differ");
  pc_report_release(&report);
  shape.view.dtype = PC_I32;
  CHECK_FAILS(
      pc_diff(function, &kernel, &(pc_diff_options){&shape, .input_count = 1}, &report, &diag),
      PC_INVALID, "input 0: it is 5xi32");
  pc_program_free(program);
}

Test(subjects, each_answer_of_a_callback_has_its_verdict) {
  static const struct {
    pc_status answer, status;
    const char *kind;
  } rows[] = {{PC_OK, PC_WRONG, "invalid output"},
              {PC_WRONG, PC_WRONG, "kernel fault"},
              {PC_CRASHED, PC_WRONG, "crash"},
              {PC_HUNG, PC_WRONG, "hang"},
              {PC_UNDEFINED, PC_WRONG, "new undefined behaviour"},
              {PC_UNSUPPORTED, PC_UNSUPPORTED, NULL},
              {PC_SYSTEM, PC_SYSTEM, NULL}};
  const pc_function *function = parse(padding, &program);
  pc_diff_options options = {&input, .input_count = 1};
  pc_report report;
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    pc_subject subject = {"told", (void *)&rows[i].answer, .run = answer};
    CHECK_FAILS(pc_diff(function, &subject, &options, &report, &diag), rows[i].status,
                rows[i].answer == PC_OK ? "its data is null" : "as told");
    if (rows[i].kind)
      check_report(&report, rows[i].kind, rows[i].kind);
  }
  CHECK_OK(
      pc_diff(function, &(pc_subject){"strided", .run = give_strided}, &options, &report, &diag));
  pc_report_release(&report);
  pc_program_free(program);
}

Test(subjects, two_functions_are_compared) {
  pc_program *other;
  const pc_function *function = parse(padding, &program);
  pc_subject after = pc_function_subject(parse(replaced(padding, "0.0", "1.0"), &other));
  pc_report report;
  CHECK_FAILS(pc_diff(function, &after, &(pc_diff_options){.seed = 1}, &report, &diag), PC_WRONG,
              "3 of ");
  check_report(&report, "wrong value", "\"mismatches\": 3");
  pc_program_free(other);
  pc_program_free(program);
}

Test(subjects, a_backend_that_ran_nothing_has_not_passed) {
  pc_subject idle = pc_backend_subject(&(pc_backend){PC_BACKEND_VERSION, .name = "idle"}, NULL);
  pc_report report;
  CHECK_FAILS(pc_diff(parse(padding, &program), &idle, &(pc_diff_options){0}, &report, &diag),
              PC_UNSUPPORTED, "no op ran on idle");
  pc_program_free(program);
}

Test(subjects, a_generated_case_is_read_and_shrunk) {
  pc_subject flawed = {"flawed", &(int){4}, .run = fail_when_large};
  pc_fuzz_options options = {"pad", .seed = 5};
  int failures = 0;
  for (int64_t index = 0; index < 6; index++) {
    pc_case *generated, *smallest;
    char *text;
    CHECK_OK(pc_generate_case(&flawed, &options, index, &generated, &diag));
    pc_request request = pc_case_request(generated);
    CHECK_EQUAL(request.input_count, pc_function_input_count(request.function));
    CHECK_OK(pc_case_text(request.function, &text, &diag));
    CHECK_CONTAINS(keep(text), "tensor.pad");
    pc_report report;
    pc_status status = pc_shrink_case(&flawed, generated, &smallest, &report, &diag);
    pc_case_free(generated);
    CHECK_EQUAL(status, smallest ? PC_WRONG : PC_OK);
    if (!smallest)
      continue;
    failures++;
    check_report(&report, "shrunk: from", "\"original\"");
    pc_case *again;
    CHECK_FAILS(pc_shrink_case(&flawed, smallest, &again, &report, &diag), PC_WRONG, "1 of ");
    CHECK(report.elements > 4 && report.elements <= 8);
    pc_report_release(&report);
    pc_case_free(again);
    pc_case_free(smallest);
  }
  CHECK(failures > 0);
}

Test(subjects, any_subject_is_fuzzed) {
  pc_fuzz_options options = {.seed = 2};
  pc_report report;
  int most = INT32_MAX;
  pc_subject subject = {"flawed", &most, .run = fail_when_large};
  CHECK_OK(pc_fuzz_subject(&subject, &options, 40, &report, &diag));
  CHECK_EQUAL(report.cases, 40);
  most = 20;
  CHECK_FAILS(pc_fuzz_subject(&subject, &options, 40, &report, &diag), PC_WRONG, "of seed 2");
  check_report(&report, "func.func", "\"kind\": \"wrong value\"");
  subject = (pc_subject){"refusing", &(pc_status){PC_UNSUPPORTED}, .run = answer};
  CHECK_FAILS(pc_fuzz_subject(&subject, &options, 2, &report, &diag), PC_UNSUPPORTED, "as told");
  CHECK_EQUAL(report.declined, 2);
  CHECK_FAILS(pc_fuzz_subject(&subject, &(pc_fuzz_options){.ops = "sort"}, 2, &report, &diag),
              PC_INVALID, "sort");
}

// Its state is how many more runs it has in it.
static pc_status wear_out(const pc_subject *self, const pc_request *request, pc_response *response,
                          pc_diag *reason) {
  pc_subject interpreter = pc_function_subject(NULL);
  if (--*(int *)self->state >= 0)
    return interpreter.run(&interpreter, request, response, reason);
  snprintf(reason->message, sizeof reason->message, "the device is gone");
  return PC_UNSUPPORTED;
}

Test(subjects, fuzzing_does_not_pass_a_subject_that_stops_working_or_refuses_most) {
  int runs_left = 19;
  pc_subject subject = {"worn", &runs_left, .run = wear_out};
  pc_fuzz_options options = {"pad", .seed = 1};
  pc_report report;
  CHECK_FAILS(pc_fuzz_subject(&subject, &options, 20, &report, &diag), PC_SYSTEM,
              "stopped working");
  CHECK_OK(pc_load_subject(
      PC_SUBJECT_OPT,
      "awk '/x(f|i32|i64)/ { exit 1 } /return/ { print \"%z = arith.constant 0 : i1\" } 1'", NULL,
      20, &subject, &diag));
  CHECK_FAILS(pc_fuzz_subject(&subject, &options, 20, &report, &diag), PC_UNSUPPORTED,
              "most cases were refused");
  pc_close_subject(&subject);
}

Test(subjects, commands_and_plugins_are_loaded) {
  static const struct {
    pc_subject_kind kind;
    pc_status status;
    const char *name, *message;
  } rows[] = {{PC_SUBJECT_OPT, PC_UNSUPPORTED, "cat", "changed nothing"},
              {PC_SUBJECT_OPT, PC_WRONG, "sed 's/0[.]0[0e+]*/1.0/'", "3 of 6 elements differ"},
              {PC_SUBJECT_OPT, PC_WRONG, "echo }", "<output>"},
              {PC_SUBJECT_EXEC, PC_UNSUPPORTED, "false", "exit 1"},
              {PC_SUBJECT_EXEC, PC_WRONG, "true", "actual0.npy"},
              {PC_SUBJECT_BACKEND, PC_UNSUPPORTED, PLUGIN, "no op ran on"}};
  const pc_function *function = parse(padding, &program);
  pc_subject subject;
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    pc_report report;
    test_subject = rows[i].name;
    CHECK_OK(pc_load_subject(rows[i].kind, rows[i].name, PROGRAM, 60, &subject, &diag));
    CHECK_FAILS(
        pc_diff(function, &subject, &(pc_diff_options){&input, .input_count = 1}, &report, &diag),
        rows[i].status, rows[i].message);
    pc_report_release(&report);
    pc_close_subject(&subject);
  }
  CHECK_FAILS(pc_load_subject(PC_SUBJECT_BACKEND, PLUGIN, NULL, 60, &subject, &diag), PC_INVALID,
              "the padcheck program");
  pc_program_free(program);
}

Test(subjects, the_output_of_a_compiler_is_kept_with_its_callees) {
  const char *outline = "echo 'func.func @helper(%x: tensor<?xf32>) -> tensor<?xf32> {"
                        "  return %x : tensor<?xf32> }"
                        " func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {"
                        "  %y = func.call @helper(%x) : (tensor<?xf32>) -> tensor<?xf32>"
                        "  return %y : tensor<?xf32> }'";
  pc_subject subject;
  CHECK_OK(pc_load_subject(PC_SUBJECT_OPT, outline, NULL, 60, &subject, &diag));
  pc_request request = {parse(padding, &program), &input, .input_count = 1};
  pc_tensor output = {0};
  pc_response response = {&output, .output_count = 1};
  CHECK_OK(subject.run(&subject, &request, &response, &diag));
  CHECK_CONTAINS(keep(response.text), "func.func @helper");
  pc_tensor_release(&output);
  pc_close_subject(&subject);
  pc_program_free(program);
}
