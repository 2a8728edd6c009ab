// --compile and bisect on the real iree-compile.
#include "tests/peers/peers.h"

SCRATCH_SUITE(compiles);

#define HIP "iree-compile --iree-hal-target-device=hip --iree-rocm-target="
#define CUDA "iree-compile --iree-hal-target-device=cuda --iree-cuda-target=sm_80"
#define CPU                                                                                        \
  "iree-compile --iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu "  \
  "--iree-llvmcpu-target-cpu=generic"

static void write_convolution(void) {
  need_tool("iree-compile");
  shell(0, "padcheck conv 'convfp16 -n 1 -c 16 -H 6 -W 16 -k 32 -y 3 -x 3 -p 1 -q 1 -F 1 "
           "--in_layout NHWC --fil_layout NHWC --out_layout NHWC' >conv.mlir");
}

Test(compiles, a_convolution_agrees_on_each_kind_of_target) {
  static const char *const commands[] = {HIP "gfx942", HIP "gfx1201", CUDA, CPU};
  write_convolution();
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    CHECK_CONTAINS(shell(0, text_of("padcheck diff conv.mlir --compile='%s'", commands[i])).out,
                   "last form before LLVM");
}

Test(compiles, each_form_of_log_is_followed_to_llvm) {
  static const char *const forms[] = {"", "--mlir-disable-threading --mlir-print-ir-module-scope"};
  need_tool("iree-compile");
  for (int i = 0; i < PC_COUNT_OF(forms); i++) {
    shell(0, text_of(HIP "gfx942 " SOURCE_FOLDER "/tests/compile/conv.mlir -o module.vmfb "
                         "--mlir-print-ir-after-all --mlir-print-ir-after-change %s 2>log",
                     forms[i]));
    json_t *result = shell_json(0, "padcheck bisect log --json");
    CHECK(json_integer_field(result, "judged") > 80);
    CHECK_EQUAL(json_integer_field(result, "unreadable"), 0);
  }
}

Test(compiles, a_miscompile_is_traced_to_its_pass) {
  need_tool("iree-compile");
  json_t *result =
      shell_json(1, "padcheck diff \"$EXAMPLES\"/hwfc-conv.mlir --json --compile='" HIP "gfx942'");
  CHECK_CONTAINS(json_text_field(result, "pass"), "ConvolutionToIGEMMPass");
  CHECK_TEXT(json_dumped_field(json_object_get(result, "writer"), "workgroup"), "[0,0,0]");
}

// The stand-in spoils every sum of every dump.
Test(compiles, a_finding_is_shrunk_and_replayed) {
  need_tool("iree-compile");
  write_file("spoil.sh", "{ " CPU " \"$@\" 2>&1 >&3 | sed -E 's/arith.add([fi])/arith.sub\\1/; "
                         "s/vector.fma/vector.fms/' >&2; } 3>&1\n");
  json_t *result = shell_json(1, "padcheck fuzz --compile='sh spoil.sh' --ops=conv --elements=30 "
                                 "--cases=4 --max-failures=1 --shrink=3 --jobs=1 --json");
  shell(1, json_text_field(json_array_get(json_object_get(result, "findings"), 0), "replay"));
}
