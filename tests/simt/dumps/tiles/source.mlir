// The convolution that the other files here were compiled from, on the dispatch's buffers.
func.func @main(%image: memref<4x9x16xf16>, %filter: memref<24x2x2x16xf16>, %output: memref<3x8x24xf32>) {
  %zero = arith.constant 0.0 : f32
  %images = memref.expand_shape %image [[0, 1], [2], [3]] output_shape [1, 4, 9, 16] : memref<4x9x16xf16> into memref<1x4x9x16xf16>
  %outputs = memref.expand_shape %output [[0, 1], [2], [3]] output_shape [1, 3, 8, 24] : memref<3x8x24xf32> into memref<1x3x8x24xf32>
  linalg.fill ins(%zero : f32) outs(%output : memref<3x8x24xf32>)
  linalg.conv_2d_nhwc_fhwc ins(%images, %filter : memref<1x4x9x16xf16>, memref<24x2x2x16xf16>) outs(%outputs : memref<1x3x8x24xf32>)
  return
}
