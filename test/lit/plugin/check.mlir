// DEFINE: %{opt} = mlir-opt %s --load-pass-plugin=%{build}/lib/tosa-tv-plugin.so \
// DEFINE:   --load-pass-plugin %{build}/test/planted-passes.so

// RUN: %{opt} --pass-pipeline='builtin.module(tosa-tv-check{pipeline=func.func(cse,simplify)})' 2>&1 | FileCheck %s
// CHECK:      @f: proved
// CHECK:      func.func @f
// CHECK-NEXT:   tosa.sub %arg0, %arg1

// RUN: env PLANT=add not %{opt} --pass-pipeline='builtin.module(tosa-tv-check{pipeline=simplify flags=--spec=mlir})' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUTED
// REFUTED: at fault: the pattern SubToAdd
// REFUTED: error: tosa-tv-check: the pipeline is refuted

// RUN: not %{opt} --pass-pipeline='builtin.module(tosa-tv-check{pipeline=nope})' 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: 'nope' does not refer to a registered pass
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.maximum %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.sub %0, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
