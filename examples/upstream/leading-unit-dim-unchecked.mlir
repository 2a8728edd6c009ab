// COMMAND: mlir-opt-22 --transform-interpreter --test-transform-dialect-erase-schedule
// INPUTS: '--input=1x2xf32=1 2' --input=1x2xf32=7 --input=1
// Right: 9 9. After the pass: a read out of bounds.
func.func @k(%s: memref<?x2xf32>, %t: memref<1x2xf32>, %i: index) -> memref<1x2xf32> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 9.0 : f32
  %v = vector.transfer_read %s[%i, %c0], %p {in_bounds = [false, true]} : memref<?x2xf32>, vector<1x2xf32>
  vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true, true]} : vector<1x2xf32>, memref<1x2xf32>
  return %t : memref<1x2xf32>
}
module attributes {transform.with_named_sequence} {
 transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
  transform.apply_patterns to %f {
    transform.apply_patterns.vector.cast_away_vector_leading_one_dim
  } : !transform.any_op

  transform.yield
 }
}
