#!/bin/sh
# Compiles and runs one case folder with IREE on the CPU:
#   padcheck fuzz --exec=examples/iree-exec.sh --cases=100
# Arguments before the folder go to iree-compile.
set -eu
for folder; do :; done
flags=$(($# - 1))
while [ "$flags" -gt 0 ]; do
  set -- "$@" "$1"
  shift
  flags=$((flags - 1))
done
shift

iree-compile "$folder/case.mlir" -o "$folder/case.vmfb" --iree-hal-target-device=local \
  --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=host \
  --iree-input-demote-f64-to-f32=false "$@"

set --
i=0
while [ -e "$folder/input$i.npy" ]; do
  set -- "$@" "--input=@$folder/input$i.npy"
  i=$((i + 1))
done
i=0
while [ "$i" -lt "$PADCHECK_OUTPUTS" ]; do
  set -- "$@" "--output=@$folder/actual$i.npy"
  i=$((i + 1))
done
exec iree-run-module --device=local-sync --module="$folder/case.vmfb" --function=main "$@"
