// What an observer is told, and what describing and stepping give.
#include "interp/ops/describe.h"
#include "tests/support/programs.h"

SUITE(observer);

static const char *events = "";

static void note_branch(void *state, const pc_op *op, bool condition) {
  (void)state;
  events = text_of("%s%s %d; ", events, pc_op_name(op->kind), condition);
}

static void note_loop(void *state, const pc_op *op, double trips) {
  (void)state;
  events = text_of("%s%s x%g; ", events, pc_op_name(op->kind), trips);
}

static void note_trip(void *state, const pc_op *op, int64_t trip) {
  (void)state;
  (void)op;
  events = text_of("%s#%" PRId64 " ", events, trip);
}

// As offsets in the buffer.
static void note_access(void *state, const pc_access *access) {
  (void)state;
  int64_t start;
  pc_tensor_buffer(access->elements, &start);
  events = text_of("%s%s", events, access->is_write ? "write" : "read");
  PC_FOR_EACH_POSITION (position, &access->elements->view)
    if (!access->mask || pc_view_load(access->mask, position))
      events =
          text_of("%s %" PRId64, events, start + pc_view_offset(&access->elements->view, position));
  events = text_of("%s; ", events);
}

static pc_status note_sums(void *state, const pc_exec *exec, const pc_op *op) {
  (void)state;
  if (op->kind == PC_OP_ADDI)
    events = text_of("%s%" PRIu64 "+%" PRIu64 "=%" PRIu64 "; ", events,
                     pc_scalar_operand(exec, op, 0).bits, pc_scalar_operand(exec, op, 1).bits,
                     pc_cell_of(exec, pc_result(op))->scalar.bits);
  return PC_OK;
}

static pc_status skip_pads(void *state, pc_exec *exec, const pc_op *op, bool *skip) {
  (void)state;
  pc_description pad;
  *skip = op->kind == PC_OP_PAD;
  if (!*skip)
    return PC_OK;
  PC_TRY(pc_describe_op(exec, op, &pad));
  const pc_view *result = &pad.descriptor.pad.result;
  events = text_of("%s%s with %" PRIu64 "; ", events, pc_view_format_type(result).text,
                   pad.padding.bits);
  return pc_leave_undefined(exec, pc_result(op), result->shape);
}

static pc_program *program_with(const char *body) {
  return parse_program(
      replaced(text_of("func.func @twice(%%x: i32) -> i32 {\n %%y = arith.addi %%x, %%x : i32\n "
                       "return %%y : i32\n}\n"
                       "func.func @main(%%m: MEMREF) {\n  %%c0 = arith.constant 0 : index\n"
                       "  %%c1 = arith.constant 1 : index\n  %%c2 = arith.constant 2 : index\n"
                       "  %%seven = arith.constant 7 : i32\n%s\n  return\n}",
                       body),
               "MEMREF", "memref<4xi32>"));
}

static const char *events_of(const char *body) {
  pc_program *program = program_with(body);
  const pc_function *function = main_function(program);
  pc_tensors inputs = parse_inputs(function, (const char *[]){"4xi32=1 2 3 4"});
  pc_run_observer observer = {NULL,      skip_pads, note_sums,  note_branch,
                              note_loop, note_trip, note_access};
  pc_tensor output;
  events = "";
  CHECK_OK(pc_run_with(function, NULL, inputs.items, 1, &(pc_run_options){.observer = &observer},
                       &output, NULL, &diag));
  pc_tensor_release(&output);
  pc_tensors_release(&inputs);
  pc_program_free(program);
  return events;
}

Test(observer, sees_branches_loops_and_callees) {
  CHECK_TEXT(events_of("scf.for %i = %c0 to %c2 step %c1 {\n %is = arith.cmpi eq, %i, %c1 : index\n"
                       " scf.if %is {\n %y = func.call @twice(%seven) : (i32) -> i32\n }\n}\n"
                       "scf.for %i = %c2 to %c0 step %c1 { }"),
             "scf.for x2; #0 scf.if 0; #1 scf.if 1; 7+7=14; scf.for x0; ");
}

Test(observer, sees_which_trip_touches_which_element) {
  CHECK_TEXT(events_of("scf.forall (%i) in (2) {\n %x = memref.load %m[%i] : MEMREF\n"
                       " memref.store %x, %m[%i] : MEMREF\n}"),
             "scf.forall x2; #0 read 0; write 0; #1 read 1; write 1; ");
}

Test(observer, sees_only_active_lanes_inside_the_buffer) {
  CHECK_TEXT(events_of("%on = arith.constant dense<[true, false, true, true]> : vector<4xi1>\n"
                       "%v = vector.transfer_read %m[%c1], %seven, %on : MEMREF, vector<4xi32>\n"
                       "vector.maskedstore %m[%c0], %on, %v : MEMREF, vector<4xi1>, vector<4xi32>\n"
                       "vector.transfer_write %v, %m[%c2] : vector<4xi32>, MEMREF"),
             "read 1 3; write 0; write 2; write 3; write 2 3; ");
}

Test(observer, sees_what_linalg_ops_touch) {
  CHECK_TEXT(
      events_of(
          "%odd = memref.subview %m[1] [2] [2] : MEMREF to memref<2xi32, strided<[2], offset: 1>>\n"
          "%two = memref.alloc() : memref<2xi32>\n"
          "memref.copy %odd, %two : memref<2xi32, strided<[2], offset: 1>> to memref<2xi32>\n"
          "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = "
          "[\"parallel\"]}\n"
          "  outs(%two : memref<2xi32>) {\n^bb0(%x: i32):\n %y = arith.addi %x, %seven : i32\n "
          "linalg.yield %y : i32\n}\n"
          "linalg.fill ins(%seven : i32) outs(%two : memref<2xi32>)\n"
          "%three = memref.alloc() : memref<3xi32>\n"
          "linalg.conv_1d ins(%m, %two : MEMREF, memref<2xi32>) outs(%three : memref<3xi32>)"),
      "read 1 3; write 0 1; linalg.generic x2; #0 read 0; write 0; 2+7=9; #1 read 1; write 1; "
      "4+7=11; write 0 1; "
      "read 0 1 1 2 2 3; read 0 1 0 1 0 1; read 0 0 1 1 2 2; write 0 0 1 1 2 2; ");
}

Test(observer, can_describe_an_op_in_place_of_running_it) {
  CHECK_TEXT(
      events_of("%t = tensor.splat %seven : tensor<2xi32>\n"
                "%p = tensor.pad %t low[%c1] high[%c2] {\n^bb0(%i: index):\n"
                " %y = arith.addi %seven, %seven : i32\n tensor.yield %y : i32\n} : tensor<2xi32> "
                "to tensor<?xi32>\n"
                "%n = tensor.dim %p, %c0 : tensor<?xi32>\n%more = arith.addi %n, %c1 : index"),
      "5xi32 with 14; 5+1=6; ");
}

Test(observer, a_stepper_describes_a_masked_read_before_it_runs) {
  pc_program *program = program_with(
      "%on = vector.create_mask %c1 : vector<2xi1>\n"
      "%v = vector.mask %on { vector.transfer_read %m[%c2], %seven : MEMREF, vector<2xi32> }\n"
      "  : vector<2xi1> -> vector<2xi32>");
  const pc_function *function = main_function(program);
  pc_tensors inputs = parse_inputs(function, (const char *[]){"4xi32=1 2 3 4"});
  pc_stepper stepper;
  CHECK_OK(pc_stepper_open(&stepper, function, &inputs, &diag));
  const pc_op *op = function->body->first;
  for (; op->kind != PC_OP_MASK; op = op->next)
    CHECK_OK(pc_run_op(&stepper.exec, op));
  pc_description read;
  CHECK_OK(pc_describe_op(&stepper.exec, op, &read));
  CHECK(!read.obstacle && read.descriptor.entry == PC_ENTRY_transfer_read);
  CHECK_EQUAL(read.descriptor.transfer_read.indices[0], 2);
  pc_view_list list = pc_descriptor_views(&read.descriptor);
  CHECK_EQUAL(list.count, 3);
  CHECK_TEXT(text_of("%s %s %s", list.names[0], list.names[1], list.names[2]),
             "vector memory mask");
  CHECK_TEXT(tensor_text(&(pc_tensor){.view = *list.views[2]}), "2xi1=1 0");
  pc_tensor_release(&read.held);
  pc_stepper_close(&stepper);
  pc_tensors_release(&inputs);
  pc_program_free(program);
}
