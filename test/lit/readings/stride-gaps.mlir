// MLIR multiplies no weight by the gaps of a stride, and nor does its reading.
// DEFINE: %{check} = tosa-tv check %s --reading conv-bias=last --pass-pipeline='builtin.module(func.func(tosa-optional-decompositions))'
// RUN: %{check} --spec mlir | FileCheck %s
// RUN: %{exit} 1 %{check} --spec mlir --reading conv-padding=multiply
// RUN: %{exit} 1 %{check} --spec mlir --reading conv-stride-gaps=padding
// A pin of the gaps holds, whether it comes before or after that of the padding.
// RUN: %{check} --reading conv-stride-gaps=skip --reading conv-padding=multiply | FileCheck %s
// RUN: %{check} --reading conv-padding=multiply --reading conv-stride-gaps=skip | FileCheck %s
// CHECK: @f: proved
func.func @f(%x: tensor<1x2x2x1xf32>, %w: tensor<1x2x2x1xf32>, %b: tensor<1xf32>) -> tensor<1x4x4x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.transpose_conv2d %x, %w, %b, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  return %0 : tensor<1x4x4x1xf32>
}
