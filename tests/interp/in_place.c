// A loop that updates a tensor slice by slice keeps it where it is. A backend that declines every
// read sees the tensor's address once an iteration; a copy is made before its original is freed, so
// it has another.
#include "tests/support/programs.h"

SUITE(in_place);

enum { ROWS = 50 };

static const char loop[] =
    "func.func @main() -> tensor<50x2xi32> {\n"
    "  %zero = arith.constant 0 : index\n"
    "  %one = arith.constant 1 : index\n"
    "  %rows = arith.constant 50 : index\n"
    "  %yes = arith.constant true\n"
    "  %seven = arith.constant 7 : i32\n"
    "  %slice = arith.constant dense<7> : tensor<2xi32>\n"
    "  %lanes = arith.constant dense<7> : vector<2xi32>\n"
    "  %mask = vector.constant_mask [2] : vector<2xi1>\n"
    "  %start = arith.constant dense<0> : TYPE\n"
    "  %0 = scf.for %i = %zero to %rows step %one iter_args(%t = %start) -> TYPE {\n"
    "    %seen = vector.transfer_read %t[%i, %zero], %seven : TYPE, vector<2xi32>\n"
    "    %next = UPDATE\n"
    "    scf.yield %next : TYPE\n"
    "  }\n"
    "  return %0 : TYPE\n}";

static const char insert_slice[] =
    "tensor.insert_slice %slice into %t[%i, 0] [1, 2] [1, 1] : tensor<2xi32> into TYPE";

typedef struct watcher {
  uintptr_t address;
  int reads, moves;
} watcher;

static pc_status watch(void *state, const pc_transfer_desc *op, pc_diag *reason) {
  watcher *seen = state;
  seen->moves += seen->reads++ > 0 && seen->address != (uintptr_t)op->memory.data;
  seen->address = (uintptr_t)op->memory.data;
  return PC_FAIL(reason, PC_UNSUPPORTED, "only watching");
}

static int count_copies(const char *update) {
  pc_program *program =
      parse_program(replaced(replaced(loop, "UPDATE", update), "TYPE", "tensor<50x2xi32>"));
  watcher seen = {0};
  pc_backend backend = {PC_BACKEND_VERSION, "watcher", "nothing", &seen, .transfer_read = watch};
  pc_tensors outputs = run_function(main_function(program), &backend, &(pc_tensors){0}, NULL);
  CHECK_EQUAL(seen.reads, ROWS);
  for (int64_t row = 0; row < ROWS; row++)
    CHECK_EQUAL(pc_tensor_get(&outputs.items[0], 2 * row).bits, 7);
  pc_tensors_release(&outputs);
  pc_program_free(program);
  return seen.moves;
}

Test(in_place, a_loop_of_updates_copies_nothing) {
  CHECK_EQUAL(count_copies(insert_slice), 0);
  CHECK_EQUAL(count_copies("tensor.insert %seven into %t[%i, %zero] : TYPE"), 0);
  CHECK_EQUAL(count_copies("vector.mask %mask {\n"
                           "  vector.transfer_write %lanes, %t[%i, %zero] : vector<2xi32>, TYPE\n"
                           "} : vector<2xi1> -> TYPE"),
              0);
}

Test(in_place, nor_does_an_update_under_a_branch_or_an_inner_loop) {
  CHECK_EQUAL(count_copies(text_of("scf.if %%yes -> TYPE {\n %%new = %s\n scf.yield %%new : TYPE\n"
                                   "} else {\n scf.yield %%t : TYPE\n}",
                                   insert_slice)),
              0);
  CHECK_EQUAL(count_copies(text_of(
                  "scf.for %%j = %%zero to %%one step %%one iter_args(%%u = %%t) -> TYPE {\n"
                  " %%new = %s\n scf.yield %%new : TYPE\n}",
                  replaced(insert_slice, "%t[", "%u["))),
              0);
}

Test(in_place, a_tensor_whose_old_version_is_read_later_is_copied) {
  CHECK_EQUAL(
      count_copies(text_of("%s\n%%old = tensor.extract %%t[%%i, %%zero] : TYPE", insert_slice)),
      ROWS - 1);
}
