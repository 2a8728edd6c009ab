// Iterations may share an element that none of them changes.
func.func @main(%m: memref<4xi8>, %from: tensor<2xindex>, %to: tensor<2xindex>) {
  scf.forall (%i) in (2) {
    %a = tensor.extract %from[%i] : tensor<2xindex>
    %b = tensor.extract %to[%i] : tensor<2xindex>
    %x = memref.load %m[%a] : memref<4xi8>
    memref.store %x, %m[%b] : memref<4xi8>
  }
  return
}
//> 4xi8=1 2 3 4 | 2xindex=0 0 | 2xindex=1 2 => 4xi8=1 1 1 4
//> 4xi8=1 2 3 4 | 2xindex=0 0 | 2xindex=1 1 => 4xi8=1 1 3 4
//> 4xi8=1 2 3 4 | 2xindex=0 1 | 2xindex=2 2 => undefined `memref.store` a race: this changes element 2
//> 4xi8=1 2 3 4 | 2xindex=0 1 | 2xindex=1 2 => undefined `memref.load` a race: this reads element 1
//> 4xi8=1 2 3 4 | 2xindex=1 2 | 2xindex=0 1 => undefined `memref.store` a race: this changes element 1

// -----

// A buffer that is hoisted out of the loop is shared.
!row = memref<2xi8, strided<[1], offset: ?>>
func.func @main(%m: memref<2x2xi8>) {
  %outside = memref.alloca() : memref<2xi8>
  scf.forall (%i) in (2) {
    %inside = memref.alloca() : memref<2xi8>
    %row = memref.subview %m[%i, 0] [1, 2] [1, 1] : memref<2x2xi8> to !row
    linalg.copy ins(%row : !row) outs(%inside : memref<2xi8>)
    scf.forall (%j) in (2) {
      %x = memref.load %inside[%j] : memref<2xi8>
      %y = arith.addi %x, %x : i8
      memref.store %y, %row[%j] : !row
    }
  }
  return
}
//> 2x2xi8=1 2 3 4 => 2x2xi8=[2 4][6 8]
//> `(%inside`=`(%outside` `%inside[`=`%outside[` 2x2xi8=1 2 3 4 => undefined `linalg.copy` a race
//> `%row[%j]`=`%row[%i]` 2x2xi8=1 2 3 4 => undefined `memref.store` a race

// -----

// A reduction that is tiled as if it were parallel.
!half = memref<2xi32, strided<[1], offset: ?>>
func.func @main(%x: memref<4xi32>, %sum: memref<i32>) {
  scf.forall (%i) = (0) to (4) step (2) {
    %half = memref.subview %x[%i] [2] [1] : memref<4xi32> to !half
    linalg.dot ins(%half, %half : !half, !half) outs(%sum : memref<i32>)
  }
  return
}
//> 4xi32=1 | i32=0 => undefined `linalg.dot` a race
//> `to (4)`=`to (2)` 4xi32=1 | i32=0 => 4xi32=1 1 1 1 | i32=2

// -----

// The shared outputs are one buffer too.
func.func @main(%t: tensor<3xi8>, %shift: index) -> tensor<3xi8> {
  %r = scf.forall (%i) in (3) shared_outs(%out = %t) -> tensor<3xi8> {
    %j = affine.apply affine_map<(i)[s] -> ((i + s) mod 3)>(%i)[%shift]
    %x = tensor.extract_slice %out[%j] [1] [1] : tensor<3xi8> to tensor<1xi8>
    %y = arith.addi %x, %x : tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %y into %out[%i] [1] [1] : tensor<1xi8> into tensor<3xi8>
    }
  }
  return %r : tensor<3xi8>
}
//> 3xi8=1 2 3 | 0 => 3xi8=2 4 6
//> 3xi8=1 2 3 | 1 => undefined `scf.forall` a race: one iteration reads element 1 of a shared output
//> 3xi8=1 2 3 | 2 => undefined `scf.forall` a race: one iteration reads element 0 of a shared output
//> `slice %out[%j]`=`slice %t[%j]` 3xi8=1 2 3 | 1 => 3xi8=4 6 2
//> `%x = tensor.extract_slice %out[%j] [1] [1] : tensor<3xi8> to`=`%e = tensor.extract %out[%j] : tensor<3xi8> %x = tensor.splat %e :`
//: 3xi8=1 2 3 | 1 => undefined `scf.forall` a race
