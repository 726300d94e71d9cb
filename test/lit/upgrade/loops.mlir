// Loops and elementwise ops as MLIR 16 wrote them, in both forms.
// RUN: tosa-tv upgrade %s --split-input-file | FileCheck %s

// CHECK-LABEL: @affine
// CHECK: affine.for %{{.*}} = max #{{.*}}()[%arg1] to 8 step 2 iter_args(%{{.*}} = %arg0)
func.func @affine(%x: f32, %n: index) -> f32 {
  %0 = "affine.for"(%n, %x) ({
  ^bb0(%i: index, %sum: f32):
    "affine.yield"(%sum) : (f32) -> ()
  }) {lower_bound = affine_map<()[s] -> (0, s)>, step = 2 : index, upper_bound = affine_map<() -> (8)>} : (index, f32) -> f32
  return %0 : f32
}

// -----

// CHECK-LABEL: @parallel
// CHECK: scf.parallel
// CHECK-NEXT: scf.reduce{{ *$}}
// CHECK: %[[SQUARE:.*]] = arith.muli
// CHECK-NEXT: scf.reduce(%{{.*}}, %[[SQUARE]] : index, index)
// CHECK: arith.addi
// CHECK: arith.ori
func.func @parallel(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n, %n) -> (index, index) {
    scf.reduce(%i) : index {
    ^bb0(%x: index, %y: index):
      %sum = arith.addi %x, %y : index
      scf.reduce.return %sum : index
    }
    %square = arith.muli %i, %i : index
    scf.reduce(%square) : index {
    ^bb0(%x: index, %y: index):
      %any = arith.ori %x, %y : index
      scf.reduce.return %any : index
    }
  }
  return
}

// -----

// CHECK: affine_map<(d0) -> ()>
// CHECK-LABEL: @elementwise
// CHECK: linalg.generic {{.*}} ins(%arg0, %arg1 : tensor<4xi8>, i8)
// CHECK: arith.maxui
// CHECK: linalg.mul
func.func @elementwise(%x: tensor<4xi8>, %y: i8) -> tensor<4xi8> {
  %0 = "linalg.elemwise_binary"(%x, %y, %x) ({
  ^bb0(%a: i8, %b: i8, %out: i8):
    %most = arith.maxui %a, %b : i8
    linalg.yield %most : i8
  }) {fun = #linalg.binary_fn<max_unsigned>, operand_segment_sizes = array<i32: 2, 1>} : (tensor<4xi8>, i8, tensor<4xi8>) -> tensor<4xi8>
  %1 = linalg.elemwise_binary {"fun" = #linalg.binary_fn<mul>} ins(%0, %x : tensor<4xi8>, tensor<4xi8>) outs(%x : tensor<4xi8>) -> tensor<4xi8>
  return %1 : tensor<4xi8>
}
