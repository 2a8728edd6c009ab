// The carried values trade places, so each must be read before either is written.
func.func @main(%from: i8, %to: i8, %step: i8) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %0:2 = scf.for %i = %from to %to step %step iter_args(%a = %zero, %b = %zero) -> (i8, i8) : i8 {
    %sum = arith.addi %a, %i : i8
    scf.yield %b, %sum : i8, i8
  }
  return %0#0, %0#1 : i8, i8
}
//> 1 | 8 | 3 => i8=4 | i8=8
//> -2 | 0 | 1 => i8=-2 | i8=-1
//> 5 | 5 | 1 => i8=0 | i8=0
//> 120 | 127 | 100 => i8=0 | i8=120
//> `scf.for`=`scf.for unsigned` 100 | 200 | 100 => i8=0 | i8=100
//> 0 | 1 | 0 => undefined `scf.for` the step is 0
//> `%b, %sum : i8, i8`=`%sum : i8` => invalid `scf.for` 1 given, but 2 needed
//> `return %0#0`=`return %sum` => invalid `%sum, %0#1` not defined here

// -----

// The loop's first value is also read inside it, so it must not be changed in place.
func.func @main(%which: i1) -> (tensor<3xindex>, tensor<3xindex>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %start = tensor.generate {
  ^bb0(%i: index):
    %value = arith.addi %i, %three : index
    tensor.yield %value : index
  } : tensor<3xindex>
  %0 = scf.for %i = %zero to %three step %one iter_args(%t = %start) -> tensor<3xindex> {
    %mirror = affine.apply affine_map<(d0) -> (2 - d0)>(%i)
    %value = tensor.extract %start[%mirror] : tensor<3xindex>
    %next = tensor.insert %value into %t[%i] : tensor<3xindex>
    scf.yield %next : tensor<3xindex>
  }
  %1 = scf.if %which -> tensor<3xindex> {
    %changed = tensor.insert %zero into %0[%one] : tensor<3xindex>
    scf.yield %changed : tensor<3xindex>
  } else {
    scf.yield %0 : tensor<3xindex>
  }
  return %0, %1 : tensor<3xindex>, tensor<3xindex>
}
//> true => 3xindex=5 4 3 | 3xindex=5 0 3
//> false => 3xindex=5 4 3 | 3xindex=5 4 3
// Each iteration starts again from a value that is defined outside the loop.
//> `into %t[`=`into %start[` false => 3xindex=3 4 3 | 3xindex=3 4 3
//> `2 - d0`=`3 - d0` true => undefined `tensor.extract` coordinate [3] is outside 3xindex
//> `%which: i1`=`%which: i8` => invalid `scf.if` where an i1 should

// -----

func.func @main(%init: tensor<6xindex>, %step: index) -> tensor<6xindex> {
  %0 = scf.forall (%i) = (1) to (5) step (%step) shared_outs(%out = %init) -> tensor<6xindex> {
    %tile = tensor.generate {
    ^bb0(%j: index):
      tensor.yield %i : index
    } : tensor<2xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [2] [1] : tensor<2xindex> into tensor<6xindex>
    }
  }
  return %0 : tensor<6xindex>
}
//> 6xindex=9 | 2 => 6xindex=9 1 1 3 3 9
// Iterations that give one element different values leave it undefined.
//> 6xindex=9 | 1 => 6xindex=9 1 ? ? ? 4
//> `yield %i`=`yield %step` 6xindex=9 | 1 => 6xindex=9 1 1 1 1 1
//> 6xindex=9 | 0 => undefined `scf.forall` the steps are [0]
//> `into %out`=`into %init` => invalid `scf.forall.in_parallel` one of the loop's shared_outs

// -----

func.func @twice(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = arith.addi %x, %x : tensor<2xi8>
  return %0 : tensor<2xi8>
}
func.func @main(%a: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>) {
  %0 = func.call @twice(%a) : (tensor<2xi8>) -> tensor<2xi8>
  %1 = call @twice(%0) : (tensor<2xi8>) -> tensor<2xi8>
  return %0, %1 : tensor<2xi8>, tensor<2xi8>
}
//> 2xi8=1 2 => 2xi8=2 4 | 2xi8=4 8
//> `arith.addi %x, %x : tensor<2xi8>`=`func.call @twice(%x) : (tensor<2xi8>) -> tensor<2xi8>`
//: 2xi8=1 => limit `func.call` reach level 201, past the limit of 200
//> `@twice(%a)`=`@thrice(%a)` => invalid `func.call` there is no function @thrice
//> `@twice(%0) : (tensor<2xi8>)`=`@twice() : ()` => invalid `call` 0 given, but 1 needed
//> `arith.addi`=`mystery.add` => unsupported `mystery.add` not supported
//> `%0, %1 : tensor<2xi8>, `=`%0 : ` => invalid `return` 1 values are returned, but the function has 2
