// A test of a pass that needs no CHECK lines: whatever the pass prints must compute the same.
// RUN: %mlir-opt %s --canonicalize | padcheck diff %s -

// The same line catches a pass that is wrong. Here, sed plays one that swaps low and high.
// RUN: sed 's/low\[1\] high\[2\]/low[2] high[1]/' %s > %t.mlir
// RUN: not padcheck diff %s %t.mlir --json > %t.json
// RUN: grep '"verdict": *"fail"' %t.json

func.func @main(%row: tensor<5xf32>, %value: f32) -> tensor<11xf32> {
  %once = tensor.pad %row low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<5xf32> to tensor<8xf32>
  %twice = tensor.pad %once low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  return %twice : tensor<11xf32>
}
