// Hints and slices, as MLIR 22 spells them and as later versions do.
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
//> 4xi8=5 6 7 8 => 2xi8=6 5
//> `offsets = [1], sizes = [2], strides = [1]`=`{offsets = [2], sizes = [2], strides = [1]}` 4xi8=5 6 7 8 => 2xi8=5 8
//> `offsets = [1], sizes`=`offsets = [3], sizes` => invalid `vector.extract_strided` runs out of dim 0

// -----

// A flag that is off means what an absent one does.
func.func @main(%a: i8, %b: i8) -> i8 {
  %0 = "arith.divsi"(%a, %b) <{isExact = false}> : (i8, i8) -> i8
  %1 = "arith.addi"(%0, %a) <{overflowFlags = #arith.overflow<none>}> : (i8, i8) -> i8
  return %1 : i8
}
//> 127 | 2 => i8=-66
//> `false`=`true` 7 | 2 => i8=?
//> `<none>`=`<nsw>` 127 | 2 => i8=?
//> `false`=`3` => unsupported `"arith.divsi` this form of 'isExact'

// -----

// Dictionaries by alias, and in each place where linalg takes one.
#same = affine_map<(d0) -> (d0)>
#trait = {indexing_maps = [#same, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
#dot = {indexing_maps = [#same, #same, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
func.func @main(%t: tensor<2xi8>, %v: vector<2xi8>) -> (tensor<i8>, i8) {
  %one = arith.constant 1 : i8
  %empty = tensor.empty() : tensor<i8>
  %init = linalg.fill ins(%one : i8) outs(%empty : tensor<i8>) {after} -> tensor<i8>
  %sum = linalg.generic #trait {second} ins(%t : tensor<2xi8>) outs(%init : tensor<i8>) attrs = {third} {
  ^bb0(%x: i8, %s: i8):
    %0 = arith.addi %x, %s : i8
    linalg.yield %0 : i8
  } -> tensor<i8>
  %dot = vector.contract #dot %v, %v, %one : vector<2xi8>, vector<2xi8> into i8
  return %sum, %dot : tensor<i8>, i8
}
//> 2xi8=2 3 | 2xi8=4 5 => i8=6 | i8=42
//> `ins(%t : tensor<2xi8>)`=`ins(%v : vector<2xi8>)` => unsupported `linalg.generic` a vector operand
//> `#dot = {`=`#dot = {kind = #other<add>, ` => invalid `vector.contract` #vector.kind<...>
//> `generic #trait`=`generic #same` => invalid `#same {second` expected

// -----

// As IREE's end-to-end tests give their inputs.
func.func @main(%a: f32) -> (tensor<2xi8>, i1, f32) {
  %t = util.unfoldable_constant dense<[1, 2]> : tensor<2xi8>
  %hidden:2 = util.optimization_barrier %t, %a : tensor<2xi8>, f32
  %same = arith.cmpf "oeq", %hidden#1, %a : f32
  %poison = ub.poison <#ub.poison> : f32
  return %hidden#0, %same, %poison : tensor<2xi8>, i1, f32
}
//> 3 => 2xi8=1 2 | i1=1 | f32=?
//> `"oeq"`=`"one"` 3 => 2xi8=1 2 | i1=0 | f32=?
//> `#ub.poison`=`#other.poison` => unsupported `ub.poison <` only plain

// -----

// Floats by their bits, and data in hex and in resources.
func.func @main() -> (f32, tensor<2xbf16>, vector<10xi1>, tensor<2xf32>) {
  %0 = arith.constant 0xFF800000 : f32
  %1 = arith.constant dense<[0x3FC0, -2.5e+00]> : tensor<2xbf16>
  %2 = arith.constant dense<"0x0502"> : vector<10xi1>
  %3 = arith.constant dense_resource<"the weights"> : tensor<2xf32>
  return %0, %1, %2, %3 : f32, tensor<2xbf16>, vector<10xi1>, tensor<2xf32>
}
{-#
  dialect_resources: {
    other: { "the weights": "0x040000000000000000000000" },
    builtin: { unused: "0x04000000", "the weights": "0x040000000000C03F000000C0" }
  }
#-}
//> => f32=-inf | 2xbf16=1.5 -2.5 | 10xi1=1 0 1 0 0 0 0 0 0 1 | 2xf32=1.5 -2
//> `0x0502`=`0x01000100000000000001` => f32=-inf | 2xbf16=1.5 -2.5 | 10xi1=1 0 1 0 0 0 0 0 0 1 | 2xf32=1.5 -2
//> `C03F000000C0`=`C03F` => invalid `0x040000000000C03F` 4 bytes do not fit the type
//> `<"the weights">`=`<absent>` => unsupported `arith.constant dense_r` dense_resource<absent> : tensor<2xf32> is not in this file
//> `dense_resource<"the weights">`=`sparse<[[0]], [1.0]>` => unsupported `arith.constant sparse` the constant sparse<
//> `0xFF800000 : f32`=`1 : i4` => unsupported `arith.constant 1` the type i4
//> `arith.constant dense_resource<"the weights"> : tensor<2xf32>`=`"arith.constant"() <{value = dense_resource<__elided__> : tensor<2xf32>}> : () -> tensor<2xf32>`
//: => unsupported `"arith.constant` elided

// -----

// Cannot be printed.
memref.global "private" constant @table : memref<2xi8> = dense_resource<table>
func.func @main() -> memref<2xi8> {
  %0 = memref.get_global @table : memref<2xi8>
  return %0 : memref<2xi8>
}
{-# dialect_resources: { builtin: { table: "0x0100000007FF" } } #-}
//> => 2xi8=7 -1
//> `<table>`=`<__elided__>` => unsupported `memref.get_global` elided

// -----

// What MLIR accepts is refused by name, and never called malformed.
func.func @main(%m: memref<i8>, %i: index) -> i8 {
  %0 = memref.load %m[] : memref<i8>
  %1:2 = affine.delinearize_index %i into (2, 2) : index, index
  return %0 : i8
}
//> => verifies
//> `i8`=`i4` => unsupported `%m[]` the type memref<i4>
//> `%i: index`=`%i: vector<2xindex>` `index, index`=`vector<2xindex>, vector<2xindex>` => unsupported `affine.del` a vector of indices
//> `%i: index`=`%i: i32` => invalid `affine.del` must have index
//> `memref.load %m[] : memref<i8>`=`"use"() : () -> i8` => unsupported `use` the op 'use'
//> `%i: index`=`%i: index, %f: (i8) -> (i8, i8)` => unsupported `func.func` the type (i8) -> (i8, i8)
//> `return`=`%2 = arith.index_cast %m : memref<i8> to memref<index> return` => unsupported `arith.index_cast` a cast of a memref
//> `return`=`%2 = arith.index_cast %i : index to f32 return` => invalid `arith.index_cast` only integers
//> `return`=`%2 = arith.constant dense<1> : memref<i8> return` => unsupported `arith.constant` a constant memref
//> `%m[] :`=`%m[] {a = "b" : i8, c = #some.attr : i8, d = () -> i8} :` => verifies
//> `return`=`%2 = affine.apply affine_map<(d0) -> (d0 + (-9223372036854775807 - 1))>(%i) return` => verifies
//> `%m[] :`=`%m[] {operandSegmentSizes = 1} :` => verifies
//> `return`=`"util.optimization_barrier"() : () -> () return` => unsupported `"util.opt` without operands
//> `%i`=`%-i` => verifies
//> `%m: memref<i8>`=`%m: memref<i8, affine_map<() -> ()>, 0>` => verifies
//> `%m: memref<i8>`=`%m: memref<i8, 1 : i64 >` `[] : memref<i8>`=`[] : memref<i8, 1>` => verifies
//> `memref<i8>`=`memref<i8, "a,b">` => verifies
//> `%m: memref<i8>`=`%m: memref<i8, 1>` => invalid `memref<i8>` the operand has type memref<i8, 1>
//> `func.func`=`util.func` `-> i8`=`-> %m` => unsupported `%m {` tied to an operand

// -----

// IREE does not hold a dispatch's loads against their types.
// Cannot be printed.
func.func @main(%a: !iree_tensor_ext.dispatch.tensor<readonly:tensor<2xi8>>) -> tensor<2xi8> {
  %0 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [0], sizes = [2], strides = [1]
      : !iree_tensor_ext.dispatch.tensor<readonly:tensor<2xi8>> -> tensor<2xi8>
  return %0 : tensor<2xi8>
}
//> `sizes = [2]`=`sizes = [3]` => unsupported `iree_tensor_ext.dispatch.tensor.load` not the slice's sizes
//> `offsets = [0]`=`offsets = [1]` 2xi8=1 => undefined `iree_tensor_ext.dispatch.tensor.load` the slice at [1]

// -----

// A product with 0 is a broadcast, on whichever side the 0 stands.
func.func @main(%t: tensor<2xi8>) -> vector<2xi8> {
  %c1 = arith.constant 1 : index
  %pad = arith.constant 9 : i8
  %r = vector.transfer_read %t[%c1], %pad {in_bounds = [true], permutation_map = affine_map<(d0) -> (d0 * 0)>} : tensor<2xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
//> 2xi8=5 6 => 2xi8=6 6
//> `d0 * 0`=`0 * d0` 2xi8=5 6 => 2xi8=6 6
