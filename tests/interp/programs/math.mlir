func.func @main(%x: vector<3xf32>) -> vector<3xf32> {
  %r = math.absf %x : vector<3xf32>
  return %r : vector<3xf32>
}
//> 3xf32=-2.5 0.5 -0.0 => 3xf32=2.5 0.5 0
//> `absf`=`ceil` 3xf32=-2.5 0.5 -0.5 => 3xf32=-2 1 -0
//> `absf`=`floor` 3xf32=-2.5 0.5 3 => 3xf32=-3 0 3
//> `absf`=`round` 3xf32=-2.5 0.5 1.5 => 3xf32=-3 1 2
//> `absf`=`roundeven` 3xf32=-2.5 0.5 1.5 => 3xf32=-2 0 2
//> `absf`=`trunc` 3xf32=-2.5 0.5 1.5 => 3xf32=-2 0 1
//> `absf`=`sqrt` 3xf32=2 4 -0.0 => 3xf32=1.4142135 2 -0
//> `absf`=`rsqrt` 3xf32=2 4 0 => 3xf32=0.70710677 0.5 inf
//> `absf`=`exp` 3xf32=1 0 -inf => 3xf32=2.7182817 1 0
//> `absf`=`log` 3xf32=2 1 0 => 3xf32=0.6931472 0 -inf
//> `absf`=`tanh` 3xf32=1 0 -inf => 3xf32=0.7615942 0 -1
//> `absf`=`erf` 3xf32=1 0 inf => 3xf32=0.8427008 0 1
//> `absf %x`=`powf %x, %x` 3xf32=2 3 0 => 3xf32=4 27 1
//> `absf %x`=`fma %x, %x, %x` 3xf32=2 3 0 => 3xf32=6 12 0

// -----

func.func @main(%x: f32, %y: f32, %n: i8) -> (f32, f32, f32, f32, i1, i8) {
  %0 = math.copysign %x, %y : f32
  %1 = math.fpowi %y, %n : f32, i8
  %2 = arith.remf %x, %y : f32
  %3 = math.fma %x, %y, %x : f32
  %4 = math.isfinite %x : f32
  %5 = math.absi %n : i8
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, i1, i8
}
//> 7 | -2 | -3 => f32=-7 | f32=-0.125 | f32=1 | f32=-7 | i1=1 | i8=3
//> `absi`=`ctlz` `isfinite`=`isnan` 7 | 2 | 6 => f32=7 | f32=64 | f32=1 | f32=21 | i1=0 | i8=5
//> `absi`=`cttz` `isfinite`=`isinf` 7 | 2 | 0 => f32=7 | f32=1 | f32=1 | f32=21 | i1=0 | i8=8
//> `absi`=`ctpop` 7 | 2 | -1 => f32=7 | f32=0.5 | f32=1 | f32=21 | i1=1 | i8=8
