// RUN: mlir-opt %s --load-pass-plugin=%{build}/lib/tosa-tv-plugin.so \
// RUN:   --pass-pipeline='builtin.module(tosa-tv-check{pipeline=tosa-tv-lower strict})' 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,IR
// RUN: tosa-tv check %s --pass-pipeline='builtin.module(tosa-tv-lower)' | FileCheck %s

// CHECK: @f: proved
// IR:     linalg.
// IR-NOT: tosa.
func.func @f(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %0 = tosa.reduce_max %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %0 : tensor<2x1xf32>
}
