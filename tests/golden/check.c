// padcheck golden check
#include "tests/golden/sets.h"
#include "tests/support/programs.h"

SCRATCH_SUITE(check);

#define CHECK_SET "padcheck golden check set --json "
#define ON_SUBJECT CHECK_SET "--exec=\"$PWD/subject\" "

// "passed failed passed"
static const char *outcomes(const json_t *report) {
  const json_t *results = json_object_get(report, "results");
  const char *list = "";
  for (size_t i = 0; i < json_array_size(results); i++)
    list = text_of("%s%s%s", list, i ? " " : "",
                   json_text_field(json_array_get(results, i), "outcome"));
  return list;
}

static const json_t *result_at(const json_t *report, size_t index) {
  return json_array_get(json_object_get(report, "results"), index);
}

Test(check, judges_against_what_is_stored) {
  make_small_set();
  shell(0, "sed 's/7.0/8.0/' a.mlir | padcheck run - --input=@set/a/input0.npy "
           "--output=@set/a/expected0.npy");
  reseal("set", 0, "expected0.npy");
  static const char *const commands[] = {CHECK_SET "--backend=interp", CHECK_SET "--backend=sim",
                                         ON_SUBJECT};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    const json_t *report = shell_json(1, commands[i]), *first = result_at(report, 0);
    CHECK_TEXT(outcomes(report), "failed passed passed");
    CHECK_EQUAL(json_integer_field(report, "mismatches"), 1);
    CHECK_TEXT(json_dumped_field(first, "first"), "[0]");
    CHECK_CONTAINS(json_text_field(first, "detail"), "should be 8");
    CHECK(json_is_object(json_object_get(first, "explanation")));
  }
  shell(0, "BEFORE='grep -q f32 case.mlir && sed -i s/7.0/8.0/ case.mlir' " ON_SUBJECT);
}

Test(check, tells_damage_from_a_wrong_result) {
  static const char *const cases[][2] = {
      {"rm set/b/input0.npy", "set/b/input0.npy is missing"},
      {"rm set/b/expected0.bin", "set/b/expected0.bin is missing"},
      {"rm -r set/b", "set/b is missing"},
      {"truncate -s -1 set/b/expected0.npy", "has 135 bytes, not 136"},
      {"printf x | dd of=set/b/expected0.npy bs=1 seek=130 conv=notrunc", "SHA-256"},
      {"sed -i 's/$/\\r/' set/b/case.mlir", "converted to CRLF"},
      {"ln -sf ../../b.mlir set/b/case.mlir", "set/b/case.mlir is a link"},
      {"mv set/b elsewhere && ln -s ../elsewhere set/b", "set/b is a link"},
      {"rm set/b/case.mlir && mkfifo set/b/case.mlir", "not a plain file"},
  };
  make_small_set();
  shell(0, "mv set whole");
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    shell(0, text_of("rm -rf set && cp -r whole set && %s", cases[i][0]));
    const json_t *report = shell_json(2, CHECK_SET "--backend=sim");
    CHECK_TEXT(outcomes(report), "passed damaged passed");
    CHECK_CONTAINS(json_text_field(result_at(report, 1), "detail"), cases[i][1]);
  }
  shell(0, "rm -rf set && cp -r whole set && sed -i 's/$/\\r/' set/manifest.json && " CHECK_SET);
  CHECK_TEXT(outcomes(shell_json(2, "cp -r set/a set/d; " CHECK_SET)),
             "passed passed passed damaged");
  shell(0, "rm -r set/d && cp set/a/input0.npy set/a/expected0.npy");
  reseal("set", 0, "expected0.npy");
  CHECK_TEXT(outcomes(shell_json(2, CHECK_SET)), "damaged passed passed");
}

Test(check, does_not_trust_the_manifest) {
  static const char *const cases[][3] = {
      {"\"name\": \"b\"", "\"name\": \"../set/b\"", "case 1: its name must be that of a folder"},
      {"\"name\": \"b\"", "\"name\": \"..\"", "case 1: its name must be"},
      {"\"name\": \"b\"", "\"name\": 5", "case 1: its name must be"},
      {"\"name\": \"b\"", "\"name\": \"a\"", "a is listed twice"},
      {"\"case.mlir\"", "\"../../a.mlir\"", "not in its own folder"},
      {"\"sha256\"", "\"md5\"", "needs \"size\" and \"sha256\""},
      {"\"files\"", "\"things\"", "needs \"files\""},
      {"\"cases\": [", "\"cases\": [], \"old\": [", "it lists no case"},
      {"\"format\": 1", "\"format\": 2", "has format 2"},
      {"golden set", "finding", "\"kind\""},
      {"\"seed\":", "\"seed\"", "manifest.json:4:"},
  };
  make_small_set();
  const char *whole = file_text("set/manifest.json");
  for (int i = 0; i < PC_COUNT_OF(cases); i++) {
    write_file("set/manifest.json", replaced(whole, cases[i][0], cases[i][1]));
    CHECK_CONTAINS(json_text_field(shell_json(2, CHECK_SET), "message"), cases[i][2]);
  }
  write_file("set/manifest.json", replaced(whole, "\"expected0.npy\"", "\"kept.npy\""));
  shell(0, "for c in a b c; do cp set/$c/expected0.npy set/$c/kept.npy; done");
  CHECK_CONTAINS(shell(2, "padcheck golden check set").out, "does not list set/a/expected0.npy");
  CHECK_CONTAINS(shell(2, "padcheck golden check nowhere").err, "nowhere/manifest.json is missing");
}

Test(check, goes_on_after_a_crash_or_a_hang) {
  make_small_set();
  const json_t *report =
      shell_json(1, "BEFORE='grep -q f32 case.mlir && kill -SEGV $$; grep -q bf16 case.mlir && "
                    "sleep 100' " ON_SUBJECT "--timeout=2 --junit=out.xml");
  CHECK_TEXT(outcomes(report), "failed failed passed");
  CHECK_TEXT(json_text_field(result_at(report, 0), "kind"), "crash");
  CHECK_TEXT(json_text_field(result_at(report, 1), "kind"), "hang");
  CHECK_CONTAINS(file_text("out.xml"), "tests=\"3\" failures=\"2\" errors=\"0\"");
  CHECK_CONTAINS(file_text("out.xml"), "SIGSEGV");
  CHECK_TEXT(outcomes(shell_json(1, CHECK_SET "--exec=true")), "failed failed failed");
}

Test(check, counts_what_is_declined_and_never_passes_on_nothing) {
  make_small_set();
  const json_t *report =
      shell_json(0, "BEFORE='grep -q f32 case.mlir && exit 4' " ON_SUBJECT "--junit=out.xml");
  CHECK_TEXT(outcomes(report), "declined passed passed");
  CHECK_CONTAINS(file_text("out.xml"), "<skipped message=\"exit 4\"");
  CHECK_EQUAL(
      json_integer_field(shell_json(2, CHECK_SET "--exec=false --junit=out.xml"), "declined"), 3);
  CHECK_CONTAINS(file_text("out.xml"), "errors=\"1\"");
  CHECK_CONTAINS(shell(2, CHECK_SET "--exec=./absent").err, "cannot be run");
  CHECK_CONTAINS(shell(2, CHECK_SET "--exec=true --backend=sim").err, "--backend");
  CHECK_CONTAINS(shell(2, CHECK_SET "--junit=absent/out.xml").err, "cannot write absent/out.xml");

  write_file("same.mlir",
             "func.func @main(%x: tensor<2xi8>) -> tensor<2xi8> { return %x : tensor<2xi8> }");
  shell(0, "padcheck golden make set same.mlir --force --cases=1");
  CHECK_TEXT(outcomes(shell_json(2, CHECK_SET "--backend=sim")), "declined");
}

Test(check, does_not_pass_a_subject_that_refuses_most_cases_or_stops_working) {
  make_small_set();
  const json_t *report =
      shell_json(2, "BEFORE='grep -q f32 case.mlir || exit 4' " ON_SUBJECT "--junit=out.xml");
  CHECK_TEXT(outcomes(report), "passed declined declined");
  CHECK_CONTAINS(file_text("out.xml"), "<error message=\"most cases were refused");
  report = shell_json(
      2, "BEFORE=\"echo >>$PWD/runs; [ \\$(wc -l <$PWD/runs) -le 2 ] || exit 4\" " ON_SUBJECT
         "--junit=out.xml");
  CHECK_TEXT(outcomes(report), "passed passed declined");
  CHECK_CONTAINS(file_text("out.xml"), "<error message=\"the subject has stopped working");
}

Test(check, gives_a_command_no_answers_and_takes_raw_results) {
  make_small_set();
  shell(0, "padcheck golden make set b.mlir --force --cases=1");
  shell(0, "BEFORE='(ls; cat iree.flags) > \"$OLDPWD/seen\"' "
           "AFTER='tail -c 8 actual0.npy > actual0.bin; rm actual0.npy' " ON_SUBJECT);
  CHECK_TEXT(file_text("seen"), "case.mlir\ninput0.bin\ninput0.npy\niree.flags\n"
                                "op0-pad_value.npy\nop0-source.npy\nops.json\n"
                                "--input=3xbf16=@input0.bin\n--output=@actual0.bin\n");
  const json_t *report =
      shell_json(1, "AFTER='cp input0.bin actual0.bin; rm actual0.npy' " ON_SUBJECT);
  CHECK_TEXT(json_text_field(result_at(report, 0), "kind"), "invalid output");
}

#define GIVING(values)                                                                             \
  "AFTER='padcheck run \"$OLDPWD/same.mlir\" \"--input=" values                                    \
  "\" --output=@actual0.npy' " ON_SUBJECT

static void write_identity(const char *type) {
  write_file("same.mlir",
             text_of("func.func @main(%%x: %s) -> %s { return %%x : %s }", type, type, type));
}

Test(check, lets_undefined_elements_be_anything) {
  make_small_set();
  write_identity("tensor<4xf32>");
  write_file("u.mlir", replaced(pad_function("main", "f32"), "arith.constant 7.0", "ub.poison"));
  shell(0, "padcheck golden make set u.mlir --force '--input=3xf32=1 2 3'");
  CHECK_TEXT(shell(0, "tail -c 4 set/u/undefined0.npy | od -An -tx1").out, " 01 00 00 00\n");
  CHECK_CONTAINS(json_dumped_field(case_at(manifest_of("set"), 0), "iree_flags"), "(ignored)");
  CHECK_EQUAL(json_integer_field(shell_json(0, CHECK_SET "--backend=interp"), "elements"), 3);
  shell(0, GIVING("4xf32=55 1 2 3"));
  shell(1, GIVING("4xf32=0 1 2 4"));
}

Test(check, bounds_a_sum_that_rounds) {
  make_small_set();
  write_identity("tensor<1x1x1x1xf32>");
  shell(0, "padcheck conv 'conv -n 1 -c 3 -k 1 -H 1 -W 1 -y 1 -x 1 -F 1' > r.mlir");
  output made = shell(0, "padcheck golden make set r.mlir --force '--input=1x3x1x1xf32=0.1 0.2 "
                         "0.7' --input=1x3x1x1xf32=1");
  CHECK_CONTAINS(made.err, "1 of 1 cases may round a sum");
  shell(0, CHECK_SET "--backend=sim");
  shell(0, GIVING("1x1x1x1xf32=0.99999994"));
  shell(1, GIVING("1x1x1x1xf32=0.9999"));

  // The bound is no licence to pass a result that is far from the stored one.
  shell(0, "padcheck run same.mlir --input=1x1x1x1xf32=2 --output=@set/r/expected0.npy");
  reseal("set", 0, "expected0.npy");
  CHECK_TEXT(outcomes(shell_json(2, CHECK_SET "--backend=sim")), "unjudged");
  CHECK_TEXT(outcomes(shell_json(2, CHECK_SET "--backend=interp")), "unjudged");
  CHECK_CONTAINS(shell(2, "padcheck golden check set").out,
                 "outside the interpreter's error bound");
}
