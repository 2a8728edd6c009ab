// A 3x3 NHWC convolution of a 5x5 image with 4 channels, padded by 1 on each side.
// docs/lowering.md takes it down to masked transfers.
func.func @main(%image: tensor<1x5x5x4xf32>, %filter: tensor<3x3x4x6xf32>,
                %init: tensor<1x5x5x6xf32>) -> tensor<1x5x5x6xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x5x5x4xf32> to tensor<1x7x7x4xf32>
  %result = linalg.conv_2d_nhwc_hwcf
      ins(%padded, %filter : tensor<1x7x7x4xf32>, tensor<3x3x4x6xf32>)
      outs(%init : tensor<1x5x5x6xf32>) -> tensor<1x5x5x6xf32>
  return %result : tensor<1x5x5x6xf32>
}
