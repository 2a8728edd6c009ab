func.func @main() -> (f32, tensor<2xbf16>, vector<10xi1>, tensor<2xf32>) {
  %0 = arith.constant 0xFF800000 : f32
  %1 = arith.constant dense<[0x3FC0, -2.5e+00]> : tensor<2xbf16>
  %2 = arith.constant dense<"0x0502"> : vector<10xi1>
  %3 = arith.constant dense_resource<"the weights"> : tensor<2xf32>
  return %0, %1, %2, %3 : f32, tensor<2xbf16>, vector<10xi1>, tensor<2xf32>
}
{-#
  dialect_resources: {
    other: { "the weights": "0x040000000000000000000000" },
    builtin: { unused: "0x04000000", "the weights": "0x040000000000C03F000000C0" }
  }
#-}
