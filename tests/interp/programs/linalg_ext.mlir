func.func @main(%updates: tensor<2x2xi8>, %at: tensor<2xi32>, %on: tensor<2xi1>, %into: tensor<3x2xi8>)
    -> (tensor<3x2xi8>, tensor<2x2xi8>) {
  %s = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
      ins(%updates, %at, %on : tensor<2x2xi8>, tensor<2xi32>, tensor<2xi1>) outs(%into : tensor<3x2xi8>) {
  ^bb0(%new: i8, %old: i8):
    %x = arith.subi %old, %new : i8
    iree_linalg_ext.yield %x : i8
  } -> tensor<3x2xi8>
  %g = iree_linalg_ext.gather dimension_map = [0]
      ins(%into, %at, %on : tensor<3x2xi8>, tensor<2xi32>, tensor<2xi1>) outs(%updates : tensor<2x2xi8>) -> tensor<2x2xi8>
  return %s, %g : tensor<3x2xi8>, tensor<2x2xi8>
}
//> 2x2xi8=1 2 3 4 | 2xi32=2 0 | 2xi1=1 | 3x2xi8=10 20 30 40 50 60 => 3x2xi8=[7 16][30 40][49 58] | 2x2xi8=[50 60][10 20]
//> 2x2xi8=1 2 3 4 | 2xi32=1 9 | 2xi1=1 0 | 3x2xi8=10 => 3x2xi8=[10 10][9 8][10 10] | 2x2xi8=[10 10][3 4]
//> 2x2xi8=1 2 3 4 | 2xi32=1 1 | 2xi1=1 | 3x2xi8=10 => 3x2xi8=[10 10][6 4][10 10] | 2x2xi8=[10 10][10 10]
//> `(false)`=`(true)` 2x2xi8=1 | 2xi32=1 1 | 2xi1=1 | 3x2xi8=10 => 3x2xi8=[10 10][? ?][10 10] | 2x2xi8=[10 10][10 10]
//> 2x2xi8=1 | 2xi32=1 3 | 2xi1=1 | 3x2xi8=1 => undefined `iree_linalg_ext.scatter` position [1, 0] goes to coordinate [3, 0]

// -----

#base = affine_map<(i, j)[row] -> (row, j)>
#rows = affine_map<(i, j)[row] -> (i)>
#mask = affine_map<(i, j)[row] -> (j)>
func.func @main(%t: tensor<3x3xi8>, %at: vector<2xindex>, %on: vector<2xi1>) -> (vector<2x2xi8>, tensor<3x3xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i8
  %v = iree_vector_ext.transfer_gather %t[%c0, %c1] [%at : vector<2xindex>], %pad, %on
    {indexing_maps = [#base, #rows, #mask]} : tensor<3x3xi8>, vector<2x2xi8>, vector<2xi1>
  %u = iree_vector_ext.transfer_scatter %v into %t[%c0, %c0] [%at : vector<2xindex>]
    {indexing_maps = [#base, #rows]} : vector<2x2xi8>, tensor<3x3xi8> -> tensor<3x3xi8>
  return %v, %u : vector<2x2xi8>, tensor<3x3xi8>
}
//> 3x3xi8=1 2 3 4 5 6 7 8 9 | 2xindex=2 0 | 2xi1=1 0 => 2x2xi8=[8 -1][2 -1] | 3x3xi8=[2 -1 3][4 5 6][8 -1 9]
//> 3x3xi8=1 | 2xindex=3 0 | 2xi1=1 => undefined `iree_vector_ext.transfer_gather` goes to coordinate [3, 1]
//> 3x3xi8=1 | 2xindex=1 1 | 2xi1=1 => undefined `iree_vector_ext.transfer_scatter` two active lanes

// -----

func.func @main(%x: tensor<3x2xi8>, %start: tensor<2xi8>) -> (tensor<3x2xi8>, tensor<2xi8>) {
  %r:2 = iree_linalg_ext.scan dimension(0) inclusive(true) ins(%x : tensor<3x2xi8>)
      outs(%x, %start : tensor<3x2xi8>, tensor<2xi8>) {
  ^bb0(%a: i8, %b: i8):
    %c = arith.addi %a, %b : i8
    iree_linalg_ext.yield %c : i8
  } -> tensor<3x2xi8>, tensor<2xi8>
  return %r#0, %r#1 : tensor<3x2xi8>, tensor<2xi8>
}
//> 3x2xi8=1 2 3 4 5 6 | 2xi8=10 => 3x2xi8=[1 2][4 6][9 12] | 2xi8=9 12
//> `(true)`=`(false)` 3x2xi8=1 2 3 4 5 6 | 2xi8=10 => 3x2xi8=[10 10][11 12][14 16] | 2xi8=14 16

// -----

func.func @main(%keys: tensor<4xi8>, %values: tensor<4xf32>) -> (tensor<4xi8>, tensor<4xf32>) {
  %r:2 = iree_linalg_ext.sort dimension(0) outs(%keys, %values : tensor<4xi8>, tensor<4xf32>) {
  ^bb0(%a: i8, %b: i8, %x: f32, %y: f32):
    %c = arith.cmpi sle, %a, %b : i8
    iree_linalg_ext.yield %c : i1
  } -> tensor<4xi8>, tensor<4xf32>
  return %r#0, %r#1 : tensor<4xi8>, tensor<4xf32>
}
//> 4xi8=3 1 3 0 | 4xf32=1 2 3 4 => 4xi8=0 1 3 3 | 4xf32=4 2 1 3
//> `cmpi sle, %a, %b : i8`=`cmpf ogt, %x, %y : f32` 4xi8=3 1 3 0 | 4xf32=1 2 3 4 => 4xi8=0 3 1 3 | 4xf32=4 3 2 1

// -----

func.func @main(%x: tensor<4xi8>, %best: tensor<2xi8>, %at: tensor<2xi32>) -> (tensor<2xi8>, tensor<2xi32>) {
  %r:2 = iree_linalg_ext.topk dimension(0) ins(%x : tensor<4xi8>) outs(%best, %at : tensor<2xi8>, tensor<2xi32>) {
  ^bb0(%a: i8, %b: i8):
    %c = arith.cmpi sgt, %a, %b : i8
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xi8>, tensor<2xi32>
  return %r#0, %r#1 : tensor<2xi8>, tensor<2xi32>
}
//> 4xi8=5 5 1 7 | 2xi8=-128 | 2xi32=0 => 2xi8=7 5 | 2xi32=3 0
//> `topk dimension(0)`=`topk_v2 dimension(0) is_sorted` 4xi8=1 | 2xi8=2 3 | 2xi32=8 9 => 2xi8=3 2 | 2xi32=9 8
//> `topk dimension(0)`=`topk_v2 dimension(0) is_sorted` `<4x`=`<10x` `<2x`=`<5x`
//: 10xi8=1 2 6 9 9 6 9 4 4 20 | 5xi8=-128 | 5xi32=0 => 5xi8=20 9 9 9 6 | 5xi32=9 3 6 4 2

// -----

func.func @main(%x: tensor<2x3xi8>, %best: tensor<2xi8>, %at: tensor<2xi32>, %base: index) -> (tensor<2xi8>, tensor<2xi32>) {
  %r:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : tensor<2x3xi8>)
      outs(%best, %at : tensor<2xi8>, tensor<2xi32>) index_base(%base : index) {
  ^bb0(%a: i8, %b: i8):
    %c = arith.cmpi sgt, %a, %b : i8
    iree_linalg_ext.yield %c : i1
  } -> tensor<2xi8>, tensor<2xi32>
  return %r#0, %r#1 : tensor<2xi8>, tensor<2xi32>
}
//> 2x3xi8=1 7 7 2 1 0 | 2xi8=3 | 2xi32=-1 | 10 => 2xi8=7 3 | 2xi32=11 -1
//> `linalg_ext`=`vector_ext` `tensor<`=`vector<` `outs`=`inits` 2x3xi8=1 7 7 2 1 0 | 2xi8=0 | 2xi32=-1 | 0 => 2xi8=7 2 | 2xi32=1 0

// -----

func.func @main(%v: vector<2x3xi8>, %start: vector<2xi8>) -> (vector<2x3xi8>, vector<2xi8>) {
  %r:2 = vector.scan <mul>, %v, %start {inclusive = true, reduction_dim = 1 : i64} : vector<2x3xi8>, vector<2xi8>
  return %r#0, %r#1 : vector<2x3xi8>, vector<2xi8>
}
//> 2x3xi8=1 2 3 4 5 6 | 2xi8=2 => 2x3xi8=[1 2 6][4 20 120] | 2xi8=6 120
//> `{inclusive = true, reduction_dim = 1 : i64}`=`reduction_dim = 1, inclusive = false`
//: 2x3xi8=1 2 3 4 5 6 | 2xi8=2 => 2x3xi8=[2 2 4][2 8 40] | 2xi8=4 40
