// RUN: rm -rf %t && %{lower} %s -o %t.mlir
// RUN: %{exit} 1 tosa-tv %s %t.mlir --reproducer %t | FileCheck %s --check-prefix=REPORT
// RUN: sh %t/f/run.sh | FileCheck %s
// RUN: tosa-tv run %s --input %t/f/argument0.npy | FileCheck %s --check-prefix=INPUT

// REPORT: @f: refuted
// REPORT: f/run.sh{{.*}}note: this script shows both results with stock MLIR tools

// CHECK:      before: result 0 at [0]
// CHECK-NEXT:   value: -inf
// CHECK-NEXT:   bits: 4286578688
// CHECK-NEXT: after: result 0 at [0]
// CHECK-NEXT:   value: -3.40282e+38
// CHECK-NEXT:   bits: 4286578687

// INPUT: result 0: tensor<1xf32> = [-inf]

// A folder that cannot be made does not change the verdict.
// RUN: %{exit} 1 tosa-tv %s %t.mlir --reproducer %t.mlir | FileCheck %s --check-prefix=BLOCKED
// BLOCKED: warning: no reproducer: cannot create
func.func @f(%x: tensor<4xf32>) -> tensor<1xf32> {
  %r = tosa.reduce_max %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
