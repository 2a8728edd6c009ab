// A fat raw buffer checks bytes from its base, and not indices.
!fat = memref<2x3xi32, #amdgpu.address_space<fat_raw_buffer>>
func.func @main(%m: memref<2x3xi32>, %i: index, %j: index) -> vector<2xi32> {
  %n = arith.constant 16 : i64
  %pad = arith.constant 9 : i32
  %fat = amdgpu.fat_raw_buffer_cast %m : memref<2x3xi32> to !fat
  %v = vector.load %fat[%i, %j] : !fat, vector<2xi32>
  return %v : vector<2xi32>
}
//> 2x3xi32=1 2 3 4 5 6 | 0 | 2 => 2xi32=3 4 | 2x3xi32=[1 2 3][4 5 6]
//> 2x3xi32=1 2 3 4 5 6 | 1 | 2 => 2xi32=6 0 | 2x3xi32=[1 2 3][4 5 6]
//> 2x3xi32=1 | -1 | 0 => 2xi32=0 0 | 2x3xi32=[1 1 1][1 1 1]
//> 2x3xi32=1 | 0 | -1 => 2xi32=0 ? | 2x3xi32=[1 1 1][1 1 1]
//> 2x3xi32=1 2 3 4 5 6 | 0 | 1073741825 => 2xi32=2 3 | 2x3xi32=[1 2 3][4 5 6]
//> `cast %m`=`cast %m validBytes(%n)` 2x3xi32=1 | 1 | 0 => 2xi32=1 0 | 2x3xi32=[1 1 1][1 1 1]
//> `cast %m`=`cast %m validBytes(%n)` `16 :`=`64 :` 2x3xi32=1 | 2 | 0
//: => undefined `vector.load` byte 24 is among the 64 valid bytes, but outside the buffer
//> `cast %m`=`cast %m resetOffset boundsCheck(false)` 2x3xi32=1 | 2 | 0
//: => undefined `vector.load` byte 24 is outside the 24 valid bytes
//> `vector.load %fat[%i, %j]`=`vector.transfer_read %fat[%i, %j], %pad {in_bounds = [true]}`
//: 2x3xi32=1 | 1 | 2 => 2xi32=1 0 | 2x3xi32=[1 1 1][1 1 1]
//> `vector.load %fat[%i, %j]`=`vector.transfer_read %fat[%i, %j], %pad`
//: 2x3xi32=1 | 2 | 2 => 2xi32=0 9 | 2x3xi32=[1 1 1][1 1 1]
//> `return`=`vector.store %v, %fat[%j, %i] : !fat, vector<2xi32> return`
//: 2x3xi32=1 2 3 4 5 6 | 2 | 1 => 2xi32=0 0 | 2x3xi32=[1 2 3][4 5 0]
//> `return`=`memref.store %pad, %fat[%i, %j] : !fat return`
//: 2x3xi32=1 | 2 | 0 => 2xi32=0 0 | 2x3xi32=[1 1 1][1 1 1]
//> `cast %m`=`cast %m validBytes(%n)` `return`=`linalg.fill ins(%pad : i32) outs(%fat : !fat) return`
//: 2x3xi32=1 | 0 | 0 => unsupported `linalg.fill` reaches past the valid bytes

// -----

// A dword that the end of the valid bytes cuts may be lost whole.
!fat = memref<3xi16, #amdgpu.address_space<fat_raw_buffer>>
func.func @main(%m: memref<3xi16>, %i: index) -> vector<4xi16> {
  %fat = amdgpu.fat_raw_buffer_cast %m : memref<3xi16> to !fat
  %v = vector.load %fat[%i] : !fat, vector<4xi16>
  return %v : vector<4xi16>
}
//> 3xi16=1 2 3 | 0 => 4xi16=1 2 ? 0 | 3xi16=1 2 3
//> 3xi16=1 2 3 | 1 => 4xi16=2 3 0 0 | 3xi16=1 2 3

// -----

// The valid bytes count from the base, which only resetOffset moves.
!part = memref<3xi8, strided<[1], offset: 2>>
!fat = memref<3xi8, strided<[1], offset: 2>, #amdgpu.address_space<fat_raw_buffer>>
func.func @main(%m: memref<6xi8>, %i: index) -> (i8, index) {
  %part = memref.subview %m[2] [3] [1] : memref<6xi8> to !part
  %fat = amdgpu.fat_raw_buffer_cast %part : !part to !fat
  %x = memref.load %fat[%i] : !fat
  %base, %offset, %size, %stride = memref.extract_strided_metadata %fat
    : !fat -> memref<i8, #amdgpu.address_space<fat_raw_buffer>>, index, index, index
  return %x, %offset : i8, index
}
//> 6xi8=1 2 3 4 5 6 | 0 => i8=3 | index=2 | 6xi8=1 2 3 4 5 6
//> 6xi8=1 2 3 4 5 6 | 1 => i8=0 | index=2 | 6xi8=1 2 3 4 5 6
//> `cast %part`=`cast %part resetOffset` `strided<[1], offset: 2>, #`=`#`
//: 6xi8=1 2 3 4 5 6 | 2 => i8=5 | index=0 | 6xi8=1 2 3 4 5 6
//> `cast %part`=`cast %part resetOffset` `strided<[1], offset: 2>, #`=`#`
//: 6xi8=1 2 3 4 5 6 | 3 => i8=0 | index=0 | 6xi8=1 2 3 4 5 6

// -----

// An argument's valid bytes are not known.
!fat = memref<2xi8, #amdgpu.address_space<fat_raw_buffer>>
func.func @main(%m: !fat, %i: index) -> i8 {
  %x = memref.load %m[%i] : !fat
  return %x : i8
}
//> 2xi8=1 2 | 1 => i8=2 | 2xi8=1 2
//> 2xi8=1 2 | 2 => i8=? | 2xi8=1 2
//> `return`=`memref.store %x, %m[%i] : !fat return` 2xi8=1 2 | 2 => undefined `memref.store` are not known
