// RUN: mlir-opt %s --canonicalize -o %t.mlir
// RUN: %{exit} 1 tosa-tv %s %t.mlir | FileCheck %s
// RUN: %{exit} 1 tosa-tv %s - --json < %t.mlir | FileCheck %s --check-prefix=JSON
// RUN: tosa-tv %s %t.mlir --reading signed-zero=ignored | FileCheck %s --check-prefix=IGNORED

// CHECK:      @f: refuted: result 0 at [0] is +0.0 before and -0.0 after
// CHECK-NEXT:   argument 0: tensor<4xf32> = all -0.0
// CHECK-NEXT:   before: +0.0 (0x00000000)
// CHECK-NEXT:   after:  -0.0 (0x80000000)
// CHECK-NEXT:   holds under signed-zero=ignored
// CHECK-NEXT:   severity: zero-sign
// CHECK-NEXT: refutation.mlir:[[@LINE+15]]:10: note: `before` gives +0.0 here
// CHECK-NEXT:   %sum = tosa.add
// CHECK-NEXT:          ^
// CHECK-NEXT: note: `after` gives -0.0 here

// JSON: "counterexample": {
// JSON: "bits": "0x80000000"
// JSON: "kind": "value"
// JSON: "verdict": "refuted"
// JSON: "schema": 1
// JSON: "refuted": 1

// IGNORED: @f: proved
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sum = tosa.add %x, %zero : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  return %sum : tensor<4xf32>
}
