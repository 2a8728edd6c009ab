func.func @main() -> vector<4xi1> {
  %a = arith.constant dense<[1.0, 2.0, 3.0, 0x7FC00000]> : vector<4xf32>
  %b = arith.constant dense<2.0> : vector<4xf32>
  %0 = arith.cmpf oeq, %a, %b : vector<4xf32>
  return %0 : vector<4xi1>
}
