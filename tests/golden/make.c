// padcheck golden make
#include "tests/golden/sets.h"
#include "tests/support/programs.h"

SCRATCH_SUITE(make);

// The manifest has every file's checksum, so its own stands for the whole set. It must be the same
// under every compiler. When the generator or the printer changes on purpose, renew it with
//   padcheck golden make /tmp/pin --seed=5 --cases=12 && sha256sum /tmp/pin/manifest.json
#define PINNED_DIGEST "0dc3b3b7915b25d51220f35b66364bc8134dc38a9bea0af0062009db6d84dac3"

Test(make, gives_the_same_bytes_for_the_same_seed) {
  shell(0, "OMP_NUM_THREADS=1 padcheck golden make one --seed=5 --cases=12");
  CHECK_CONTAINS(shell(0, "sha256sum one/manifest.json").out, PINNED_DIGEST);
  shell(0, "OMP_NUM_THREADS=3 padcheck golden make three --seed=5 --cases=12 && diff -r one three");
  shell(0, "padcheck golden make other --seed=6 --cases=12");
  shell(1, "diff -r -x manifest.json one other");
  CHECK_EQUAL(
      json_integer_field(shell_json(0, "padcheck golden check one --backend=sim --json"), "passed"),
      12);
}

Test(make, gives_the_same_large_sums_on_any_number_of_threads) {
  write_file("lines", "convbfp16 -n 2 -c 32 -k 32 -H 40 -W 40 -p 1 -q 1");
  shell(0, "OMP_NUM_THREADS=1 padcheck golden make one lines && OMP_NUM_THREADS=3 padcheck golden "
           "make three \"$PWD/lines\" && diff -r one three");
}

Test(make, generates_only_the_ops_named) {
  shell(0, "padcheck golden make deep/er/set/ --ops=pad --cases=3");
  CHECK_TEXT(case_names("deep/er/set"), "000-pad 001-pad 002-pad");
}

Test(make, stores_what_the_function_gives) {
  write_file("my pad.mlir", pad_function("f", "bf16"));
  shell(0, "padcheck golden make set 'my pad.mlir' '--input=3xbf16=1 2 -2'");
  CHECK_TEXT(shell(0, "od -An -tx2 set/my_pad-f/expected0.bin").out, " 40e0 3f80 4000 c000\n");
  shell(0, "cd set/my_pad-f && tail -c 8 expected0.npy | cmp - expected0.bin");
  const json_t *entry = case_at(manifest_of("set"), 0);
  CHECK_TEXT(json_text_field(entry, "source"), "my pad.mlir @f");
  CHECK_TEXT(json_dumped_field(entry, "iree_flags"),
             "[\"--input=3xbf16=@input0.bin\",\"--expected_output=4xbf16=@expected0.bin\",\"--"
             "equality_mode=exact\"]");
  CHECK_CONTAINS(json_dumped_field(entry, "classes"), "\"pad: low input padding\"");
  const json_t *file = json_object_get(json_object_get(entry, "files"), "expected0.bin");
  CHECK_EQUAL(json_integer_field(file, "size"), 8);
  CHECK_CONTAINS(shell(0, "sha256sum set/my_pad-f/expected0.bin").out,
                 json_text_field(file, "sha256"));
}

Test(make, takes_every_usable_function_and_names_the_rest) {
  write_file(
      "m.mlir",
      text_of("%s%s", pad_function("pad", "f32"),
              "func.func @main(%x: tensor<3xf32>) -> tensor<4xf32> {\n"
              "  %p = call @pad(%x) : (tensor<3xf32>) -> tensor<4xf32>\n  return %p : "
              "tensor<4xf32>\n}\n"
              "func.func @sine(%x: f32) -> f32 {\n  %y = some.sine %x : f32\n  return %y : f32\n}\n"
              "func.func @past(%x: tensor<3xf32>) -> f32 {\n  %i = arith.constant 3 : index\n"
              "  %y = tensor.extract %x[%i] : tensor<3xf32>\n  return %y : f32\n}\n"
              "func.func @blank() -> tensor<3xf32> {\n  %e = tensor.empty() : tensor<3xf32>\n"
              "  return %e : tensor<3xf32>\n}\n"));
  output made = shell(0, "padcheck golden make set m.mlir m.mlir --cases=1");
  CHECK_TEXT(case_names("set"), "m-pad m m-pad-2 m-2");
  CHECK_CONTAINS(made.out, "6 left out");
  CHECK_CONTAINS(made.err, "left out m.mlir @sine: ");
  CHECK_CONTAINS(made.err, "left out m.mlir @past: ");
  CHECK_CONTAINS(made.err, "left out m.mlir @blank: nothing was compared");
  CHECK_CONTAINS(json_dumped_field(manifest_of("set"), "left_out"), "some.sine");
  CHECK_CONTAINS(shell(0, "padcheck golden check set --backend=sim").out, "4 of 4 cases passed");
  shell(3, "padcheck golden make other m.mlir --function=past");
  CHECK_CONTAINS(shell(2, "padcheck golden make other m.mlir --function=sine").err, "some.sine");
  CHECK(!file_exists("other"));
}

Test(make, chooses_open_sizes) {
  write_file("d.mlir", replaced(replaced(pad_function("main", "f32"), "<3x", "<?x"), "<4x", "<?x"));
  shell(0, "padcheck golden make set d.mlir --cases=3");
  CHECK_TEXT(case_names("set"), "d d-2 d-3");
  shell(1, "cmp set/d/input0.npy set/d-2/input0.npy");
  shell(0, "padcheck golden check set --backend=sim");
}

Test(make, takes_a_file_of_driver_lines) {
  write_file("net.txt", "# two layers\r\n\r\nconvfp16 -n 64 -c 2 -k 2 -H 5 -W 4 \\\r\n -F 3\r\n"
                        "MIOpenDriver bnorm -n 2\r\nconvfp16 -n 32 -c 2 -k 2 -H 5 -W 4 -F 5");
  output made = shell(0, "padcheck golden make set net.txt --batch=2 --cases=1");
  CHECK_TEXT(case_names("set"), "net-4-forward net-4-backward_data net-6-backward_weights");
  CHECK_CONTAINS(made.err, "left out net.txt:5: 'bnorm' is not a convolution");
  CHECK_CONTAINS(made.err, "left out net.txt:6 forward: it repeats net.txt:4 forward");
  CHECK_TEXT(json_dumped_field(case_at(manifest_of("set"), 0), "outputs"), "[\"2x2x3x2xf16\"]");
  CHECK_CONTAINS(shell(0, "padcheck golden check set --backend=sim").out, "3 of 3 cases passed");
  write_file("bad.txt", "conv -n 1\nconv --oops 1\n");
  CHECK_CONTAINS(shell(2, "padcheck golden make other bad.txt").err, "bad.txt:2: unknown flag");
  CHECK(!file_exists("other"));
}

Test(make, a_large_line_gets_most_kinds_of_data_on_one_image) {
  write_file("net.txt", "convfp16 -n 256 -c 2 -k 2 -H 16 -W 16 -y 1 -x 1 -F 1\n");
  shell(0, "padcheck golden make set net.txt");
  CHECK_CONTAINS(case_names("set"), "net-1-forward net-1-forward-n1 net-1-forward-n1-2 ");
  CHECK_CONTAINS(case_names("set"), " net-1-forward-n1-8");
  json_t *manifest = manifest_of("set");
  CHECK_TEXT(json_dumped_field(case_at(manifest, 0), "outputs"), "[\"256x2x16x16xf16\"]");
  CHECK_TEXT(json_dumped_field(case_at(manifest, 8), "outputs"), "[\"1x2x16x16xf16\"]");
  shell(0, "padcheck golden check set --backend=interp");
}

Test(make, keeps_long_sums_exact_and_finite) {
  write_file("lines", "conv -n 1 -c 1 -k 1 -H 700 -W 700 -y 1 -x 1 -F 4\n"
                      "convfp16 -n 1 -c 1000 -k 8 -H 6 -W 6 -y 4 -x 4 -F 1\n");
  CHECK_TEXT(shell(0, "padcheck golden make set lines --cases=1").err, "");
  for (size_t i = 0; i < 2; i++)
    CHECK_TEXT(json_dumped_field(case_at(manifest_of("set"), i), "exact"), "true");
  pc_tensor sums;
  CHECK_OK(pc_tensor_parse("@set/lines-2-forward/expected0.npy", PC_F16, &sums, &diag));
  // Up to here f16 holds every integer, so one wrong product shows.
  for (int64_t i = 0; i < pc_tensor_count(&sums); i++)
    CHECK(__builtin_fabs(pc_float_decode(PC_F16, pc_tensor_get(&sums, i).bits)) < 2 * 2048);
  pc_tensor_release(&sums);
}

Test(make, does_not_discard_a_file_that_was_edited) {
  static const char *const edits[][2] = {{"a/case.mlir", "s/7/8/"},
                                         {"b/expected0.npy", "s/False/True /"},
                                         {".gitattributes", "$a*.npy filter=lfs"},
                                         {"manifest.json", "s/\"exact\": true/\"exact\": false/"}};
  make_small_set();
  for (int i = 0; i < PC_COUNT_OF(edits); i++) {
    shell(0, text_of("rm -rf copy && cp -r set copy && sed -i '%s' copy/%s && cp copy/%s edited",
                     edits[i][1], edits[i][0], edits[i][0]));
    CHECK_CONTAINS(shell(2, "padcheck golden make copy a.mlir --force").err, edits[i][0]);
    shell(0, text_of("cmp edited copy/%s", edits[i][0]));
  }
}

Test(make, replaces_only_a_set_and_only_when_asked) {
  make_small_set();
  CHECK_CONTAINS(shell(2, "padcheck golden make set a.mlir").err, "--force");
  CHECK_CONTAINS(shell(2, "padcheck golden make set a.mlir missing.mlir --force").err,
                 "missing.mlir");
  CHECK_CONTAINS(shell(2, "touch set/b/notes; padcheck golden make set a.mlir --force").err,
                 "set/b/notes is no part of the set");
  CHECK_TEXT(case_names("set"), "a b c");
  shell(0, "rm set/b/notes set/c/input0.npy && ln -s set link && padcheck golden make link a.mlir "
           "--cases=1 "
           "--force");
  CHECK_TEXT(shell(0, "test -L link && LC_ALL=C ls -A set").out,
             ".gitattributes\na\nmanifest.json\n");

  shell(2, "mkdir mine && echo '{\"format\": 1}' > mine/manifest.json && padcheck golden make mine "
           "a.mlir --force");
  shell(2, "padcheck golden make b.mlir a.mlir --force");
  shell(2, "mkdir empty && cd empty && padcheck golden make . ../a.mlir --force");
  shell(0, "grep -q format mine/manifest.json && grep -q func b.mlir && padcheck golden make empty "
           "a.mlir");
  CHECK(!strstr(shell(0, "ls -A").out, "partial"));
}

// The second file is a pipe, so the run stands still with its first case written.
static const char *stopped_by(const char *signal_name, const char *meanwhile) {
  return text_of("rm -f pipe; mkfifo pipe; padcheck golden make set b.mlir pipe --force & "
                 "exec 3>pipe; test -f .set.padcheck-partial/draft/b/case.mlir || exit 9; %s\n"
                 "cat a.mlir >&3; kill -%s $!; exec 3>&-; wait $!",
                 meanwhile, signal_name);
}

Test(make, never_leaves_half_a_set) {
  make_small_set();
  output stopped = shell(2, stopped_by("TERM", "padcheck golden make set c.mlir --force"));
  CHECK_CONTAINS(stopped.err, "another padcheck is writing");
  CHECK_CONTAINS(stopped.err, "interrupted; nothing was written");
  CHECK(!file_exists(".set.padcheck-partial"));

  write_file("lines", "conv -n 1 -F 1");
  CHECK_CONTAINS(shell(2, "ulimit -f 40; padcheck golden make set a.mlir lines --force").err,
                 "cannot write");
  CHECK(!file_exists(".set.padcheck-partial"));

  shell(128 + 9, stopped_by("KILL", ""));
  CHECK_CONTAINS(shell(0, "padcheck golden check set --backend=interp").out, "3 of 3 cases passed");
  shell(0, "padcheck golden make set c.mlir --force --cases=1");
  CHECK_TEXT(shell(0, "ls set").out, "c\nmanifest.json\n");
  CHECK(!file_exists(".set.padcheck-partial"));
}

Test(make, refuses_options_that_would_do_nothing) {
  write_file("a.mlir", pad_function("main", "f32"));
  write_file("lines", "conv -n 1");
  static const char *const cases[][2] = {
      {"a.mlir --ops=pad", "--ops chooses generated cases"},
      {"--batch=2", "go with a FILE"},
      {"a.mlir --batch=2", "--batch goes with a file of driver lines"},
      {"lines --function=main", "go with MLIR"},
      {"a.mlir a.mlir --input=3xf32", "--input goes with one FILE"},
      {"a.mlir --input=4xf32", "input 0"},
      {"a.mlir --function=g", "no function 'g'"},
      {"/dev/null", "no function and no driver line"},
      {"--cases=0", "--cases needs"},
  };
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    CHECK_CONTAINS(shell(2, text_of("padcheck golden make set %s", cases[i][0])).err, cases[i][1]);
    CHECK(!file_exists("set"));
  }
}
