func.func @f(%i: index, %c: i1, %v: vector<2xi8>) {
"util.optimization_barrier"() : () -> () %0 = arith.constant 1 : i8
return
}
