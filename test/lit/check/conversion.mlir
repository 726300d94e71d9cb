// A dialect conversion has no steps in between, so the op is named.
// RUN: %{exit} 1 tosa-tv check %s --function f --pass-pipeline='builtin.module(func.func(cse,tosa-to-linalg))' | FileCheck %s
// CHECK: at fault: the pass 'tosa-to-linalg', at 'tosa.reduce_max'
func.func @f(%x: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tosa.floor %x : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.reduce_max %0 {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}

// RUN: %{exit} 1 tosa-tv check %s --function two_faults \
// RUN:   --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))' | FileCheck %s --check-prefix=TWO
// The first op is lowered wrongly too, but by the second pass.
// TWO: at fault: the pass 'tosa-to-linalg-named', at 'tosa.max_pool2d'
func.func @two_faults(%x: tensor<1x2x2x1xf32>) -> (tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>) {
  %0 = tosa.reduce_max %x {axis = 1 : i32} : (tensor<1x2x2x1xf32>) -> tensor<1x1x2x1xf32>
  %1 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x2x1xf32>) -> tensor<1x1x1x1xf32>
  return %0, %1 : tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>
}
