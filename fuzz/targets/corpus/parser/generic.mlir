"func.func"() <{function_type = (tensor<1x5x5x4xf32>, tensor<3x3x4x6xf32>, tensor<1x5x5x6xf32>) -> (tensor<1x5x5x6xf32>), sym_name = "main"}> ({
^bb0(%0: tensor<1x5x5x4xf32>, %1: tensor<3x3x4x6xf32>, %2: tensor<1x5x5x6xf32>):
  %3 = "arith.constant"() {value = 0.0 : f32} : () -> (f32)
  %4 = "tensor.pad"(%0) ({
  ^bb0(%5: index, %6: index, %7: index, %8: index):
    "tensor.yield"(%3) : (f32) -> ()
  }) {static_high = array<i64: 0, 1, 1, 0>, static_low = array<i64: 0, 1, 1, 0>, operandSegmentSizes = array<i32: 1, 0, 0>} : (tensor<1x5x5x4xf32>) -> (tensor<1x7x7x4xf32>)
  %9 = "linalg.conv_2d_nhwc_hwcf"(%4, %1, %2) ({
  ^bb0(%10: f32, %11: f32, %12: f32):
    %13 = "arith.mulf"(%10, %11) : (f32, f32) -> (f32)
    %14 = "arith.addf"(%12, %13) : (f32, f32) -> (f32)
    "linalg.yield"(%14) : (f32) -> ()
  }) {operandSegmentSizes = array<i32: 2, 1>} : (tensor<1x7x7x4xf32>, tensor<3x3x4x6xf32>, tensor<1x5x5x6xf32>) -> (tensor<1x5x5x6xf32>)
  "func.return"(%9) : (tensor<1x5x5x6xf32>) -> ()
}) : () -> ()
