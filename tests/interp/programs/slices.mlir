func.func @main(%offset: index, %size: index, %stride: index) -> tensor<?xi8> {
  %source = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi8>
  %0 = tensor.extract_slice %source[1, %offset] [1, %size] [1, %stride]
      : tensor<2x4xi8> to tensor<?xi8>
  return %0 : tensor<?xi8>
}
//> 1 | 2 | 1 => 2xi8=6 7
//> 0 | 2 | 3 => 2xi8=5 8
//> 9 | 0 | 1 => 0xi8=
//> 1 | 2 | 3 => undefined `tensor.extract_slice`
//: the slice at [1, 1] with sizes [1, 2] and strides [1, 3] is not inside 2x4xi8
//> -1 | 2 | 1 => undefined `tensor.extract_slice` not inside 2x4xi8
//> 0 | -1 | 1 => undefined `tensor.extract_slice` not inside 2x4xi8
//> 0 | 3 | 9223372036854775807 => undefined `tensor.extract_slice` not inside 2x4xi8
//> `[1, %offset]`=`[2, %offset]` => invalid `tensor.extract_slice` runs out of dim 0
//> `[1, %offset]`=`[-1, %offset]` => invalid `tensor.extract_slice` negative
//> `[1, %size]`=`[2, %size]` => invalid `tensor.extract_slice` is not the slice's sizes

// -----

func.func @main(%part: tensor<?xi8>, %size: index) -> (tensor<3x2xi8>, tensor<3x2xi8>) {
  %whole = arith.constant dense<0> : tensor<3x2xi8>
  %0 = tensor.insert_slice %part into %whole[0, 1] [%size, 1] [2, 1]
      : tensor<?xi8> into tensor<3x2xi8>
  return %0, %whole : tensor<3x2xi8>, tensor<3x2xi8>
}
//> 2xi8=1 2 | 2 => 3x2xi8=[0 1][0 0][0 2] | 3x2xi8=[0 0][0 0][0 0]
//> 2xi8=1 2 | 1 => undefined `tensor.insert_slice` 2xi8 does not have the slice's sizes [1, 1]
//> 3xi8=1 | 3 => undefined `tensor.insert_slice` not inside 3x2xi8

// -----

func.func @main(%source: tensor<?x3xi8>, %rows: index) -> (tensor<?x2xi8>, tensor<?xi8>) {
  %flat = tensor.collapse_shape %source [[0, 1]] : tensor<?x3xi8> into tensor<?xi8>
  %0 = tensor.expand_shape %flat [[0, 1]] output_shape [%rows, 2] : tensor<?xi8> into tensor<?x2xi8>
  return %0, %flat : tensor<?x2xi8>, tensor<?xi8>
}
//> 2x3xi8=1 2 3 4 5 6 | 3 => 3x2xi8=[1 2][3 4][5 6] | 6xi8=1 2 3 4 5 6
//> 2x3xi8=0 | 2 => undefined `tensor.expand_shape` 6xi8 cannot be expanded to [2, 2]
//> `%source [[0, 1]]`=`%source [[1, 0]]` => invalid `tensor.collapse_shape` in order
//> `%source [[0, 1]]`=`%source [[0], [1]]` => invalid `tensor.collapse_shape` 2 groups of dims for rank 1
//> `tensor<?xi8>`=`tensor<6xi8>` => invalid `tensor.collapse_shape` do not multiply
//> `[%rows, 2]`=`[%rows, 3]` => invalid `tensor.expand_shape` output_shape differs

// -----

func.func @main(%size: index, %dim: index) -> index {
  %empty = tensor.empty(%size) : tensor<?x5xi8>
  %cast = tensor.cast %empty : tensor<?x5xi8> to tensor<2x?xi8>
  %0 = tensor.dim %cast, %dim : tensor<2x?xi8>
  return %0 : index
}
//> 2 | 0 => index=2
//> 2 | 1 => index=5
//> 2 | 2 => undefined `tensor.dim` 2x5xi8 has no dim 2
//> 3 | 0 => undefined `tensor.cast` the shape [3, 5] is not one that tensor<2x?xi8> can have
//> -1 | 0 => undefined `tensor.empty` the shape [-1, 5]
//> `(%size) :`=`() :` => invalid `tensor.empty` takes 1 sizes, but has 0
//> `2x?x`=`2x6x` => invalid `tensor.cast` cannot turn
