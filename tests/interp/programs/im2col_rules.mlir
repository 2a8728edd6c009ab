// The verifier's rules, as docs/semantics.md labels them.
func.func @main(%image: tensor<2x5x5x3xf32>, %init: tensor<2x16x12xf32>, %pad: f32, %other: f16) {
  %0 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2]
      offsets = [0, 0, 0] output_sizes = [[2], [4, 4], [2, 2, 3]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [2, 1, 0]
      input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 2, 2, 0]
      output_pad_low = [0, 0, 1] output_pad_high = [0, 0, 2]
      pad_value(%pad : f32)
      ins(%image : tensor<2x5x5x3xf32>) outs(%init : tensor<2x16x12xf32>) -> tensor<2x16x12xf32>
  return
}
//> => verifies
//> `k_pos = [3]`=`k_pos = []` => invalid `iree` rank 4, but batch_pos, m_pos and k_pos name 3 dims (V1)
//> `k_pos = [3]`=`k_pos = [2]` => invalid `iree` name each input dim once (V1)
//> `k_pos = [3]`=`k_pos = [4]` => invalid `iree` name each input dim once (V1)
//> `k_pos = [3]`=`k_pos = [-1]` => invalid `iree` name each input dim once (V1)
//> `m_pos = [1, 2]`=`m_pos = [2, 1]` => verifies

//> `offsets = [0, 0, 0]`=`offsets = [0, 0]` => invalid `iree` offsets has 2 entries, but the result has rank 3 (V2)
//> `[2, 2, 3]]`=`[2, 2], [3]]` => invalid `iree` output_sizes has 4 lists, but the result has rank 3 (V2)

//> `[[2],`=`[[2, 1],` => invalid `iree` (V3)
//> `[[2],`=`[[],` => invalid `iree` (V3)

//> `[4, 4], [2, 2, 3]`=`[4, 4, 2], [2, 3]` => invalid `iree` (V4)
//> `[4, 4], [2, 2, 3]`=`[16], [2, 2, 3]` => invalid `iree` (V4)

//> `[2, 2, 3]`=`[4, 3]` => invalid `iree` has 2 K sizes, but m_pos and k_pos together have 3 entries (V5)
//> `[2, 2, 3]`=`[2, 2, 3, 1]` => invalid `iree` has 4 K sizes
//> `[4, 4], [2, 2, 3]`=`[4], [4]` => invalid `iree` has 0 K sizes

//> `kernel_size = [2, 2]`=`kernel_size = [2]` => invalid `iree` kernel_size has 1 entries, but m_pos has 2 (V6)
//> `strides = [1, 1]`=`strides = [1, 1, 1]` => invalid `iree` strides has 3 entries, but m_pos has 2 (V6)
//> `dilations = [1, 1]`=`dilations = []` => invalid `iree` dilations has 0 entries, but m_pos has 2 (V6)

//> `k_perm = [0, 1, 2]`=`k_perm = [0, 1]` => invalid `iree` input_k_perm has 2 entries, but there are 3
//> `k_perm = [0, 1, 2]`=`k_perm = [1, 2, 3]` => invalid `iree` input_k_perm = [1, 2, 3] is not a permutation (V7)
//> `[2, 1, 0]`=`[3, 2, 1, 0]` => invalid `iree` output_perm has 4 entries, but there are 3
//> `[2, 1, 0]`=`[2, 2, 0]` => invalid `iree` output_perm = [2, 2, 0] is not a permutation (V7)

//> `[0, 2, 2, 0]`=`[2, 2]` => invalid `iree` input_pad_low has 4 entries, but input_pad_high has 2 (V8)
//> `[0, 2, 2, 0]`=`[2, 2]` `[0, 1, 1, 0]`=`[1, 1]` => invalid `iree` but the input has rank 4 (V8)
//> `[0, 0, 2]`=`[]` => invalid `iree` output_pad_low has 3 entries, but output_pad_high has 0 (V8)
//> `[0, 0, 2]`=`[2]` `[0, 0, 1]`=`[1]` => invalid `iree` but the output has rank 3 (V8)
//> `input_pad_high = [0, 2, 2, 0]`=`` => invalid `output_pad_low` expected 'input_pad_high'
//> `pad_value(%pad : f32)`=`` => invalid `iree` input padding needs a pad_value (V8)
//> `pad_value(%pad : f32)`=`` `input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 2, 2, 0]`=``
//: => invalid `iree` output padding needs a pad_value (V8)
//> `output_pad_low = [0, 0, 1] output_pad_high = [0, 0, 2]`=``
//: `input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 2, 2, 0]`=`` => verifies

//> `12xf32`=`12xf16` => invalid `iree` of one element type (V9)
//> `tensor<2x5`=`memref<2x5` => invalid `iree` both tensors or both memrefs
//> `(%pad : f32)`=`(%other : f16)` => invalid `iree` pad_value (V9) has type f16, but must have f32
//> `-> tensor<2x16x12xf32>`=`-> tensor<2x16x?xf32>` => invalid `iree` the result (V9) has type
//> `tensor<2x5`=`memref<2x5` `: tensor<2x16`=`: memref<2x16` => invalid `iree` the result (V9): 1 given

//> `offsets = [0, 0, 0]`=`offsets = [0, 0, %pad]` => invalid `iree` where an index should
