// Ops that place elements by a region or a list of dims.
func.func @main(%x: tensor<3xi8>, %y: tensor<2x2xi8>, %skipped: index) -> tensor<2x2xi8> {
  %0 = iree_linalg_ext.map_store %x into %y {
  ^bb0(%i: index):
    %at:2 = affine.delinearize_index %i into (2) : index, index
    %is_kept = arith.cmpi ne, %i, %skipped : index
    iree_linalg_ext.yield %at#1, %at#0, %is_kept : index, index, i1
  } : tensor<3xi8> into tensor<2x2xi8> -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}
//> 3xi8=1 2 3 | 2x2xi8=9 | 5 => 2x2xi8=[1 3][2 9]
//> 3xi8=1 2 3 | 2x2xi8=9 | 1 => 2x2xi8=[1 3][9 9]
//> `tensor<3xi8>`=`tensor<5xi8>` 5xi8=1 | 2x2xi8=9 | 4 => 2x2xi8=[1 1][1 1]
//> `tensor<3xi8>`=`tensor<5xi8>` 5xi8=1 | 2x2xi8=9 | 0
//: => undefined `iree_linalg_ext.map_store` position [4] goes to coordinate [0, 2]
//> `%at#1, %at#0`=`%at#0, %at#0` 3xi8=1 | 2x2xi8=9 | 5
//: => undefined `iree_linalg_ext.map_store` position [1] goes to coordinate [0, 0], as an earlier one did

// -----

func.func @main(%x: tensor<2xi8>) -> tensor<4xi8> {
  %pad = arith.constant 7 : i8
  %init = tensor.empty() : tensor<4xi8>
  %0 = iree_linalg_ext.map_load %x into %init {
  ^bb0(%i: index):
    %from = affine.apply affine_map<(d0) -> (2 - d0)>(%i)
    iree_linalg_ext.yield %from, %pad : index, i8
  } : tensor<2xi8> into tensor<4xi8> -> tensor<4xi8>
  return %0 : tensor<4xi8>
}
//> 2xi8=1 2 => 4xi8=7 2 1 7

// -----

func.func @main(%x: tensor<1x2x3xi8>, %a: i8, %b: i8) -> (tensor<2x3x1xi8>, tensor<2x3x1xi8>) {
  %init = tensor.empty() : tensor<2x3x1xi8>
  %turned = linalg.transpose ins(%x : tensor<1x2x3xi8>) outs(%init : tensor<2x3x1xi8>) permutation = [1, 2, 0]
  %pair = tensor.from_elements %a, %b : tensor<2xi8>
  %spread = linalg.broadcast ins(%pair : tensor<2xi8>) outs(%init : tensor<2x3x1xi8>) dimensions = [1, 2]
  %difference = linalg.map { arith.subi } ins(%spread, %turned : tensor<2x3x1xi8>, tensor<2x3x1xi8>) outs(%init : tensor<2x3x1xi8>)
  %columns = linalg.map outs(%init : tensor<2x3x1xi8>) (%old: i8) {
    %column = linalg.index 1 : index
    %narrow = arith.index_cast %column : index to i8
    linalg.yield %narrow : i8
  }
  return %difference, %columns : tensor<2x3x1xi8>, tensor<2x3x1xi8>
}
//> 1x2x3xi8=1 2 3 4 5 6 | 10 | 20 => 2x3x1xi8=[[9][8][7]][[16][15][14]] | 2x3x1xi8=[[0][1][2]][[0][1][2]]
//> `[1, 2, 0]`=`[2, 0, 1]` => invalid `linalg.transpose` but its loop runs
//> `dimensions = [1, 2]`=`dimensions = [1, 1]` => invalid `linalg.broadcast` are not distinct dims

// -----

// A mask from which a pass has taken the op.
func.func @main(%mask: vector<2xi1>, %v: vector<2xi8>, %other: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.mask %mask { vector.yield %v : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  return %0 : vector<2xi8>
}
//> 2xi1=1 0 | 2xi8=1 2 | 2xi8=8 9 => 2xi8=1 2
//> `mask %mask`=`mask %mask, %other` 2xi1=1 0 | 2xi8=1 2 | 2xi8=8 9 => 2xi8=1 9
