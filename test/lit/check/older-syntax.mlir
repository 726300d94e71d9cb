// The built-in mlir-opt gets the upgraded program. MLIR 22 would lose the first mode.
// RUN: tosa-tv check %s --pass-pipeline='builtin.module(canonicalize)' | FileCheck %s
// CHECK: @f: proved
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.clamp %x {min_val = 1.0 : f32, max_val = 4.0 : f32, nan_mode = "IGNORE"} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.clamp %0 {min_val = 2.0 : f32, max_val = 3.0 : f32, nan_mode = "IGNORE"} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
