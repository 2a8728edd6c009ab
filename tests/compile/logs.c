// bisect and --compile on what iree-compile 3.14 printed for conv.mlir, with faults planted in it.
// conv.log has 18 of its dumps. Target descriptions and LLVM functions are cut short.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(logs);

#define FOLDER SOURCE_FOLDER "/tests/compile/"
#define DIFF "padcheck diff " FOLDER "conv.mlir --compile='sh compiler.sh'"

static const char *real_log(void) { return file_text(FOLDER "conv.log"); }

static const char *dump_start(const char *log, int number) {
  const char *start = strstr(log, "// -----//");
  while (start && --number > 0)
    start = strstr(start + 1, "// -----//");
  return start ? start : log + strlen(log);
}

// With the change made in the dumps from `first` to `last`.
static const char *plant(const char *log, int first, int last, const char *old, const char *new) {
  const char *start = dump_start(log, first), *end = dump_start(log, last + 1);
  return text_of("%.*s%s%s", (int)(start - log), log,
                 replaced(text_of("%.*s", (int)(end - start), start), old, new), end);
}

static json_t *bisect(int exit_code, const char *log) {
  write_file("log", log);
  return shell_json(exit_code, "padcheck bisect log --json");
}

static const char *inner_text(const json_t *result, const char *field, const char *name) {
  return json_text_field(json_object_get(result, field), name);
}

static void make_compiler(const char *log, const char *host_program) {
  write_file("log", log);
  write_file("output", host_program ? host_program : file_text(FOLDER "conv-output.mlir"));
  write_file("compiler.sh", "echo \"$@\" >>calls; cat >source; cat log >&2; cat output\n");
}

Test(logs, every_stage_of_a_right_compile_agrees) {
  json_t *result = bisect(0, real_log());
  CHECK_EQUAL(json_integer_field(result, "judged"), 15);
  CHECK_EQUAL(json_integer_field(result, "unreadable"), 0);
  CHECK_TEXT(json_dumped_field(result, "reaches_llvm"), "true");
  CHECK_CONTAINS(shell(0, "padcheck bisect log --function=main").out, "last form before LLVM");
}

Test(logs, a_fault_that_lasts_is_traced_to_its_pass_and_its_thread) {
  json_t *result = bisect(1, plant(real_log(), 16, 17, "arith.addf", "arith.subf"));
  CHECK_CONTAINS(json_text_field(result, "pass"), "GPUDistributeForallPass");
  CHECK_TEXT(inner_text(result, "first_wrong", "in"), "@main_dispatch_1");
  CHECK_CONTAINS(inner_text(result, "last_good", "pass"), "GenericVectorizationPass");

  // The last thread that has an element does not run.
  result = bisect(1, plant(real_log(), 17, 17, "constant 18 :", "constant 17 :"));
  CHECK_TEXT(json_dumped_field(result, "first"), "[2,5]");
  CHECK_CONTAINS(inner_text(result, "writer", "description"), "no thread of @main_dispatch_1");

  // The image's last column is not copied, which shows first in element [0, 4].
  const char *log = plant(real_log(), 12, 12, "constant 6 : i32", "constant 5 : i32");
  result = bisect(1, log);
  CHECK_TEXT(inner_text(result, "first_wrong", "in"), "@main_dispatch_0");
  CHECK_TEXT(json_dumped_field(json_object_get(result, "writer"), "thread"), "[4,0,0]");
  const char *line = strstr(inner_text(result, "writer", "description"), "on line ");
  CHECK(line);
  CHECK_CONTAINS(shell(0, text_of("sed -n %sp log", line + strlen("on line "))).out,
                 "memref.store %19");
}

Test(logs, the_grid_is_that_of_the_dispatch_config) {
  json_t *result = bisect(1, plant(real_log(), 12, 12, "yield %c3,", "yield %c1,"));
  CHECK_TEXT(json_dumped_field(result, "first"), "[1,0]");
  result =
      bisect(1, plant(real_log(), 17, 17, "%c1 = arith.constant 1 :", "%c1 = arith.constant 2 :"));
  CHECK_CONTAINS(json_text_field(result, "detail"), "race");
  result =
      bisect(1, plant(real_log(), 17, 17, "%c1 = arith.constant 1 :", "%c1 = arith.constant 0 :"));
  CHECK_CONTAINS(json_text_field(result, "detail"), "an undefined value");
}

Test(logs, faults_of_the_host_program_are_found) {
  static const struct {
    const char *old, *new, *said;
  } faults[] = {
      {"%arg5[%c0 for %c96] : i8", "%arg5[%c0 for %c72] : i8", "an undefined value"},
      {"stream.cmd.fill %c0_i8, %arg5[%c0 for", "stream.cmd.fill %c0_i8, %arg5[%c72 for",
       "not inside"},
      {"ro %arg5[%c0 for %c128]", "ro %arg5[%c0 for %c72]", "not inside"},
      {"ro %arg5[%c0 for %c128]", "ro %arg5[%c12 for %c96]", "not aligned"},
      {"rw %arg5", "ro %arg5", "read-only"},
      {"await(%2) => with", "with", "a race"},
      {"await(%3) => %result_0", "%result_0", "a race"},
      {"stream.timepoint.await %4", "stream.timepoint.await %2", "a race"},
      {"wo %arg4[", "wo %arg2[", "an undefined value"},
  };
  for (int i = 0; i < PC_COUNT_OF(faults); i++) {
    json_t *result = bisect(1, plant(real_log(), 9, 9, faults[i].old, faults[i].new));
    CHECK_CONTAINS(json_text_field(result, "detail"), faults[i].said);
    CHECK_CONTAINS(json_text_field(result, "pass"), "MaterializeInterfacesPass");
  }
}

Test(logs, commands_that_conflict_may_not_be_concurrent) {
  const char *log = plant(real_log(), 9, 9, "      stream.cmd.fill",
                          "      stream.cmd.concurrent {\n      stream.cmd.fill");
  log = plant(log, 9, 9, "      stream.cmd.dispatch @main_dispatch_1",
              "      }\n      stream.cmd.dispatch @main_dispatch_1");
  CHECK_CONTAINS(json_text_field(bisect(1, log), "detail"), "which the stream.cmd.fill on line");
  bisect(0, replaced(log, "stream.cmd.concurrent", "stream.cmd.serial"));
}

Test(logs, a_wrong_result_counts_even_if_a_later_pass_removes_it) {
  for (int dump = 2; dump <= 8; dump++) {
    if (dump == 7)
      continue;
    json_t *result = bisect(1, plant(real_log(), dump, dump, "arith.addf", "arith.subf"));
    CHECK_EQUAL(json_integer_field(json_object_get(result, "first_wrong"), "dump"), dump);
  }
}

Test(logs, what_is_not_followed_to_llvm_is_no_pass) {
  const char *log = real_log();
  for (int count = 2; count < 18; count += 3) {
    json_t *result = bisect(2, text_of("%.*s", (int)(dump_start(log, count + 1) - log), log));
    CHECK_TEXT(json_dumped_field(result, "reaches_llvm"), "false");
  }
  json_t *result = bisect(2, plant(log, 17, 17, "arith.addf", "other.addf"));
  CHECK_CONTAINS(inner_text(result, "not_judged", "detail"), "'other.addf' is not supported");
  CHECK_EQUAL(json_integer_field(json_object_get(result, "stage"), "dump"), 16);
  // The function has no place in the program, so the one before it is not the last.
  bisect(2, plant(log, 17, 17, "@main_dispatch_1_conv", "@elsewhere"));
  // An earlier failure still counts.
  log = plant(plant(log, 17, 17, "arith.addf", "other.addf"), 15, 16, "arith.addf", "arith.subf");
  CHECK_CONTAINS(json_text_field(bisect(1, log), "pass"), "GenericVectorizationPass");
}

Test(logs, the_compile_that_evaluates_constants_is_passed_over) {
  const char *log = real_log(), *rest = dump_start(log, 3);
  const char *inner =
      text_of("%s// -----// IR Dump After ConvertToHALPass: iree-hal-conversion //----- //\n"
              "util.initializer {\n}\n",
              replaced(log, "@main", "@jit_eval"));
  json_t *result =
      bisect(0, text_of("%.*s%s%s", (int)(rest - log), log, inner, dump_start(log, 2)));
  CHECK_EQUAL(json_integer_field(result, "judged"), 15);
}

Test(logs, a_right_program_is_compiled_once) {
  make_compiler(real_log(), NULL);
  CHECK_CONTAINS(shell(0, DIFF).out, "last form before LLVM");
  CHECK_TEXT(shell(0, "wc -l <calls").out, "1\n");
  shell(0, "cmp source " FOLDER "conv.mlir");
}

Test(logs, a_wrong_program_is_compiled_again_and_searched) {
  make_compiler(plant(real_log(), 15, 17, "arith.addf", "arith.subf"), NULL);
  CHECK_CONTAINS(json_text_field(shell_json(1, DIFF " --json --log=kept"), "pass"),
                 "GenericVectorizationPass");
  CHECK_CONTAINS(shell(0, "sed -n 2p calls").out, "--mlir-print-ir-after-all");
  CHECK_CONTAINS(shell(1, "padcheck bisect kept").out, "GenericVectorizationPass");
}

Test(logs, the_host_program_is_the_one_that_the_compiler_gives) {
  make_compiler(real_log(), replaced(file_text(FOLDER "conv-output.mlir"), "0 : i8", "1 : i8"));
  CHECK_CONTAINS(json_text_field(shell_json(1, DIFF " --json"), "pass"), "the compiler's output");
}

Test(logs, a_compiler_that_crashes_is_wrong_and_one_that_refuses_is_not) {
  write_file("compiler.sh", "echo '// -----// IR Dump Before Fragile (fragile) //----- //' >&2\n"
                            "kill -SEGV $$\n");
  json_t *result = shell_json(1, DIFF " --json");
  CHECK_TEXT(json_text_field(result, "kind"), "crash");
  CHECK_CONTAINS(json_text_field(result, "pass"), "Fragile");
  write_file("compiler.sh", "echo 'error: no such target' >&2; exit 1\n");
  CHECK_CONTAINS(shell(2, DIFF).err, "no such target");
  write_file("compiler.sh", "cat\n");
  shell(2, DIFF);
  write_file("compiler.sh", "true\n");
  shell(2, DIFF);
  shell(2, "padcheck fuzz --compile='sh compiler.sh' --cases=2");
}
