// COMMAND: iree-opt --iree-gpu-test-target=gfx1100 --iree-preprocessing-pad-to-intrinsics
// INPUTS: --input=1x1x16xf16=1 --input=1x16x16xf16=1 --input=1x1x16xf32=0
// Right: 16 in each element. After the pass: a convolution reads 16 columns of an image that has 1.
func.func @k(%image: tensor<?x?x16xf16>, %filter: tensor<1x16x16xf16>, %init: tensor<1x1x16xf32>) -> tensor<1x1x16xf32> {
  %r = linalg.conv_1d_nwc_wcf ins(%image, %filter : tensor<?x?x16xf16>, tensor<1x16x16xf16>)
      outs(%init : tensor<1x1x16xf32>) -> tensor<1x1x16xf32>
  return %r : tensor<1x1x16xf32>
}
