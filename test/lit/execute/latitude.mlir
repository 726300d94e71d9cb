// Our lowering adds the bias last and skips padding, and MLIR's does neither.
// Both are permitted, so only a reading that pins them shows a difference.

// RUN: %{lower} %s | sed 's/^ *return/%%unknown = arith.constant 0.0 : f128\n&/' > %t.mlir
// RUN: %{exit} 3 tosa-tv %s %t.mlir --execute | FileCheck %s
// RUN: %{exit} 3 tosa-tv %s %t.mlir --execute --reading conv-bias=last | FileCheck %s --check-prefix=PINNED

// CHECK: @f: unsupported: {{.*}}; no difference when executed on 64 inputs
// PINNED: @f: unknown: differs when executed
func.func @f(%x: tensor<1x3x3x2xf32>, %w: tensor<2x2x2x2xf32>, %bias: tensor<2xf32>) -> tensor<1x3x3x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.conv2d %x, %w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 1, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x2xf32>, tensor<2x2x2x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x2xf32>
  return %r : tensor<1x3x3x2xf32>
}
