#!/bin/sh
# Compiles one case folder with IREE and runs it on the CPU:
#   padcheck fuzz --ops=im2col,pad,conv --cases=50 --exec=examples/iree-exec.sh
# Needs iree-compile and iree-run-module on PATH.
set -eu
cd "$1"

# The CPU backend cannot compile an im2col that is already in its input, so decompose it first.
decompose='builtin.module(util.func(canonicalize,iree-linalg-ext-decompose-im2col{unroll=false}))'
iree-compile case.mlir -o case.vmfb --iree-hal-target-device=local \
  --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=host \
  --iree-preprocessing-pass-pipeline="$decompose"

set --
i=0
# iree-run-module takes an index as text. It is the last eight bytes of its .npy file.
for type in $(sed -n '/func\.func @main(/{s/).*//;p;}' case.mlir | grep -o ': [a-z]*' | tr -d ':'); do
  if [ "$type" = index ]; then
    set -- "$@" "--input=$(tail -c 8 "input$i.npy" | od -An -td8 | tr -d ' ')"
  else
    set -- "$@" "--input=@input$i.npy"
  fi
  i=$((i + 1))
done
i=0
while [ "$i" -lt "$PADCHECK_OUTPUTS" ]; do
  set -- "$@" "--output=@actual$i.npy"
  i=$((i + 1))
done
exec iree-run-module --device=local-sync --module=case.vmfb --function=main "$@"
