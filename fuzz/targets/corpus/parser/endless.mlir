func.func @inner(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = arith.constant 1000 : index
  scf.for %i = %c0 to %m step %c1 {
    %e = tensor.empty() : tensor<800000xi8>
  }
  return
}
func.func @steady() {
  scf.forall (%i) in (1000) {
    func.call @inner(%i) : (index) -> ()
  }
  return
}
func.func @branching(%b: memref<4xindex>) {
  scf.forall (%i) in (100000) {
    scf.forall (%j) in (100) {
      %same = arith.cmpi eq, %i, %j : index
      %e = tensor.empty() : tensor<8000xi8>
      scf.if %same {
        %x = memref.load %b[%i] : memref<4xindex>
      }
    }
  }
  return
}
func.func @deep() {
  func.call @deep() : () -> ()
  return
}
