// A dialect conversion has no steps in between, so the op is named.
// RUN: %{exit} 1 tosa-tv check %s --pass-pipeline='builtin.module(func.func(cse,tosa-to-linalg))' | FileCheck %s
// CHECK: at fault: the pass 'tosa-to-linalg', at 'tosa.reduce_max'
func.func @f(%x: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tosa.floor %x : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.reduce_max %0 {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
