// Cannot be printed. A dispatch function in the generic syntax.
!in = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi8>>
!out = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xi8>>
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "hal.interface.constant.load"() <{layout = #layout, ordinal = 0 : index}> : () -> index
  %1 = "util.assume.int"(%0) <{assumptions = [[#util.int.assumption<umin = 2, udiv = 2>, #util.int.assumption<umax = 1>]]}> : (index) -> index
  %2 = "hal.interface.binding.subspan"() <{binding = 0 : index, layout = #layout, operandSegmentSizes = array<i32: 0, 0>}> : () -> !in
  %3 = "hal.interface.binding.subspan"() <{binding = 1 : index, layout = #layout, operandSegmentSizes = array<i32: 0, 0>}> : () -> !out
  %4 = "iree_tensor_ext.dispatch.tensor.load"(%2, %1) <{operandSegmentSizes = array<i32: 1, 0, 1, 0, 0>,
    static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (!in, index) -> tensor<2xi8>
  "iree_tensor_ext.dispatch.tensor.store"(%4, %3, %1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 1>,
    static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: -9223372036854775808>}> : (tensor<2xi8>, !out, index) -> ()
  return
}) : () -> ()
//> 4xi8=1 2 3 4 | 4xi8=0 | 2 => 4xi8=1 2 3 4 | 4xi8=3 0 4 0
//> 4xi8=1 2 3 4 | 4xi8=0 | 1 => 4xi8=1 2 3 4 | 4xi8=2 3 0 0
//> 4xi8=1 | 4xi8=0 | 3 => undefined `"util.assume.int` against what is assumed

// -----

// Cannot be printed.
func.func @main(%view: !hal.buffer_view) -> !hal.buffer_view {
  %0 = "hal.buffer_view.dim"(%view) <{index = 0 : index}> : (!hal.buffer_view) -> index
  %1 = "hal.tensor.import"(%view, %0) <{name = "x", operandSegmentSizes = array<i32: 1, 1, 0, 0>, target_encoding = tensor<?xi8>}> : (!hal.buffer_view, index) -> tensor<?xi8>
  %2 = arith.addi %1, %1 : tensor<?xi8>
  %3 = "hal.tensor.export"(%2, %0) <{source_encoding = tensor<?xi8>}> : (tensor<?xi8>, index) -> !hal.buffer_view
  return %3 : !hal.buffer_view
}
//> 2xi8=1 2 => 2xi8=2 4
