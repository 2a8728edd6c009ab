#!/bin/sh
# Compiles one case folder with IREE and runs it on the CPU:
#   padcheck fuzz --ops=im2col,pad,conv --cases=50 --exec=examples/iree-exec.sh
#   padcheck golden check golden/set --exec=examples/iree-exec.sh
# Needs iree-compile and iree-run-module on PATH.
set -eu
cd "$1"

# The CPU backend cannot compile an im2col that is already in its input, so decompose it first.
# Left to itself, IREE would also compute f64 as f32.
decompose='builtin.module(util.func(canonicalize,iree-linalg-ext-decompose-im2col{unroll=false}))'
iree-compile case.mlir -o case.vmfb --iree-hal-target-device=local \
  --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=host \
  --iree-preprocessing-pass-pipeline="$decompose" --iree-input-demote-f64-to-f32=false

iree-run-module --device=local-sync --module=case.vmfb --function=main --flagfile=iree.flags
