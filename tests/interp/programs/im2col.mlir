// Windows of 2 over 4 positions and 2 channels. Element [w, c] of the image is 10 * (w + 1) + c.
func.func @main() -> tensor<3x4xi8> {
  %image = arith.constant dense<[[10, 11], [20, 21], [30, 31], [40, 41]]> : tensor<4x2xi8>
  %pad = arith.constant -1 : i8
  %init = tensor.empty() : tensor<3x4xi8>
  %0 = iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [2]
      offsets = [0, 0] output_sizes = [[3], [2, 2]]
      batch_pos = [] m_pos = [0] k_pos = [1] input_k_perm = [0, 1] output_perm = [0, 1]
      input_pad_low = [0, 0] input_pad_high = [0, 0]
      output_pad_low = [0, 0] output_pad_high = [0, 0]
      pad_value(%pad : i8)
      ins(%image : tensor<4x2xi8>) outs(%init : tensor<3x4xi8>) -> tensor<3x4xi8>
  return %0 : tensor<3x4xi8>
}
//> => 3x4xi8=[10 11 20 21][20 21 30 31][30 31 40 41]
//> `kernel_size = [2]`=`kernel_size = [9]` => 3x4xi8=[10 11 20 21][20 21 30 31][30 31 40 41]
//> `input_k_perm = [0, 1]`=`input_k_perm = [1, 0]` => 3x4xi8=[10 20 11 21][20 30 21 31][30 40 31 41]
//> `output_perm = [0, 1]`=`output_perm = [1, 0]` `3x4x`=`4x3x`
//: => 4x3xi8=[10 20 30][11 21 31][20 30 40][21 31 41]
//> `strides = [1]`=`strides = [2]` `3x4x`=`2x4x` => 2x4xi8=[10 11 20 21][30 31 40 41]
//> `strides = [1]`=`strides = [0]` => 3x4xi8=[10 11 20 21][10 11 20 21][10 11 20 21]
//> `dilations = [1]`=`dilations = [2]` `3x4x`=`2x4x` => 2x4xi8=[10 11 30 31][20 21 40 41]
//> `offsets = [0, 0]`=`offsets = [1, 1]` `3x4x`=`2x2x` => 2x2xi8=[21 30][31 40]
//> `3x4x`=`0x4x` => 0x4xi8=

// Input padding shifts the image, and a negative amount crops it.
//> `input_pad_low = [0, 0]`=`input_pad_low = [1, 0]`
//: => 3x4xi8=[-1 -1 10 11][10 11 20 21][20 21 30 31]
//> `input_pad_low = [0, 0]`=`input_pad_low = [0, 1]`
//: => 3x4xi8=[-1 10 -1 20][-1 20 -1 30][-1 30 -1 40]
//> `input_pad_high = [0, 0]`=`input_pad_high = [2, 0]` `strides = [1]`=`strides = [2]`
//: => 3x4xi8=[10 11 20 21][30 31 40 41][-1 -1 -1 -1]
//> `input_pad_low = [0, 0]`=`input_pad_low = [-1, 0]` `3x4x`=`2x4x`
//: => 2x4xi8=[20 21 30 31][30 31 40 41]

// Output padding does not shift the index, and is in the result's own order.
//> `output_pad_low = [0, 0]`=`output_pad_low = [1, 0]`
//: => 3x4xi8=[-1 -1 -1 -1][20 21 30 31][30 31 40 41]
//> `output_pad_low = [0, 0]`=`output_pad_low = [1, 0]` `offsets = [0, 0]`=`offsets = [-1, 0]`
//: => 3x4xi8=[-1 -1 -1 -1][10 11 20 21][20 21 30 31]
//> `output_pad_high = [0, 0]`=`output_pad_high = [0, 1]` `3x4x`=`4x3x`
//: `output_perm = [0, 1]`=`output_perm = [1, 0]` => 4x3xi8=[10 20 -1][11 21 -1][20 30 -1][21 31 -1]
//> `output_pad_high = [0, 0]`=`output_pad_high = [9, 0]` `offsets = [0, 0]`=`offsets = [99, -99]`
//: `3x4x`=`1x2x` => 1x2xi8=[-1 -1]
//> `arith.constant -1`=`ub.poison` `output_pad_low = [0, 0]`=`output_pad_low = [0, 3]`
//: => 3x4xi8=[? ? ? 21][? ? ? 31][? ? ? 41]

// Positions past 2^32.
//> `input_pad_low = [0, 0]`=`input_pad_low = [8589934593, 0]` `[[3]`=`[[8589934595]`
//: `offsets = [0, 0]`=`offsets = [8589934592, 0]` => 3x4xi8=[-1 -1 10 11][10 11 20 21][20 21 30 31]

//> `offsets = [0, 0]`=`offsets = [1, 0]` => undefined `iree_linalg_ext.im2col`
//: at result position [2, 3], dim 0 has the index 3, which is outside its output_sizes
//> `offsets = [0, 0]`=`offsets = [0, -1]` => undefined `iree_linalg_ext.im2col`
//: at result position [0, 0], dim 1 has the index -1
//> `strides = [1]`=`strides = [2]` => undefined `iree_linalg_ext.im2col`
//: result position [2, 3] reads input coordinate [5, 1], which in dim 0 is outside the 4x2xi8 input
//> `input_pad_high = [0, 0]`=`input_pad_high = [-1, 0]` => undefined `iree_linalg_ext.im2col`
//: reads input coordinate [3, 1]
// Only the middle of this tile has the last channel.
//> `[2, 2]]`=`[2, 3]]` `offsets = [0, 0]`=`offsets = [0, 1]` `3x4x`=`1x3x`
//: => undefined `iree_linalg_ext.im2col` result position [0, 1] reads input coordinate [0, 2]
//> `[2, 2]]`=`[2, -2]]` => undefined `iree_linalg_ext.im2col` has a negative entry
//> `strides = [1]`=`strides = [-1]` => unsupported `iree_linalg_ext.im2col` negative strides
//> `offsets = [0, 0]`=`offsets = [1152921504606846976, 0]` => limit `iree_linalg_ext.im2col` 2^60
//> `[2, 2]]`=`[4294967296, 4294967296]]` => limit `iree_linalg_ext.im2col` 2^60

// -----

// With m_pos out of order, the first window offset still comes from the lowest M dim's K entry, but
// moves along m_pos[0].
func.func @main(%image: tensor<2x3xi8>) -> tensor<2x2xi8> {
  %init = tensor.empty() : tensor<2x2xi8>
  %0 = iree_linalg_ext.im2col strides = [1, 1] dilations = [2, 1] kernel_size = [2, 1]
      offsets = [0, 0] output_sizes = [[1, 2], [2, 1]]
      batch_pos = [] m_pos = [1, 0] k_pos = [] input_k_perm = [0, 1] output_perm = [0, 1]
      ins(%image : tensor<2x3xi8>) outs(%init : tensor<2x2xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}
//> 2x3xi8=1 2 3 4 5 6 => 2x2xi8=[1 3][4 6]

// -----

// Every list that may hold SSA values does, and the output is a memref.
func.func @main(%image: memref<?x?xi8>, %out: memref<?x?x?xi8>, %one: index, %three: index) {
  %pad = arith.constant 9 : i8
  iree_linalg_ext.im2col strides = [1] dilations = [1] kernel_size = [%one]
      offsets = [%one, 0, 0] output_sizes = [[%three], [4], [%one]]
      batch_pos = [0] m_pos = [1] k_pos = [] input_k_perm = [0] output_perm = [0, 1, 2]
      input_pad_low = [0, %one] input_pad_high = [0, %three]
      output_pad_low = [%one, 0, 0] output_pad_high = [0, %one, 0]
      pad_value(%pad : i8)
      ins(%image : memref<?x?xi8>) outs(%out : memref<?x?x?xi8>)
  return
}
//> 3x2xi8=1 2 3 4 5 6 | 2x4x1xi8=0 | 1 | 3
//: => 3x2xi8=[1 2][3 4][5 6] | 2x4x1xi8=[[9][9][9][9]][[9][5][6][9]]
//> 2x2xi8=0 | 2x4x1xi8=0 | 1 | 3 => undefined `iree_linalg_ext.im2col` coordinate [2, -1]

// -----

// The syntax of IREE 3.11 and earlier. The input has 2 by 2 window positions.
func.func @main(%x: tensor<1x3x?x1xi8>, %k: index) -> tensor<1x2x2xi8> {
  %e = tensor.empty() : tensor<1x2x2xi8>
  %r = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [2, 2]
      m_offset = [1] * [1] k_offset = [%k] * [1] batch_pos = [0] m_pos = [1, 2] k_pos = [3]
      ins(%x : tensor<1x3x?x1xi8>) outs(%e : tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  return %r : tensor<1x2x2xi8>
}
//> 1x3x3x1xi8=1 2 3 4 5 6 7 8 9 | 1 => 1x2x2xi8=[[3 5][5 7]]
//> `k_pos = [3]`=`k_pos = [3] input_k_perm = [1, 0, 2] output_perm = [0, 2, 1]`
//: 1x3x3x1xi8=1 2 3 4 5 6 7 8 9 | 1 => 1x2x2xi8=[[5 7][3 5]]
//> `3x?x1`=`3x3x1` `1x2x2xi8`=`1x1x2x2xi8` `[1] * [1]`=`[1, 0] * [2, 1]`
//: 1x3x3x1xi8=1 2 3 4 5 6 7 8 9 | 0 => 1x1x2x2xi8=[[[4 5][5 6]]]
//> `3x?x1`=`3x3x1` `1x2x2xi8`=`1x1x2x2xi8` `[1] * [1]`=`[1, 0] * [3, 1]`
//: => unsupported `iree_linalg_ext.im2col` static products of the inner sizes
