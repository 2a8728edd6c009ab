func.func @main(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.addi %a, %b : tensor<?xi8>
  return %0 : tensor<?xi8>
}
//> 3xi8=1 127 -128 | 3xi8=2 1 -1 => 3xi8=3 -128 127
//> `%b :`=`%b overflow<nsw> :` 3xi8=1 127 -1 | 3xi8=2 1 1 => 3xi8=3 ? 0
//> `%b :`=`%b overflow<nuw> :` 3xi8=1 127 -1 | 3xi8=2 1 1 => 3xi8=3 -128 ?
//> `addi`=`subi` 2xi8=1 -128 | 2xi8=2 1 => 2xi8=-1 127
//> `addi %a, %b`=`subi %a, %b overflow<nuw>` 2xi8=1 2 | 2xi8=2 1 => 2xi8=? 1
//> `addi`=`muli` 3xi8=3 16 -5 | 3xi8=4 17 5 => 3xi8=12 16 -25
//> `addi`=`divsi` 4xi8=7 -7 7 -7 | 4xi8=2 2 -2 -2 => 4xi8=3 -3 -3 3
//> `addi`=`remsi` 4xi8=7 -7 7 -7 | 4xi8=2 2 -2 -2 => 4xi8=1 -1 1 -1
//> `addi`=`ceildivsi` 5xi8=7 -7 7 -7 6 | 5xi8=2 2 -2 -2 2 => 5xi8=4 -3 -3 4 3
//> `addi`=`floordivsi` 5xi8=7 -7 7 -7 -6 | 5xi8=2 2 -2 -2 2 => 5xi8=3 -4 -4 3 -3
//> `addi`=`divui` 2xi8=7 249 | 2xi8=2 => 2xi8=3 124
//> `addi`=`remui` 2xi8=7 249 | 2xi8=10 => 2xi8=7 9
//> `addi`=`ceildivui` 3xi8=0 7 249 | 3xi8=2 => 3xi8=0 4 125
//> `addi %a, %b`=`divsi %a, %b exact` 2xi8=6 7 | 2xi8=2 => 2xi8=3 ?
//> `addi`=`minsi` 2xi8=-1 3 | 2xi8=2 => 2xi8=-1 2
//> `addi`=`maxsi` 2xi8=-1 3 | 2xi8=2 => 2xi8=2 3
//> `addi`=`minui` 2xi8=-1 1 | 2xi8=2 => 2xi8=2 1
//> `addi`=`maxui` 2xi8=-1 1 | 2xi8=2 => 2xi8=-1 2
//> `addi`=`andi` 1xi8=12 | 1xi8=10 => 1xi8=8
//> `addi`=`ori` 1xi8=12 | 1xi8=10 => 1xi8=14
//> `addi`=`xori` 1xi8=12 | 1xi8=10 => 1xi8=6
//> `addi`=`shli` 4xi8=3 | 4xi8=1 7 8 -1 => 4xi8=6 -128 ? ?
//> `addi`=`shrsi` 3xi8=-7 | 3xi8=1 7 8 => 3xi8=-4 -1 ?
//> `addi`=`shrui` 3xi8=-7 | 3xi8=1 7 8 => 3xi8=124 1 ?
//> `addi`=`muli` `i8`=`i64` 1xi64=4294967297 | 1xi64=4294967297 => 1xi64=8589934593
//> `addi`=`divui` 1xi8=1 | 1xi8=0 => undefined `arith.divui` the divisor is zero
//> `addi`=`divsi` 1xi8=-128 | 1xi8=-1 => undefined `arith.divsi` overflows
//> `addi`=`divsi` `i8`=`i64` 1xi64=-9223372036854775808 | 1xi64=-1 => undefined `arith.divsi` overflows
//> 2xi8=0 | 3xi8=0 => undefined `arith.addi` the operands 2xi8 and 3xi8 differ in shape
//> `i8`=`f32` => invalid `arith.addi` where integers should
//> `addi`=`addf` => invalid `arith.addf` where floats should

// -----

func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = arith.addf %a, %b : tensor<?xf32>
  return %0 : tensor<?xf32>
}
//> 3xf32=1.5 16777216 -0 | 3xf32=0.25 1 -0 => 3xf32=1.75 16777216 -0
//> `f32`=`f16` 3xf16=2048 2048 65504 | 3xf16=1 3 16 => 3xf16=2048 2052 inf
//> `f32`=`bf16` 2xbf16=256 | 2xbf16=1 3 => 2xbf16=256 260
//> `f32`=`f64` 1xf64=0.1 | 1xf64=0.2 => 1xf64=0.30000000000000004
//> `addf`=`subf` 2xf32=1 | 2xf32=1 3 => 2xf32=0 -2
//> `addf %a, %b`=`mulf %a, %b fastmath<fast>` 2xf32=-3 | 2xf32=0.5 0 => 2xf32=-1.5 -0
//> `addf`=`divf` 3xf32=1 | 3xf32=3 0 -0 => 3xf32=0.33333334 inf -inf
//> `addf %a, %b`=`negf %a` 2xf32=0 -2 | 0xf32= => 2xf32=-0 2
//> `addf`=`maximumf` 5xf32=1 nan 1 0 -0 | 5xf32=2 1 nan -0 0 => 5xf32=2 nan nan 0 0
//> `addf`=`minimumf` 5xf32=1 nan 1 0 -0 | 5xf32=2 1 nan -0 0 => 5xf32=1 nan nan -0 -0
//> `addf`=`maxnumf` 3xf32=1 nan 1 | 3xf32=2 1 nan => 3xf32=2 1 1
//> `addf`=`minnumf` 3xf32=1 nan 1 | 3xf32=2 1 nan => 3xf32=1 1 1

// -----

// Less, equal, greater, and less only when signed.
func.func @main() -> vector<4xi1> {
  %a = arith.constant dense<[1, 2, 3, -1]> : vector<4xi16>
  %b = arith.constant dense<2> : vector<4xi16>
  %0 = arith.cmpi eq, %a, %b : vector<4xi16>
  return %0 : vector<4xi1>
}
//> => 4xi1=0 1 0 0
//> `eq`=`ne` => 4xi1=1 0 1 1
//> `eq`=`slt` => 4xi1=1 0 0 1
//> `eq`=`sle` => 4xi1=1 1 0 1
//> `eq`=`sgt` => 4xi1=0 0 1 0
//> `eq`=`sge` => 4xi1=0 1 1 0
//> `eq`=`ult` => 4xi1=1 0 0 0
//> `eq`=`ule` => 4xi1=1 1 0 0
//> `eq`=`ugt` => 4xi1=0 0 1 1
//> `eq`=`uge` => 4xi1=0 1 1 1
//> `eq`=`olt` => invalid `olt` predicate

// -----

// Less, equal, greater and unordered.
func.func @main() -> vector<4xi1> {
  %a = arith.constant dense<[1.0, 2.0, 3.0, 0x7FC00000]> : vector<4xf32>
  %b = arith.constant dense<2.0> : vector<4xf32>
  %0 = arith.cmpf oeq, %a, %b : vector<4xf32>
  return %0 : vector<4xi1>
}
//> => 4xi1=0 1 0 0
//> `oeq`=`false` => 4xi1=0 0 0 0
//> `oeq`=`ogt` => 4xi1=0 0 1 0
//> `oeq`=`oge` => 4xi1=0 1 1 0
//> `oeq`=`olt` => 4xi1=1 0 0 0
//> `oeq`=`ole` => 4xi1=1 1 0 0
//> `oeq`=`one` => 4xi1=1 0 1 0
//> `oeq`=`ord` => 4xi1=1 1 1 0
//> `oeq`=`ueq` => 4xi1=0 1 0 1
//> `oeq`=`ugt` => 4xi1=0 0 1 1
//> `oeq`=`uge` => 4xi1=0 1 1 1
//> `oeq`=`ult` => 4xi1=1 0 0 1
//> `oeq`=`ule` => 4xi1=1 1 0 1
//> `oeq`=`une` => 4xi1=1 0 1 1
//> `oeq`=`uno` => 4xi1=0 0 0 1
//> `oeq`=`true` => 4xi1=1 1 1 1

// -----

func.func @main(%a: i8) -> i32 {
  %0 = arith.extsi %a : i8 to i32
  return %0 : i32
}
//> -2 => i32=-2
//> `i8`=`i1` true => i32=-1
//> `extsi`=`extui` -2 => i32=254
//> `extsi`=`trunci` `i8`=`i64` 4294967298 => i32=2
//> `extsi %a`=`trunci %a overflow<nsw>` `i8`=`i64` 2147483648 => i32=?
//> `extsi`=`index_cast` `i32`=`index` -2 => index=-2
//> `extsi`=`index_castui` `i32`=`index` -2 => index=254
//> `extsi`=`sitofp` `i32`=`f32` -2 => f32=-2
//> `extsi`=`uitofp` `i32`=`f32` -2 => f32=254
// 2^60 + 2^36 + 1 is just past a tie of f32, and rounding to f64 first would lose that.
//> `extsi`=`sitofp` `i32`=`f32` `i8`=`i64` 1152921573326323713 => f32=1.1529216e+18
//> `extsi`=`fptosi` `i8`=`f32` -2.9 => i32=-2
//> `extsi`=`fptosi` `i8`=`f32` 2147483648 => i32=?
//> `extsi`=`fptosi` `i8`=`f32` nan => i32=?
//> `extsi`=`fptoui` `i8`=`f32` 2147483648 => i32=-2147483648
//> `extsi`=`fptoui` `i8`=`f32` -1 => i32=?
//> `extsi`=`bitcast` `i8`=`f32` 1 => i32=1065353216
//> `extsi`=`extf` `i8`=`f16` `i32`=`f32` 0.1 => f32=0.099975586
//> `extsi`=`truncf` `i8`=`f32` `i32`=`bf16` 259 => bf16=260
//> `extsi`=`trunci` => invalid `arith.trunci` cannot turn i8 into i32
//> `extsi`=`bitcast` => invalid `arith.bitcast` cannot turn i8 into i32
//> `extsi`=`index_cast` => invalid `arith.index_cast` cannot turn i8 into i32
//> `i32`=`index` => invalid `arith.extsi` cannot turn i8 into index
//> `extsi %a`=`truncf %a toward_zero` `i8`=`f32` `i32`=`f16` => unsupported `toward_zero` not supported
