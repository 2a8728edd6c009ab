// The limits on rank, nesting, tensors and memory, and the ways to change them.
#include "check/diff/case_folder.h"
#include "interp/base/machine.h"
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(sizes);

#define MIB ((int64_t)1 << 20)

static pc_limits current_limits(void) {
  pc_limits limits;
  pc_get_limits(&limits);
  return limits;
}

static void set_memory(int64_t bytes) {
  pc_limits limits = current_limits();
  limits.memory_bytes = bytes;
  CHECK_OK(pc_set_limits(&limits, &diag));
}

Test(sizes, the_defaults_and_what_cannot_be_set) {
  pc_limits limits = current_limits();
  CHECK(limits.rank == 12 && limits.nesting == 200 && limits.tensor_bytes == 65536 * MIB &&
        limits.steps == 100000000000);
  CHECK(limits.memory_bytes < pc_memory_of_process() &&
        limits.memory_bytes >= pc_memory_of_process() / 2);
  limits.steps = 5;
  limits.rank = 13;
  CHECK_FAILS(pc_set_limits(&limits, &diag), PC_INVALID, "from 1 to 12: it can only be lowered");
  limits.rank = 12;
  limits.memory_bytes = 0;
  CHECK_FAILS(pc_set_limits(&limits, &diag), PC_INVALID, "the memory limit must be from 1");
  CHECK_EQUAL(current_limits().steps, 100000000000);
}

Test(sizes, every_subcommand_takes_the_option) {
  static const char *const names[] = {"verify", "run",    "diff",        "check",
                                      "opt",    "bisect", "fuzz",        "reduce",
                                      "report", "conv",   "golden make", "golden check"};
  for (int i = 0; i < PC_COUNT_OF(names); i++)
    CHECK_CONTAINS(shell(0, text_of("padcheck %s --help", names[i])).out, "--limit=NAME=N...");
  static const char *const outcomes[][2] = {
      {"rank=3", "a type has rank 4, past the limit of 3; raise it with --limit=rank=N"},
      {"rank=13", "it can only be lowered"},
      {"nesting=1", "nesting reaches level 2, past the limit of 1; raise it with --limit=nesting"},
      {"tensor=40", "spans 64 bytes, past the limit of 40 bytes; raise it with --limit=tensor=N"},
      {"steps=1e9 --limit steps=1", "past the limit of 1;"},
      {"steps=1e30", "the steps limit must be from 1 to"},
      {"steps=1.5", "needs a whole number"},
      {"steps=2G", "needs a whole number"},
      {"steps=-1", "needs a whole number"},
      {"memory=1X", "needs a size such as 512M"},
      {"memory=", "needs a size"},
      {"steps", "--limit takes steps=N"},
      {"time=3", "--limit takes steps=N"}};
  write_file("f.mlir", "func.func @main(%x: tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf64> {\n"
                       "  %y = arith.extf %x : tensor<1x2x2x2xf32> to tensor<1x2x2x2xf64>\n"
                       "  return %y : tensor<1x2x2x2xf64>\n}");
  const char *run = "padcheck run f.mlir --input=1x2x2x2xf32 --limit=";
  for (int i = 0; i < PC_COUNT_OF(outcomes); i++)
    CHECK_CONTAINS(shell(2, text_of("%s%s", run, outcomes[i][0])).err, outcomes[i][1]);
  shell(0, text_of("%srank=4 --limit=tensor=64B --limit=memory=1.5GiB --limit=steps=1e2", run));
  shell(0, text_of("%stensor=1k --limit=memory=2gb", run));
}

// Half of the stack's depth comes from calls, and half from the regions of the last one.
Test(sizes, the_deepest_nesting_that_can_be_set_fits_the_stack) {
  const char *pads = "%x = func.call @main(%t) : (tensor<0xi8>) -> i8\n";
  for (int level = 0; level < 495; level++)
    pads = text_of("%%p%d = tensor.pad %%t low[1] high[0] {\n^bb0(%%i%d: index):\n%s"
                   "tensor.yield %%v : i8\n} : tensor<0xi8> to tensor<1xi8>\n",
                   level, level, pads);
  write_file("deep.mlir", text_of("func.func @main(%%t: tensor<0xi8>) -> i8 {\n"
                                  "%%v = arith.constant 1 : i8\n%sreturn %%v : i8\n}",
                                  pads));
  CHECK_CONTAINS(shell(2, "padcheck verify deep.mlir").err, "level 201, past the limit of 200");
  CHECK_CONTAINS(shell(2, "padcheck run deep.mlir --input=0xi8 --limit=nesting=500").err,
                 "reach level 992, past the limit of 500; the nesting limit cannot be raised");
}

Test(sizes, memory_is_counted_while_it_is_held) {
  set_memory(3 * MIB);
  pc_tensor first, second;
  for (int round = 0; round < 3; round++) {
    CHECK_OK(pc_tensor_create(PC_I16, 1, (int64_t[]){MIB}, &first, &diag));
    CHECK_FAILS(pc_tensor_clone(&first, &second, &diag), PC_LIMIT,
                "2 MiB more would bring the memory in use to 4 MiB, past the limit of 3 MiB; "
                "raise it with --limit=memory=N or pc_limits.memory_bytes");
    // Its flags take the last third, until they are no longer needed.
    CHECK_OK(pc_tensor_set(&first, 0, (pc_scalar){.is_undefined = true}, &diag));
    CHECK_FAILS(pc_tensor_create(PC_I8, 1, (int64_t[]){MIB}, &second, &diag), PC_LIMIT, "1 MiB");
    CHECK_OK(pc_tensor_fill(&first, (pc_scalar){0}, &diag));
    CHECK_OK(pc_tensor_create(PC_I8, 1, (int64_t[]){MIB}, &second, &diag));
    pc_tensor_release(&second);
    pc_tensor_release(&first);
  }
}

Test(sizes, mapped_files_and_untouched_tensors_are_not_counted) {
  const char *text = "func.func @main(%x: tensor<16000000xi8>) -> i8 {\n"
                     "  %c0 = arith.constant 0 : index\n"
                     "  %first = tensor.extract %x[%c0] : tensor<16000000xi8>\n"
                     "  %buffer = memref.alloc() : memref<100000000xi8>\n"
                     "  return %first : i8\n}";
  write_file("untouched.mlir", text);
  write_file("touched.mlir",
             replaced(text, "  return",
                      "  memref.store %first, %buffer[%c0] : memref<100000000xi8>\n  return"));
  const char *options = "--input=16000000xi8=@x.bin --limit=memory=1M";
  shell(0, text_of("truncate -s 16000000 x.bin && padcheck run untouched.mlir %s", options));
  CHECK_CONTAINS(shell(2, text_of("padcheck run touched.mlir %s", options)).err,
                 "touched.mlir:5:3: memref.store: 190.7 MiB more would bring");
}

Test(sizes, the_simulator_needs_as_much_again_as_the_result) {
  write_file("pad.mlir", "func.func @main(%x: tensor<1xf64>, %v: f64) -> tensor<262144xf64> {\n"
                         "  %0 = tensor.pad %x low[262143] high[0] {\n  ^bb0(%i: index):\n"
                         "    tensor.yield %v : f64\n  } : tensor<1xf64> to tensor<262144xf64>\n"
                         "  return %0 : tensor<262144xf64>\n}");
  const char *run = "padcheck run pad.mlir --input=1xf64 --input=7 --output=@x.npy --limit=memory=";
  shell(0, text_of("%s3M", run));
  CHECK_CONTAINS(shell(2, text_of("%s3M --backend=sim", run)).err, "on sim: 2 MiB more");
  shell(0, text_of("%s4M --backend=sim", run));
}

Test(sizes, programs_are_counted_too) {
  enum { LENGTH = 4 << 20 };
  char *text = memset(keep(malloc(LENGTH)), ' ', LENGTH);
  pc_program *first, *second;
  set_memory(6 * MIB);
  for (int round = 0; round < 2; round++) {
    CHECK_OK(pc_program_parse("blank", text, LENGTH, &first, &diag));
    CHECK_FAILS(pc_program_parse("blank", text, LENGTH, &second, &diag), PC_LIMIT, "of 6 MiB");
    pc_program_free(first);
  }
}

Test(sizes, the_tightest_cgroup_above_the_process_counts) {
  CHECK_OK(pc_make_folders("fs/jobs/7/step", &diag));
  CHECK_OK(pc_make_folders("fs/cpu,memory", &diag));
  write_file("fs/jobs/7/step/memory.max", "max\n");
  write_file("fs/jobs/7/memory.max", "3000\n");
  write_file("fs/jobs/memory.max", "5000\n");
  write_file("fs/cpu,memory/memory.limit_in_bytes", "4000\n");
  write_file("two", "0::/jobs/7/step\n");
  write_file("one", "5:pids:/jobs/7\n4:cpu,memory:/docker/hidden\n0::/\n");
  CHECK_EQUAL(pc_memory_of_cgroups("two", "fs"), 3000);
  CHECK_EQUAL(pc_memory_of_cgroups("one", "fs"), 4000);
  CHECK_EQUAL(pc_memory_of_cgroups("absent", "fs"), INT64_MAX);
}

// Tensors, threads and the simulator's stacks each run out somewhere along the way.
Test(sizes, under_any_cap_on_address_space_a_run_is_right_or_refused) {
  if (IS_SANITIZED)
    cr_skip_test("a sanitizer cannot start under ulimit -v");
  write_file("product.mlir",
             "!a = tensor<1024x16xf64>\n!b = tensor<16x1024xf64>\n!c = tensor<1024x1024xf64>\n"
             "func.func @main(%a: !a, %b: !b, %c: !c) -> !c {\n"
             "  %0 = linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c) -> !c\n  return %0 : !c\n}");
  const char *commands[] = {"padcheck diff product.mlir product.mlir --input=1024x16xf64=0.1 "
                            "--input=16x1024xf64=0.1 --input=1024x1024xf64=0",
                            "padcheck diff \"$EXAMPLES/padded-conv.mlir\" --backend=sim"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    int refused = 0, agreed = 0;
    for (int megabytes = 20; megabytes < 1600; megabytes += megabytes / 6) {
      output printed = shell(0, text_of("(ulimit -v %d && OMP_NUM_THREADS=8 %s); echo exit $?",
                                        megabytes << 10, commands[i]));
      bool agrees = strstr(printed.out, "agrees") && strstr(printed.out, "exit 0");
      CHECK(agrees || (strstr(printed.out, "exit 2") && strstr(printed.err, "memory") &&
                       !strstr(printed.err, "libgomp")));
      ++*(agrees ? &agreed : &refused);
    }
    CHECK(refused > 0 && agreed > 0);
  }
  write_file("large.mlir", "func.func @main(%x: tensor<1000000000xi8>) { return }");
  CHECK_CONTAINS(shell(2, "ulimit -v 524288 && padcheck run large.mlir --input=1000000000xi8").err,
                 "past the limit of 464 MiB");
}
