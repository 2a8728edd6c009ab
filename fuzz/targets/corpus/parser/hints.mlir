func.func @main(%v: vector<4xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() alignment = 64 : memref<4xi8>
  vector.store %v, %m[%c0] alignment = 4 nontemporal = true : memref<4xi8>, vector<4xi8>
  %first = memref.load %m[%c0] alignment(4) nontemporal(true) : memref<4xi8>
  %one = vector.broadcast %first : i8 to vector<1xi8>
  %both = vector.insert_strided_slice %one, %v offsets = [2], strides = [1] : vector<1xi8> into vector<4xi8>
  %r = vector.extract_strided_slice %both offsets = [1], sizes = [2], strides = [1] : vector<4xi8> to vector<2xi8>
  return %r : vector<2xi8>
}
