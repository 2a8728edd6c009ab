func.func @main(%a: index, %b: index) -> index {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%a)[%b]
  return %0 : index
}
//> 3 | 4 => index=7
//> `d0 + s0`=`d0 - s0 * 2 - 1` 3 | 4 => index=-6
//> `d0 + s0`=`d0 - (s0 - 1) * 2` 3 | 4 => index=-3
//> `d0 + s0`=`-d0 floordiv 2 * s0` 3 | 4 => index=-8
//> `d0 + s0`=`d0 - s0 floordiv 3` 3 | 4 => index=2
//> `d0 + s0`=`d0 floordiv s0` -7 | 2 => index=-4
//> `d0 + s0`=`d0 ceildiv s0` -7 | 2 => index=-3
//> `d0 + s0`=`d0 ceildiv s0` 7 | 2 => index=4
//> `d0 + s0`=`d0 mod s0` -7 | 4 => index=1
//> `d0 + s0`=`d0 mod 1 + s0 floordiv 1` 3 | 4 => index=4
//> `apply`=`min` `d0 + s0`=`d0, s0, 2` -3 | 4 => index=-3
//> `apply`=`max` `d0 + s0`=`d0, s0, 2` -3 | 1 => index=2
//> `d0 + s0`=`d0 mod s0` 1 | 0 => undefined `affine.apply` on [1, 0] the map overflows, or has a divisor below 1
//> 9223372036854775807 | 1 => undefined `affine.apply` overflows
//> `d0 + s0`=`d0, s0` => invalid `affine.apply` cannot have 2 results
//> `d0 + s0`=`d0 + s1` => invalid `s1` not a dim or symbol of this map

// -----

func.func @main(%index: index, %size: index) -> (index, index, index, index) {
  %0:3 = affine.delinearize_index %index into (2, %size, 4) : index, index, index
  %1 = affine.linearize_index [%0#2, %0#1, %0#0] by (4, %size, 2) : index
  return %0#0, %0#1, %0#2, %1 : index, index, index, index
}
//> 21 | 3 => index=1 | index=2 | index=1 | index=11
//> `(2, %size, 4)`=`(%size, 4)` `(4, %size, 2)`=`(%size, 2)` 21 | 3 => index=1 | index=2 | index=1 | index=11
//> 24 | 3 => index=2 | index=0 | index=0 | index=2
//> `index [`=`index disjoint [` 24 | 3 => index=2 | index=0 | index=0 | index=?
//> `index [`=`index disjoint [` 23 | 3 => index=1 | index=2 | index=3 | index=23
//> `(2, %size, 4)`=`(%size, 4)` -1 | 3 => index=-1 | index=2 | index=3 | index=21
//> 1 | 0 => undefined `affine.delinearize_index` the basis holds 0
//> 3 | 4611686018427387904 => undefined `affine.linearize_index` overflows
//> `(2, %size, 4)`=`(4)` => invalid `affine.delinearize_index` does not fit 3 coordinates
//> `(2, %size, 4)`=`(2, 0, 4)` => invalid `affine.delinearize_index` must be positive
//> `(4, %size, 2)`=`(2)` => invalid `affine.linearize_index` does not fit 3 coordinates
