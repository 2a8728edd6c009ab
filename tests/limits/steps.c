// A refusal that was not foreseen would take many minutes, and so run into the suite's timeout.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(steps);

static const char *function_with(const char *body) {
  return text_of("func.func @main() {\n"
                 "  %%c0 = arith.constant 0 : index\n  %%c1 = arith.constant 1 : index\n"
                 "  %%k = arith.constant 1000 : index\n  %%m = arith.constant 1000000 : index\n"
                 "  %%huge = arith.constant 9223372036854775807 : index\n"
                 "  %%one = arith.constant 1.0 : f32\n%s\n  return\n}\n",
                 body);
}

static pc_status run(const char *text) {
  pc_tensors outputs;
  pc_status status = run_text(text, &(pc_tensors){0}, &outputs);
  pc_tensors_release(&outputs);
  return status;
}

static void expect_refusal(const char *text, const char *op) {
  CHECK_FAILS(run(text), PC_LIMIT, text_of("%s: the run takes at least", op));
  CHECK_CONTAINS(diag.message, "steps, past the limit of 1e+11; raise it with --limit=steps=N");
}

static void set_steps(int64_t steps) {
  pc_limits limits;
  pc_get_limits(&limits);
  limits.steps = steps;
  CHECK_OK(pc_set_limits(&limits, &diag));
}

#define FOR(counter, end, body) "scf.for %" #counter " = %c0 to %" #end " step %c1 {\n" body "}\n"
#define BRANCH(a, b) "%is = arith.cmpi eq, %" #a ", %" #b " : index\n scf.if %is { }\n"
#define FILL(size)                                                                                 \
  "%e = tensor.empty() : tensor<" size "xf32>\n"                                                   \
  "%f = linalg.fill ins(%one : f32) outs(%e : tensor<" size "xf32>) -> tensor<" size "xf32>\n"

Test(steps, loops_whose_trip_counts_show_it_are_refused_at_once) {
  static const char *const bodies[] = {
      FOR(i, huge, ""),
      FOR(i, huge, BRANCH(i, k)),
      FOR(i, m, FOR(j, m, "")),
      FOR(i, k, FOR(j, k, FOR(p, k, FOR(q, k, BRANCH(i, q))))),
      FOR(i, m, "%n = arith.constant 1000000 : index\n" FOR(j, n, BRANCH(i, j))),
      FOR(i, m, FILL("2000000")),
  };
  for (int i = 0; i < PC_COUNT_OF(bodies); i++)
    expect_refusal(function_with(bodies[i]), "scf.for");
  expect_refusal(function_with("scf.forall (%i, %j, %p) in (%m, %m, %m) { }"), "scf.forall");
}

Test(steps, other_loops_are_refused_when_the_steps_are_spent) {
  set_steps(5000000);
  const char *texts[] = {
      function_with(FOR(i, k, "%n = arith.muli %k, %k : index\n" FOR(j, n, BRANCH(i, j)))),
      text_of("%s%s", function_with(FOR(i, k, "func.call @inner() : () -> ()\n")),
              replaced(function_with(FOR(j, m, "")), "@main", "@inner")),
      // Each trip copies the destination.
      function_with(FILL("200000")
                        FOR(i, k, "%g = tensor.insert %one into %f[%i] : tensor<200000xf32>\n")),
  };
  for (int i = 0; i < PC_COUNT_OF(texts); i++)
    CHECK_FAILS(run(texts[i]), PC_LIMIT, "past the limit of 5e+06");
}

Test(steps, the_points_of_ops_are_refused_at_once) {
  const char *generic = function_with(FILL(
      "1000000") "%r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>,\n"
                 "  affine_map<(i, j) -> (j)>], iterator_types = [\"reduction\", \"parallel\"]}\n"
                 "  ins(%f : tensor<1000000xf32>) outs(%f : tensor<1000000xf32>) {\n"
                 "^bb0(%x: f32, %y: f32):\n  %z = arith.maximumf %x, %y : f32\n"
                 "  linalg.yield %z : f32\n} -> tensor<1000000xf32>");
  expect_refusal(generic, "linalg.generic");
  expect_refusal(function_with("%g = tensor.generate {\n^bb0(%i: index):\n" FOR(
                     j, m, "") "tensor.yield %i : index\n} : tensor<1000000xindex>"),
                 "tensor.generate");
  expect_refusal(function_with("%x = memref.alloc() : memref<1999999999xi8>\n"
                               "%w = memref.alloc() : memref<1000000000xi8>\n"
                               "%y = memref.alloc() : memref<1000000000xi8>\n"
                               "linalg.conv_1d ins(%x, %w : memref<1999999999xi8>, "
                               "memref<1000000000xi8>) outs(%y : memref<1000000000xi8>)"),
                 "linalg.conv_1d");
  CHECK_FAILS(
      run(function_with("%n = arith.constant 2000000 : index\n"
                        "%x = memref.alloc(%n) : memref<?xi8>\n"
                        "linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i)>,\n"
                        "affine_map<(i, j, k) -> (j)>, affine_map<(i, j, k) -> (k)>],\n"
                        "iterator_types = [\"reduction\", \"reduction\", \"parallel\"]}\n"
                        "ins(%x, %x : memref<?xi8>, memref<?xi8>) outs(%x : memref<?xi8>) {\n"
                        "^bb0(%a: i8, %b: i8, %c: i8):\n linalg.yield %a : i8\n}")),
      PC_LIMIT, "more than 2^60 times");
}

// With so little memory, making the inputs would give another message.
Test(steps, static_shapes_are_refused_before_any_input_is_made) {
  const char *line = "padcheck conv 'conv -n 1 -c 1 -H 40000 -W 40000 -k 1 -y 20000 -x 20000 -F 1' "
                     "| padcheck diff - --backend=sim --limit=memory=1M";
  CHECK_CONTAINS(shell(2, line).err, "linalg.generic: the run takes at least 1.563e+14 steps");
  CHECK_CONTAINS(shell(2, replaced(line, "-k 1 -y 20000 -x 20000", "-k 50 -y 1 -x 1")).err,
                 "tensor.empty: a f32 tensor of shape [1, 50, 40000, 40000] spans 298 GiB");
}

Test(steps, recursion_that_branches_ends_and_a_little_of_it_runs) {
  const char *text = "func.func @twice(%n: index) {\n"
                     "  %c1 = arith.constant 1 : index\n  %less = arith.subi %n, %c1 : index\n"
                     "  %goes_on = arith.cmpi sgt, %n, %c1 : index\n  scf.if %goes_on {\n"
                     "    func.call @twice(%less) : (index) -> ()\n"
                     "    func.call @twice(%less) : (index) -> ()\n  }\n  return\n}\n"
                     "func.func @main() {\n  %n = arith.constant 64 : index\n"
                     "  func.call @twice(%n) : (index) -> ()\n  return\n}";
  expect_refusal(text, "func.call");
  CHECK_OK(run(replaced(text, "64", "15")));
}

// Each of these starts far more slowly than it goes on, and takes 3 to 8 million steps.
Test(steps, no_run_that_would_end_within_the_limit_is_refused) {
  static const char *const bodies[] = {
      FOR(i, k,
          "%first = arith.cmpi eq, %i, %c0 : index\n"
          "scf.if %first {\n" FOR(j, m, BRANCH(j, i)) "}\n"),
      FOR(i, k,
          "%n = affine.apply affine_map<(i) -> (1500000 - i * 1500000)>(%i)\n" FOR(j, n,
                                                                                   BRANCH(j, i))),
      FOR(i, k,
          "%n = affine.max affine_map<(i) -> (30000000 - i * 30000000, 0)>(%i)\n"
          "%e = tensor.empty(%n) : tensor<?xi8>\n"),
      "%e = tensor.empty() : tensor<16000000xf32>\n"
      "%r = scf.for %i = %c0 to %k step %c1 iter_args(%t = %e) -> tensor<16000000xf32> {\n"
      "  %u = tensor.insert %one into %t[%i] : tensor<16000000xf32>\n"
      "  scf.yield %u : tensor<16000000xf32>\n}\n"
      "%late = tensor.extract %e[%c0] : tensor<16000000xf32>",
  };
  for (int i = 0; i < PC_COUNT_OF(bodies); i++) {
    set_steps(8000000);
    CHECK_OK(run(function_with(bodies[i])));
    set_steps(2500000);
    CHECK_FAILS(run(function_with(bodies[i])), PC_LIMIT, "past the limit of 2.5e+06");
  }
}

Test(steps, the_count_is_exact) {
  const char *text = function_with(FOR(i, k, "%x = arith.addi %i, %i : index\n"));
  set_steps(6 + 1 + 2 * 1000);
  CHECK_OK(run(text));
  set_steps(6 + 2 * 1000);
  CHECK_FAILS(run(text), PC_LIMIT, "at least 2007 steps, past the limit of 2006");
}

Test(steps, a_long_loop_that_soon_goes_out_of_bounds_is_undefined) {
  CHECK_FAILS(run(function_with("%b = memref.alloc() : memref<100xf32>\n" FOR(
                  i, huge, "memref.store %one, %b[%i] : memref<100xf32>\n"))),
              PC_UNDEFINED, "coordinate [100] is outside");
}

// Steps grow with the batch, so 256 images take under a hundredth of the default.
Test(steps, production_work_is_well_within_the_default) {
  shell(0, "padcheck conv 'conv -n 1 -c 64 -H 56 -W 56 -k 64 -y 3 -x 3 -p 1 -q 1 -F 1' >conv.mlir;"
           "padcheck opt conv.mlir --pass=conv-to-im2col --pass=fold-pads --pass=tile=1,8,8,64 "
           ">tiled.mlir; grep -q scf.for tiled.mlir");
  CHECK_CONTAINS(shell(0, "padcheck diff conv.mlir tiled.mlir --limit=steps=3900000").out,
                 "agrees");
}

Test(steps, a_limit_that_only_the_subject_meets_is_no_verdict) {
  const char *quick = "func.func @main(%x: tensor<2xi8>) -> tensor<2xi8> {\n"
                      "  return %x : tensor<2xi8>\n}";
  write_file("quick.mlir", quick);
  write_file("endless.mlir",
             replaced(quick, "  return", "scf.forall (%i) in (1000000000000) { }\nreturn"));
  CHECK_CONTAINS(
      json_text_field(shell_json(2, "padcheck diff quick.mlir endless.mlir --json"), "message"),
      "nothing is judged, since only the reference ran to its end: endless.mlir:2:1");
}

Test(steps, a_campaign_goes_on_past_subjects_that_meet_a_limit) {
  write_file("spoil.sh", "awk '/^ *(func.)?return/ && n++ % 2 "
                         "{ print \"scf.forall (%spin) in (1000000000000) { }\" }\n"
                         "/^ *(func.)?return/ { print \"%more = arith.constant 0 : i8\" } 1'");
  const char *commands[] = {
      "padcheck fuzz --cases=20 --ops=pad --jobs=1 --json --opt='sh spoil.sh'",
      "padcheck fuzz --cases=300 --ops=im2col --elements=30 --backend=sim --json "
      "--limit=steps=3000"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    json_t *summary = shell_json(0, commands[i]);
    CHECK(json_integer_field(summary, "unreadable") > 0);
    CHECK_CONTAINS(json_dumped_field(summary, "reasons"), "steps, past the limit of");
  }
}
