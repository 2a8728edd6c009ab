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
