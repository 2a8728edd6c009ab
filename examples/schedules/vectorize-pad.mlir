// Masked vectorization of each tensor.pad that has the attribute `static_result`, one rank at a time.
// The vector must cover the result. The vectorizer checks that for static dims and assumes it for
// dynamic ones, so only pads with a static result may carry the attribute.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pads1 = transform.structured.match ops{["tensor.pad"]} attributes {static_result} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %pads1 : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        transform.structured.vectorize %op vector_sizes [128] : !transform.any_op
      }
    }
    %pads2 = transform.structured.match ops{["tensor.pad"]} attributes {static_result} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %pads2 : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        transform.structured.vectorize %op vector_sizes [16, 64] : !transform.any_op
      }
    }
    %pads3 = transform.structured.match ops{["tensor.pad"]} attributes {static_result} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %pads3 : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        transform.structured.vectorize %op vector_sizes [8, 8, 32] : !transform.any_op
      }
    }
    %pads4 = transform.structured.match ops{["tensor.pad"]} attributes {static_result} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %pads4 : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%op: !transform.any_op):
        transform.structured.vectorize %op vector_sizes [4, 4, 8, 16] : !transform.any_op
      }
    }
    transform.yield
  }
}
