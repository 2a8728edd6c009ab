// What hardware hides, and what only looks like it.
#include "tests/simt/support.h"

#include <omp.h>

SUITE(faults);

static const char exchange[] = "memref.store %ti, %shared[%t] : memref<8xi32, 3>\n"
                               "gpu.barrier\n"
                               "%other = arith.xori %t, %c1 : index\n"
                               "%v = memref.load %shared[%other] : memref<8xi32, 3>\n"
                               "memref.store %v, %out[%t] : memref<4xi32>\n";

Test(faults, a_race_names_both_accesses) {
  CHECK_TEXT(must_run(GRID(1, 4, 4), 4, exchange), "[1 0 3 2]");
  CHECK_FAULT(GRID(1, 4, 4), 4, replaced(exchange, "gpu.barrier", ""),
              ":6:6: memref.load: undefined behaviour: a race on element [1] of shared memory from "
              "the memref.alloc on line 2: thread [0, 0, 0] of workgroup [0, 0, 0] reads it here, "
              "and thread [1, 0, 0] of workgroup [0, 0, 0] writes it with the memref.store on line "
              "3; no barrier orders the two");
}

Test(faults, a_write_races_with_any_earlier_reader) {
  const char *body = "%first = arith.cmpi eq, %t, %c0 : index\n"
                     "scf.if %first { memref.store %i1, %shared[%c0] : memref<8xi32, 3> }\n"
                     "gpu.barrier\n"
                     "%v = memref.load %shared[%c0] : memref<8xi32, 3>\n"
                     "%writes = arith.cmpi eq, %t, WRITER : index\n"
                     "scf.if %writes { memref.store %i2, %shared[%c0] : memref<8xi32, 3> }\n";
  for (int writer = 0; writer < 4; writer++)
    CHECK_FAULT(GRID(1, 4, 4), 1, replaced(body, "WRITER", text_of("%%c%d", writer)), "a race on");
  CHECK(run_kernel(GRID(1, 1, 1), 1, replaced(body, "WRITER", "%c0")));
}

Test(faults, threads_may_store_the_same_value) {
  const char *body = "memref.store VALUE, %out[%c0] : memref<1xi32>\n";
  CHECK_TEXT(must_run(GRID(300, 4, 4), 1, replaced(body, "VALUE", "%i3")), "[3]");
  CHECK_FAULT(GRID(1, 4, 4), 1, replaced(body, "VALUE", "%ti"), "no barrier orders the two");
  CHECK_FAULT(GRID(2, 4, 4), 1, replaced(body, "VALUE", "%wi"), "workgroups run in any order");
}

Test(faults, a_barrier_does_not_order_workgroups) {
  CHECK_FAULT(GRID(2, 1, 1), 2,
              "memref.store %wi, %out[%w] : memref<2xi32>\n gpu.barrier\n"
              "%v = memref.load %out[%c0] : memref<2xi32>\n",
              "thread [0, 0, 0] of workgroup [1, 0, 0] reads it here");
}

Test(faults, on_amd_a_barrier_orders_only_the_memory_that_it_names) {
  const char *body = "memref.store %ti, %out[%t] : memref<2xi32>\n"
                     "gpu.barrier memfence [#gpu.address_space<workgroup>]\n"
                     "%v = memref.load %out[%c0] : memref<2xi32>\n";
  CHECK_TEXT(must_run(GRID(1, 2, 2), 2, body), "[0 1]");
  const char *on_amd = text_of("%s amdgpu.sched_barrier allow = <none>", body);
  CHECK_FAULT(GRID(1, 2, 2), 2, on_amd, "a race on element 0 of argument 0");
  CHECK_TEXT(must_run(GRID(1, 2, 2), 2, replaced(on_amd, "<workgroup>", "<global>")), "[0 1]");
}

Test(faults, any_barrier_orders_an_earlier_load) {
  const char *body = "%other = arith.xori %t, %c1 : index\n"
                     "%v = memref.load %out[%other] : memref<2xi32>\n"
                     "amdgpu.lds_barrier\n"
                     "memref.store %ti, %out[%t] : memref<2xi32>\n";
  CHECK_TEXT(must_run(GRID(1, 2, 2), 2, body), "[0 1]");
  CHECK_FAULT(GRID(1, 2, 2), 2, replaced(body, "amdgpu.lds_barrier", ""), "a race on");
}

Test(faults, shared_memory_that_nothing_wrote_matters_once_it_is_used) {
  const char *body = "%v = memref.load %shared[%c3] : memref<8xi32, 3>\n"
                     "%sum = arith.addi %v, %i1 : i32\n"
                     "%keeps = arith.cmpi eq, %t, KEEPER : index\n"
                     "%chosen = arith.select %keeps, %sum, %i2 : i32\n"
                     "memref.store %chosen, %out[%t] : memref<2xi32>\n";
  CHECK_TEXT(must_run(GRID(1, 2, 2), 2, replaced(body, "KEEPER", "%c4")), "[2 2]");
  CHECK_FAULT(GRID(1, 2, 2), 2, replaced(body, "KEEPER", "%c1"),
              "what is stored to element 1 of argument 0 comes from element [3] of shared memory "
              "from the memref.alloc on line 2, which nothing wrote; thread [1, 0, 0] of workgroup "
              "[0, 0, 0] loaded it with the memref.load on line 3");
}

Test(faults, a_workgroup_does_not_inherit_shared_memory) {
  const char *body = "%first = arith.cmpi eq, %w, %c0 : index\n"
                     "scf.if %first { memref.store %i1, %shared[%c0] : memref<8xi32, 3> }\n"
                     "gpu.barrier\n"
                     "%v = memref.load %shared[%c0] : memref<8xi32, 3>\n"
                     "memref.store %v, %out[%w] : memref<2xi32>\n";
  for (int threads = 2; threads <= 256; threads *= 128)
    CHECK_FAULT(GRID(2, threads, 2), 2, body, "of workgroup [1, 0, 0] loaded it");
}

Test(faults, every_thread_must_reach_the_same_barrier) {
  CHECK_FAULT(GRID(1, 4, 4), 1,
              "%low = arith.cmpi ult, %t, %c3 : index\n scf.if %low { gpu.barrier }",
              "this barrier waits for thread [3, 0, 0] of workgroup [0, 0, 0], which has returned");
  CHECK_FAULT(GRID(1, 4, 4), 1,
              "%low = arith.cmpi ult, %t, %c3 : index\n"
              "scf.if %low { gpu.barrier }\n else { gpu.barrier }",
              "which waits at the gpu.barrier on line 5");
  CHECK_FAULT(GRID(1, 4, 4), 1, "scf.for %i = %c0 to %t step %c1 { gpu.barrier }", "has returned");
  CHECK(run_kernel(GRID(4, 4, 4), 1, "scf.for %i = %c0 to %w step %c1 { gpu.barrier }"));
}

Test(faults, a_load_that_is_thrown_away_is_judged_by_its_memory) {
  const char *global = "%v = memref.load %out[%t] : memref<3xi32>\n";
  CHECK_FAULT(GRID(1, 4, 4), 3, global,
              "in thread [3, 0, 0] of workgroup [0, 0, 0]: the load of element 3 of argument 0 is "
              "out of bounds");
  const char *shared = "%v = memref.load %shared[%t] : memref<8xi32, 3>\n";
  CHECK_FAULT(GRID(1, 9, 4), 1, shared, "is out of bounds");
  const char *on_amd = text_of("amdgpu.sched_barrier allow = none\n%s", shared);
  CHECK(run_kernel(GRID(1, 9, 4), 1, on_amd));
  CHECK_FAULT(
      GRID(1, 9, 4), 9,
      text_of("%%in = arith.cmpi ult, %%ti, %%i0 : i32\n%s"
              "%%last = arith.constant 8 : index %%is_last = arith.cmpi eq, %%t, %%last : index\n"
              "scf.if %%is_last { memref.store %%v, %%out[%%t] : memref<9xi32> }",
              on_amd),
      "which is out of bounds; thread [8, 0, 0]");
  CHECK_FAULT(
      GRID(1, 9, 4), 1,
      "amdgpu.sched_barrier allow = none\n memref.store %i0, %shared[%t] : memref<8xi32, 3>",
      "the store of element 8 of shared memory");
}

Test(faults, a_fat_buffer_gives_zeros_and_drops_stores_past_its_end) {
#define FAT "memref<4xi32, #amdgpu.address_space<fat_raw_buffer>>"
  CHECK_TEXT(
      must_run(GRID(1, 4, 4), 4,
               "%bytes = arith.constant 8 : i64\n"
               "%fat = amdgpu.fat_raw_buffer_cast %out validBytes(%bytes) : memref<4xi32> to " FAT
               "\n"
               "memref.store %i3, %fat[%t] : " FAT "\n"
               "%v = memref.load %fat[%t] : " FAT "\n"
               "%odd = arith.trunci %ti : i32 to i1\n"
               "scf.if %odd { %sum = arith.addi %v, %i1 : i32 memref.store %sum, %out[%t] : "
               "memref<4xi32> }"),
      "[3 4 ? 1]");
}

Test(faults, a_load_from_a_fat_buffer_that_a_select_drops_is_no_race) {
  const char *body = "%fat = amdgpu.fat_raw_buffer_cast %out : memref<4xi32> to " FAT "\n"
                     "%keeps = arith.cmpi eq, %t, KEEPER : index\n"
                     "%first = memref.load %fat[%c0] : " FAT "\n"
                     "%v = arith.select %keeps, %first, %i1 : i32\n"
                     "memref.store %ti, %fat[%t] : " FAT;
  CHECK_TEXT(must_run(GRID(1, 4, 4), 4, replaced(body, "KEEPER", "%c0")), "[0 1 2 3]");
  CHECK_FAULT(GRID(1, 4, 4), 4, replaced(body, "KEEPER", "%c2"), "a race on");
}

Test(faults, a_dword_that_straddles_the_end_of_a_fat_buffer_is_undefined) {
#define HALVES "memref<8xi16, #amdgpu.address_space<fat_raw_buffer>>"
  CHECK_TEXT(
      must_run(
          GRID(1, 4, 4), 4,
          "%halves = memref.alloca() : memref<8xi16> %bytes = arith.constant 6 : i64\n"
          "%ones = arith.constant dense<1> : vector<8xi16>\n"
          "vector.store %ones, %halves[%c0] : memref<8xi16>, vector<8xi16>\n"
          "%fat = amdgpu.fat_raw_buffer_cast %halves validBytes(%bytes) : memref<8xi16> to " HALVES
          "\n"
          "%pair = vector.load %fat[%t] : " HALVES ", vector<2xi16>\n"
          "%first = vector.extract %pair[0] : i16 from vector<2xi16>\n"
          "%v = arith.extsi %first : i16 to i32 memref.store %v, %out[%t] : memref<4xi32>"),
      "[1 1 ? 0]");
}

Test(faults, a_promised_alignment_is_checked) {
  const char *body =
      "%v = vector.load %out[%t] {alignment = 8 : i64} : memref<4xi32>, vector<2xi32>";
  CHECK(run_kernel(GRID(1, 1, 1), 4, body));
  CHECK_FAULT(GRID(1, 2, 1), 4, body,
              "thread [1, 0, 0] of workgroup [0, 0, 0]: the address does not");
}

Test(faults, a_constant_is_read_and_never_written) {
  const char *body =
      "%values = arith.constant dense<[5, 6, 7]> : tensor<3xi32>\n"
      "%table = bufferization.to_buffer %values read_only : tensor<3xi32> to memref<3xi32>\n"
      "%v = memref.load %table[%t] : memref<3xi32>\n"
      "memref.store %v, %out[%t] : memref<3xi32>";
  CHECK_TEXT(must_run(GRID(1, 3, 1), 3, body), "[5 6 7]");
  CHECK_FAULT(GRID(1, 3, 1), 3, replaced(body, "%out", "%table"), "on line 4 is constant");
}

Test(faults, an_upper_bound_is_a_claim) {
  CHECK(run_kernel(GRID(1, 4, 4), 1, "%x = gpu.thread_id x upper_bound 4"));
  CHECK_FAULT(GRID(1, 5, 4), 1, "%x = gpu.thread_id x upper_bound 4", "past its upper_bound");
}

// Many workgroups are at fault, so the host's threads would each find one of their own.
Test(faults, messages_do_not_depend_on_the_hosts_threads) {
  const char *const bodies[] = {
      "%i = arith.addi %w, %t : index %v = memref.load %out[%i] : memref<600xi32>\n",
      "%n = arith.constant 600 : index %i = arith.remui %w, %n : index\n"
      "memref.store %wi, %out[%i] : memref<600xi32>\n"};
  for (int i = 0; i < PC_COUNT_OF(bodies); i++) {
    const char *first = NULL;
    for (int threads = 1; threads <= 4; threads++) {
      omp_set_num_threads(threads);
      CHECK(!run_kernel(GRID(1200, 64, 64), 600, bodies[i]));
      first = first ? first : text_of("%s", diag.message);
      CHECK_TEXT(diag.message, first);
    }
    CHECK_CONTAINS(first,
                   i ? "of workgroup [600, 0, 0] writes it here" : "of workgroup [537, 0, 0]");
  }
}

Test(faults, a_watch_says_who_wrote_an_element) {
  pc_program *program = parse_program(
      kernel_text(12, "%i = affine.apply affine_map<(w, t) -> (11 - w * 4 - t)>(%w, %t)\n"
                      "memref.store %ti, %out[%i] : memref<12xi32>"));
  pc_tensors buffers = draw_buffers(main_function(program), 1);
  pc_watch watch = {.byte = (const int32_t *)buffers.items[0].view.data + 2};
  pc_exec caller = {.options = &(pc_run_options){0},
                    .report = &(pc_run_report){0},
                    .diag = &diag,
                    .steps = &(pc_steps){0}};
  CHECK_OK(pc_launch(&caller, main_function(program), &GRID(3, 4, 4),
                     &(pc_cell){.tensor = buffers.items[0]}, &watch));
  CHECK(watch.store && watch.store->kind == PC_OP_STORE);
  CHECK_EQUAL(watch.workgroup[0], 2);
  CHECK_EQUAL(watch.thread[0], 1);
  pc_tensors_release(&buffers);
  pc_program_free(program);
}
