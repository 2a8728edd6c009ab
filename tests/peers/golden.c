// Golden sets and driver lines in NumPy, IREE and MLIR.
#include "tests/peers/peers.h"

SCRATCH_SUITE(golden);

// Python from the environment that has IREE, which brings NumPy and ml_dtypes.
#define PYTHON "\"$(dirname \"$(command -v iree-run-module)\")/python\""

static void make_set_of_types(void) {
  static const char *const types[] = {"bf16", "f8E4M3FN", "f16", "i8"};
  for (int i = 0; i < PC_COUNT_OF(types); i++)
    write_file(text_of("%s.mlir", types[i]),
               replaced(replaced("func.func @main(%x: tensor<?xT>, %n: index) -> tensor<?xT> {\n"
                                 "  %c = arith.constant SEVEN : T\n"
                                 "  %p = tensor.pad %x low[%n] high[1] {\n"
                                 "  ^bb0(%i: index):\n    tensor.yield %c : T\n"
                                 "  } : tensor<?xT> to tensor<?xT>\n  return %p : tensor<?xT>\n}\n",
                                 "SEVEN", *types[i] == 'i' ? "7" : "7.0"),
                        "T", types[i]));
  shell(0, "padcheck golden make set *.mlir --cases=1");
}

Test(golden, iree_runs_and_compares_by_the_manifests_flags) {
  need_tool("iree-compile");
  make_set_of_types();
  write_file(
      "run.py",
      "import json, subprocess\n"
      "for case in json.load(open('set/manifest.json'))['cases']:\n"
      "    for command in (['iree-compile', 'case.mlir', '-o', '../../m.vmfb',\n"
      "                     '--iree-hal-target-device=local', '--iree-llvmcpu-target-cpu=host',\n"
      "                     '--iree-hal-local-target-device-backends=llvm-cpu'],\n"
      "                    ['iree-run-module', '--device=local-sync', '--module=../../m.vmfb',\n"
      "                     '--function=main', *case['iree_flags']]):\n"
      "        subprocess.run(command, cwd='set/' + case['name'], check=True)\n");
  CHECK_TEXT(shell(0, PYTHON " run.py > log && grep -c 'all function outputs matched' log").out,
             "4\n");
  CHECK_CONTAINS(
      shell(0, "padcheck golden check set --exec='\"$EXAMPLES\"/iree-exec.sh' --timeout=100").out,
      "4 of 4 cases passed");
}

Test(golden, numpy_reads_the_files) {
  need_tool("iree-run-module");
  make_set_of_types();
  write_file(
      "read.py",
      "import glob, sys, ml_dtypes, numpy as np\n"
      "for name, dtype in (('bf16', ml_dtypes.bfloat16), ('f8E4M3FN', ml_dtypes.float8_e4m3fn)):\n"
      "    print(float(np.load(f'set/{name}/expected0.npy').view(dtype)[-1]))\n"
      "print(len([np.load(path) for path in glob.glob(sys.argv[1] + '/*/*.npy')]) > 100)\n");
  CHECK_TEXT(shell(0, PYTHON " read.py '" SOURCE_FOLDER "/golden/set'").out, "7.0\n7.0\nTrue\n");
}

Test(golden, mlir_opt_accepts_driver_lines) {
  need_tool("mlir-opt-22");
  static const char *const lines[] = {
      "conv",
      "convfp16 -c 4 -k 6 -g 2 -u 2 -l 2 -p 1 -q 4 -I NHWC -f HWCN",
      "convbfp16 -_ 3 -m trans -u 3 -Y 2 -$ 1",
      "convint8 -I NWC -x 1 -v 2",
  };
  for (int i = 0; i < PC_COUNT_OF(lines); i++)
    shell(0, text_of("padcheck conv '%s' > c.mlir && mlir-opt-22 c.mlir", lines[i]));
}
