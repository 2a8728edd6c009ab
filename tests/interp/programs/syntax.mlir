func.func @main(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %sum = arith.addi %a, %one : i32
  return %sum : i32
}
//> 1 => i32=2
//> `%a, %one`=`%a, %two` => invalid `%two` %two is not defined here
//> `%a, %one`=`%a, %sum` => invalid `%sum : i32` %sum is not defined here
//> `%a, %one`=`%a, %one#1` => invalid `%one#1` has no result #1
//> `%a, %one`=`%a %one` => invalid `%one :` expected ','
//> `%sum =`=`%one =` => invalid `%one = arith.addi` already defined
//> `%sum =`=`%sum:2 =` => invalid `%sum:2` has 1 results here, but 2 are named
//> `%one : i32`=`%one : i64` => invalid `i64` the operand has type i32, not i64
//> `%one : i32`=`%one : int` => invalid `int` expected a type
//> `1 : i32`=`1 : i64` => invalid `arith.addi` has type i64, but must have i32
//> `1 : i32`=`4294967296 : i32` => invalid `4294967296` not a valid i32
//> `1 : i32`=`1.5 : i32` => invalid `1.5` not a valid i32
//> `1 : i32`=`1 : f32` => invalid `1 : f32` write 1.0
//> `arith.addi`=`addi` => invalid `addi` expected an op
//> `arith.addi`=`“` => invalid `“` found the byte 0xE2
//> `return %sum : i32`=`` => invalid `func.func` must end in func.return
//> `-> i32`=`-> i64` => invalid `return` has type i32, but must have i64
//> `func.func @main(%a: i32) -> i32 {`=`` => invalid `%one =` an op must stand in a function
//> `@main`=`main` => invalid `main` a function name
//> `%a: i32`=`%a: !word` => invalid `!word` the alias !word is not defined

// What is sound MLIR but not padcheck's is told apart from what is wrong.
//> `arith.addi`=`mystery.op` => unsupported `mystery.op` not supported
//> `%a: i32`=`%a: i32, %b: i4` => unsupported `func.func` the type i4 is not supported
//> `%a: i32`=`%a: i32, %b: tensor<*xf32>` => unsupported `func.func` tensor<*xf32>
//> `%a: i32`=`%a: i32, %b: vector<[4]xf32>` => unsupported `func.func` vector<[4]xf32>
//> `%a: i32`=`%a: i32, %b: tensor<4xf32, #sparse>` => unsupported `func.func` not supported
//> `%a: i32`=`%a: i32, %b: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1xf32>` => unsupported `func.func` the rank limit is 12
//> `%a: i32`=`%a: i32, %b: tensor<1x1x1x1x1x1x1x1x1x1x1x1xf32>` => verifies
//> `%a: i32`=`%a: i32, %b: vector<0xf32>` => invalid `0xf32` static and positive
//> `%a: i32`=`%a: i32, %b: tensor<99999999999999999999xf32>` => limit `9999` 2^60
//> `return`=`^next: return` => unsupported `^next` several blocks

//> `arith.addi %a, %one : i32`=`"arith.addi"(%a, %one) : (i32, i32) -> i32` 1 => i32=2
//> `arith.addi %a, %one : i32`=`"arith.addi"(%a) : (i32) -> i32` => invalid `"arith.addi` too few operands
//> `arith.addi %a, %one : i32`=`"arith.addi"(%a, %a, %a) : (i32, i32, i32) -> i32`
//: => invalid `"arith.addi` too many operands

// -----

// As a compiler prints it: aliases, nested modules, attributes and locations.
#same = affine_map<(d0) -> (d0)>
!row = tensor<2xi16>
module @outer attributes {some.target = #some.target<"gpu", {lanes = [32, 64]}>} {
  util.global private @counter : i32
  module {
    func.func public @main(%a: !row {some.name = "a"} loc("in.py":1:2)) -> (!row, index)
        attributes {some.reflection = {abi = "sync"}} {
      %c-1_i16 = arith.constant dense<"0xFFFF0200"> : !row loc(#late)
      %0 = arith.addi %a, %c-1_i16 {some.note} : !row // A comment.
      %c2 = arith.constant 0x2 : index
      %1 = affine.apply #same(%c2)
      return %0, %1 : !row, index
    } loc(#late)
  }
}
#late = loc("in.py":3:4)
//> 2xi16=10 => 2xi16=9 12 | index=2
//> `"0xFFFF0200"`=`"0xFFFF02"` => invalid `0xFFFF02` 3 bytes do not fit the type
//> `"0xFFFF0200"`=`[1, 2, 3]` => invalid `[1, 2, 3]` the type wants 2 entries
//> `"0xFFFF0200"`=`[1]` => invalid `[1]` the type wants 2 entries
//> `dense<"0xFFFF0200">`=`dense_resource<__elided__>` => unsupported `arith.constant` elided
//> `{some.note}`=`{some.note, some.note}` => invalid `some.note}` given twice
//> `#same(`=`#other(` => invalid `` not defined
