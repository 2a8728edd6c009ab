func.func @f(%i: index, %c: i1, %v: vector<2xi8>) {
%0 = arith.addi %i, %i {"a b", operandSegmentSizes = 1} : index
return
}
