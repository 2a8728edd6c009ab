// The C API, as a caller sees it.
#include "interp/exec/run.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

#include <pthread.h>

SCRATCH_SUITE(api);

static const char overwrite[] =
    "func.func @main(%t: tensor<2x?xi32>, %m: memref<2x?xi32>, %v: i32) -> tensor<2x?xi32> {\n"
    "  %one = arith.constant 1 : index\n"
    "  %lanes = vector.broadcast %v : i32 to vector<1xi32>\n"
    "  vector.transfer_write %lanes, %m[%one, %one] : vector<1xi32>, memref<2x?xi32>\n"
    "  %0 = tensor.insert %v into %t[%one, %one] : tensor<2x?xi32>\n"
    "  return %0 : tensor<2x?xi32>\n}";

Test(api, the_example_prints_its_columns) {
  CHECK_TEXT(shell(0, "run_im2col \"$EXAMPLES/im2col.mlir\"").out, "-1 -1 1 2 -1 -1\n"
                                                                   "-1 -1 2 3 -1 -1\n"
                                                                   "1 2 4 5 -1 -1\n"
                                                                   "2 3 5 6 -1 -1\n"
                                                                   "4 5 7 8 -1 -1\n"
                                                                   "5 6 8 9 -1 -1\n");
  CHECK_CONTAINS(shell(2, "run_im2col missing.mlir").err, "cannot open missing.mlir");
}

Test(api, borrowed_inputs_may_be_strided_and_are_not_changed) {
  pc_program *program = parse_program(overwrite);
  const pc_function *function = main_function(program);
  CHECK_EQUAL(pc_function_input_count(function), 3);
  CHECK_EQUAL(pc_function_input_dtype(function, 2), PC_I32);
  CHECK_EQUAL(pc_function_output_count(function), 2);

  int32_t elements[] = {1, 2, 3, 4}, value = 9;
  pc_tensor dense = {.view = {elements, PC_I32, 2, {2, 2}, {2, 1}}},
            transposed = {.view = {elements, PC_I32, 2, {2, 2}, {1, 2}}},
            scalar = {.view = {.data = &value, .dtype = PC_I32}}, outputs[2];
  for (int swap = 0; swap < 2; swap++) {
    pc_tensor inputs[] = {swap ? transposed : dense, swap ? dense : transposed, scalar};
    CHECK_OK(pc_run(function, NULL, inputs, 3, outputs, NULL, &diag));
    CHECK_TEXT(tensor_text(&outputs[swap]), "2x2xi32=[1 2][3 9]");
    CHECK_TEXT(tensor_text(&outputs[!swap]), "2x2xi32=[1 3][2 9]");
    CHECK_EQUAL(elements[3], 4);
    pc_tensor_release(&outputs[0]);
    pc_tensor_release(&outputs[1]);
  }
  pc_program_free(program);
}

Test(api, outputs_outlive_the_program_and_share_nothing) {
  pc_tensors outputs;
  int8_t elements[] = {1, 2};
  pc_tensor input = {.view = {elements, PC_I8, 1, {2}, {1}}};
  CHECK_OK(run_text(replaced("func.func @main(%a: T) -> (T, T, T, T) {\n"
                             "  %c = arith.constant dense<[3, 4]> : T\n"
                             "  %s = arith.addi %a, %c : T\n"
                             "  return %a, %c, %s, %s : T, T, T, T\n}",
                             "T", "tensor<2xi8>"),
                    &(pc_tensors){1, &input}, &outputs));
  elements[0] = 0;
  *(int8_t *)outputs.items[2].view.data = 0;
  CHECK_TEXT(tensor_text(&outputs.items[0]), "2xi8=1 2");
  CHECK_TEXT(tensor_text(&outputs.items[1]), "2xi8=3 4");
  CHECK_TEXT(tensor_text(&outputs.items[3]), "2xi8=4 6");
  pc_tensors_release(&outputs);
}

Test(api, a_run_that_fails_says_why_and_leaves_nothing_to_free) {
  pc_program *program = parse_program(overwrite);
  const pc_function *function = main_function(program);
  int32_t elements[5] = {0};
  const pc_view good = {elements, PC_I32, 2, {2, 2}, {2, 1}};
  const struct {
    pc_view view;
    pc_status status;
    const char *reason;
  } faults[] = {
      {{elements, PC_F32, 2, {2, 2}, {2, 1}}, PC_INVALID, "input 0: it is 2x2xf32, but"},
      {{elements, PC_I32, 2, {1, 2}, {2, 1}}, PC_INVALID, "takes tensor<2x?xi32>"},
      {{elements, PC_I32, 2, {2, -1}, {2, 1}}, PC_INVALID, "negative extent"},
      {{elements, PC_I32, 13, {2, 2}, {2, 1}}, PC_LIMIT, "rank 13"},
      {{elements, PC_DTYPE_COUNT, 2, {2, 2}, {2, 1}}, PC_INVALID, "not an element type"},
      {{NULL, PC_I32, 2, {2, 2}, {2, 1}}, PC_INVALID, "null"},
      {{(char *)elements + 1, PC_I32, 2, {2, 2}, {2, 1}}, PC_INVALID, "not aligned"},
      {{elements, PC_I32, 2, {2, 1}, {1, 1}}, PC_UNDEFINED, "test.mlir:5:8: tensor.insert"}};
  pc_tensor inputs[] = {{.view = good}, {.view = good}, {.view = {.data = elements, PC_I32}}};
  pc_tensor outputs[2];
  CHECK_FAILS(pc_run(function, NULL, inputs, 2, outputs, NULL, &diag), PC_INVALID,
              "takes 3 inputs, but 2");
  CHECK_FAILS(pc_run(function, &(pc_backend){.version = 99}, inputs, 3, outputs, NULL, &diag),
              PC_INVALID, "version 99");
  for (int i = 0; i < PC_COUNT_OF(faults); i++) {
    inputs[0].view = faults[i].view;
    CHECK_FAILS(pc_run(function, NULL, inputs, 3, outputs, NULL, &diag), faults[i].status,
                faults[i].reason);
    CHECK(!outputs[0].storage && !outputs[1].storage);
  }
  pc_program_free(program);
}

Test(api, an_op_without_a_kernel_is_counted_as_declined) {
  pc_program *program = parse_program(overwrite);
  const pc_function *function = main_function(program);
  pc_tensors inputs = parse_inputs(function, (const char *[]){"2x2xi32=0", "2x2xi32=0", "7"});
  pc_run_report report;
  pc_tensors outputs =
      run_function(function, &(pc_backend){PC_BACKEND_VERSION, .name = "empty"}, &inputs, &report);
  CHECK_TEXT(tensor_text(&outputs.items[1]), "2x2xi32=[0 0][0 7]");
  CHECK(report.backend_ops == 0 && report.declined_ops == 1);
  CHECK_CONTAINS(report.declined_reason, "no transfer_write kernel");
  pc_tensors_release(&outputs);
  pc_tensors_release(&inputs);
  pc_program_free(program);
}

Test(api, a_function_is_found_by_name_and_never_by_guess) {
  const char *text =
      "func.func @a() { return }\n"
      "func.func @c(%x: complex<f32>) {\n  mystery.op %x {note = \"}\"}\n  return\n}\n"
      "func.func private @external(i32) -> i32\n"
      "func.func @b(%x: i8) { return }\n";
  pc_program *program = parse_program(text);
  const pc_function *function;
  CHECK_OK(pc_program_function(program, "@b", &function, &diag));
  CHECK_EQUAL(pc_function_input_count(function), 1);
  CHECK_FAILS(pc_program_function(program, NULL, &function, &diag), PC_INVALID,
              "one of a, c, external, b");
  CHECK_FAILS(pc_program_function(program, "d", &function, &diag), PC_INVALID, "no function 'd'");
  CHECK_FAILS(pc_program_function(program, "c", &function, &diag), PC_UNSUPPORTED, "mystery.op");
  pc_program_free(program);

  program = parse_program(replaced(text, "@b", "@a"));
  CHECK_FAILS(pc_program_function(program, "a", &function, &diag), PC_INVALID, "more than one");
  pc_program_free(program);
}

typedef struct job {
  const pc_case *shared;
  pthread_t thread;
  pc_tensors outputs;
  pc_status status;
  pc_diag diag;
  bool uses_sim;
} job;

// Criterion's assertions belong to the main thread, so this only records.
static void *run_repeatedly(void *context) {
  job *work = context;
  pc_backend sim;
  work->status = pc_backend_open("sim", &sim, &work->diag);
  for (int i = 0; i < 5 && work->status == PC_OK; i++) {
    pc_tensors_release(&work->outputs);
    work->status = pc_run_into(work->shared->function, work->uses_sim ? &sim : NULL,
                               &work->shared->inputs, &work->outputs, NULL, &work->diag);
  }
  pc_backend_close(&sim);
  return NULL;
}

Test(api, threads_may_share_a_program_and_its_inputs) {
  for (int index = 0; index < 40; index++) {
    pc_case shared = generate_case(1, index, PC_ALL_FAMILIES, PC_FOR_PASSES);
    pc_tensors expected = run_function(shared.function, NULL, &shared.inputs, NULL);
    job jobs[4];
    for (int i = 0; i < PC_COUNT_OF(jobs); i++) {
      jobs[i] = (job){&shared, .uses_sim = i % 2};
      CHECK(pthread_create(&jobs[i].thread, NULL, run_repeatedly, &jobs[i]) == 0);
    }
    for (int i = 0; i < PC_COUNT_OF(jobs); i++) {
      CHECK(pthread_join(jobs[i].thread, NULL) == 0);
      CHECK_THAT(jobs[i].status == PC_OK, "%s", jobs[i].diag.message);
      check_same_tensors(&jobs[i].outputs, &expected);
      pc_tensors_release(&jobs[i].outputs);
    }
    pc_tensors_release(&expected);
    pc_case_release(&shared);
  }
}
