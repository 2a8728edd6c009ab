// Transfers to loads and stores.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %ops : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        transform.apply_patterns to %op {
          transform.apply_patterns.vector.lower_masked_transfers
          transform.apply_patterns.vector.transfer_permutation_patterns
          transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
        } : !transform.any_op
      }
    }
    transform.yield
  }
}
