func.func @f(%i: index, %c: i1, %v: vector<2xi8>) {
%0 = affine.apply affine_map<(d0) -> (d0 * (-9223372036854775807 - 1))>(%i)
return
}
