// COMMAND: mlir-opt-22 --transform-interpreter --test-transform-dialect-erase-schedule
// INPUTS: '--input=4x1xf32=1 2 3 4' --input=4x1xf32=7 --input=2
// Right: 1 2 7 7. After the pass: 1 2 9 9.
func.func @k(%s: memref<4x1xf32>, %passthru: vector<4x1xf32>, %n: index) -> vector<4x1xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = arith.constant 9.0 : f32
  %m = vector.create_mask %n, %c1 : vector<4x1xi1>
  %r = vector.mask %m, %passthru {
    vector.transfer_read %s[%c0, %c0], %p {in_bounds = [true, true]} : memref<4x1xf32>, vector<4x1xf32>
  } : vector<4x1xi1> -> vector<4x1xf32>
  return %r : vector<4x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
    } : !transform.any_op
    transform.yield
  }
}
