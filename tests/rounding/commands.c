// --math in the commands that run a kernel.
#include "tests/support/shell.h"

SCRATCH_SUITE(commands);

static const char *with_faults(const char *faults, const char *command) {
  return text_of("PADCHECK_FAULTS=%s %s", faults, command);
}

static json_t *fuzz(int exit_code, const char *faults, const char *options) {
  return shell_json(exit_code,
                    with_faults(faults, text_of("padcheck fuzz --backend='" PLANTED_PLUGIN "' "
                                                "--ops=conv --cases=150 --max-failures=1 --jobs=1 "
                                                "--elements=200 --seed=2 --json %s",
                                                options)));
}

Test(commands, fuzz_names_a_mode_passes_with_it_and_still_finds_faults) {
  static const char *const rows[][2] = {{"factors_in_tf32", "tf32"},
                                        {"taps_summed_in_16_bits", "partial16"},
                                        {"subnormals_flushed", "flush"}};
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    const char *fault = rows[i][0], *declared = text_of("--math=%s", rows[i][1]);
    json_t *finding = json_array_get(json_object_get(fuzz(1, fault, ""), "findings"), 0);
    CHECK_TEXT(json_text_field(finding, "fitting_math"), rows[i][1]);
    shell(0, with_faults(fault, text_of("%s %s", json_text_field(finding, "replay"), declared)));
    CHECK_EQUAL(json_integer_field(fuzz(0, fault, declared), "judged"), 150);

    const char *both = text_of("%s,pads_with_zero", fault);
    finding = json_array_get(json_object_get(fuzz(1, both, declared), "findings"), 0);
    CHECK_TEXT(json_text_field(finding, "math"), rows[i][1]);
    CHECK_CONTAINS(json_text_field(finding, "replay"), declared);
    shell(1, with_faults(both, json_text_field(finding, "replay")));
  }
}

Test(commands, a_golden_set_shows_lost_precision_unless_it_is_declared) {
  write_file("lines", "conv -n 1 -c 4 -H 6 -W 6 -k 4 -y 3 -x 3 -p 1 -q 1 -F 1\n");
  shell(0, "padcheck golden make set lines");
  const char *check = "padcheck golden check set --backend='" PLANTED_PLUGIN "'";
  shell(0, check);
  CHECK_CONTAINS(shell(1, with_faults("factors_in_tf32", check)).out, "--math=tf32");
  shell(0, with_faults("factors_in_tf32", text_of("%s --math=tf32", check)));
  shell(1, with_faults("filter_in_bf16", text_of("%s --math=tf32", check)));
  shell(1, with_faults("padding_by_multiply", check));
  CHECK_CONTAINS(shell(2, text_of("%s --math=tf32,fast", check)).err, "not 'fast'");
}
