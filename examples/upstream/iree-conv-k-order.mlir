// COMMAND: iree-opt --pass-pipeline='builtin.module(func.func(iree-linalg-ext-convert-conv-to-im2col-op))'
// INPUTS: '--input=1x2x2xf32=1 2 3 4' '--input=2x1x2xf32=1 10 100 1000' --input=1x1x1xf32=0
// Right: 4321. After the pass: 4231.
func.func @k(%nwc: tensor<1x2x2xf32>, %wfc: tensor<2x1x2xf32>, %nwf: tensor<1x1x1xf32>) -> tensor<1x1x1xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(n, w, f, kw, c) -> (n, w + kw, c)>,
                       affine_map<(n, w, f, kw, c) -> (kw, f, c)>,
                       affine_map<(n, w, f, kw, c) -> (n, w, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%nwc, %wfc : tensor<1x2x2xf32>, tensor<2x1x2xf32>) outs(%nwf : tensor<1x1x1xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<1x1x1xf32>
  return %r : tensor<1x1x1xf32>
}
