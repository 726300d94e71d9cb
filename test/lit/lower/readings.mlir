// RUN: tosa-tv lower %s --validate | FileCheck %s --check-prefix=INFINITE
// RUN: tosa-tv lower %s --validate --spec mlir | FileCheck %s --check-prefix=FINITE
// RUN: tosa-tv lower %s --validate --reading minmax-init=finite | FileCheck %s --check-prefix=FINITE

// INFINITE: arith.constant 0xFF800000 : f32
// FINITE: arith.constant -3.40282347E+38 : f32
func.func @f(%x: tensor<4xf32>) -> tensor<1xf32> {
  %r = tosa.reduce_max %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
