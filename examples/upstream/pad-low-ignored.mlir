// COMMAND: mlir-opt-22 --transform-interpreter --test-transform-dialect-erase-schedule
// INPUTS: '--input=2xf32=1 2'
// Right: 9 1 2. After the pass: 1 2 9.
func.func @k(%s: tensor<2xf32>) -> tensor<3xf32> {
  %v = arith.constant 9.0 : f32
  %r = tensor.pad %s low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<2xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
 transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
  transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
  transform.yield
 }
}
