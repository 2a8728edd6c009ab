// COMMAND: mlir-opt-22 --transform-interpreter --test-transform-dialect-erase-schedule
// INPUTS: '--input=3xf32=1 2 3' --input=1
// Right: 1 9 9. After the pass: 9 9 3.
func.func @k(%t: memref<?xf32>, %i: index) {
  %v = arith.constant dense<9.0> : vector<4xf32>
  vector.transfer_write %v, %t[%i] : vector<4xf32>, memref<?xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !transform.any_op
    transform.yield
  }
}
