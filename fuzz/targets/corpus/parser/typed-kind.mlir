func.func @f(%i: index, %c: i1, %v: vector<2xi8>) {
%0 = "vector.reduction"(%v) {kind = #x<add> : i8} : (vector<2xi8>) -> i8
return
}
