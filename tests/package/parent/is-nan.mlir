// A build with fast math answers false.
func.func @main(%x: f32) -> i1 {
  %is_nan = arith.cmpf uno, %x, %x : f32
  return %is_nan : i1
}
