// The pattern-based vectorizer, padding included.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %ops : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        %done = transform.structured.vectorize_children_and_apply_patterns %op {vectorize_padding} : (!transform.any_op) -> !transform.any_op
      }
    }
    transform.yield
  }
}
