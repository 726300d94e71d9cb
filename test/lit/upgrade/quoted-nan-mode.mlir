// MLIR 22 accepts this file, but drops the attribute and so propagates NaN.
// RUN: tosa-tv upgrade %s | FileCheck %s
// RUN: sed 's/"IGNORE"/PROPAGATE/' %s | %{exit} 1 tosa-tv %s -

// CHECK: tosa.maximum %arg0, %arg1 {nan_mode = IGNORE}
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.maximum %x, %y {nan_mode = "IGNORE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
