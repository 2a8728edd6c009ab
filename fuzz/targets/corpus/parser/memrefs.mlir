#layout = #hal.pipeline.layout<constants = 1, bindings = [
    #hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
func.func @main() {
  %zero = arith.constant 0 : index
  %word = hal.interface.constant.load layout(#layout) ordinal(0) : i32
  %index = arith.index_castui %word : i32 to index
  %at = util.assume.int %index<umin = 0, umax = 2, udiv = 2> : index
  %out = hal.interface.binding.subspan layout(#layout) binding(1) alignment(64) offset(%zero)
      : !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xi8>>
  %in = hal.interface.binding.subspan layout(#layout) binding(0) alignment(64) offset(%zero)
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi8>>
  %0 = iree_tensor_ext.dispatch.tensor.load %in, offsets = [%at], sizes = [2], strides = [1]
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi8>> -> tensor<2xi8>
  iree_tensor_ext.dispatch.tensor.store %0, %out, offsets = [1], sizes = [2], strides = [1]
      : tensor<2xi8> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<3xi8>>
  return
}
