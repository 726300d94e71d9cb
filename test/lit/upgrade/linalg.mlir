// RUN: tosa-tv upgrade %s | mlir-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @from_2021
// CHECK: arith.constant 0.0
// CHECK: tensor.empty(%arg0) : tensor<?x4xf32>
// CHECK: linalg.fill ins(%cst : f32)
// CHECK: linalg.fill ins(%cst : f32)
// CHECK: tensor.pad
// CHECK: arith.addf
// CHECK: tensor.yield
func @from_2021(%n: index) -> tensor<?x5xf32> {
  %zero = constant 0.0 : f32
  %0 = linalg.init_tensor [%n, 4] : tensor<?x4xf32>
  %1 = linalg.fill(%zero, %0) : f32, tensor<?x4xf32> -> tensor<?x4xf32>
  %2 = linalg.fill(%1, %zero) : tensor<?x4xf32>, f32 -> tensor<?x4xf32>
  %3 = linalg.pad_tensor %2 low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    %sum = addf %zero, %zero : f32
    linalg.yield %sum : f32
  } : tensor<?x4xf32> to tensor<?x5xf32>
  return %3 : tensor<?x5xf32>
}

// CHECK-LABEL: @expand
// CHECK: %[[SIZE:.*]] = tensor.dim %arg0
// CHECK: %[[ROWS:.*]] = arith.divsi %[[SIZE]], %c4
// CHECK: output_shape [%[[ROWS]], 4]
func.func @expand(%x: tensor<?xf32>) -> tensor<?x4xf32> {
  %0 = tensor.expand_shape %x [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// CHECK-LABEL: @buffers
// CHECK: bufferization.to_buffer %arg0 : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
// CHECK: bufferization.materialize_in_destination %arg0 in writable %arg1
// CHECK: bufferization.to_tensor %0 restrict : {{.*}} to tensor<4xf32>
!view = memref<4xf32, strided<[?], offset: ?>>
func.func @buffers(%x: tensor<4xf32>, %out: memref<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.to_memref %x : !view
  memref.tensor_store %x, %out : memref<4xf32>
  %1 = bufferization.to_tensor %0 restrict : !view
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @named
// CHECK: linalg.matmul indexing_maps = [{{.*}} -> (d2, d0)>, {{.*}} -> (d2, d1)>, {{.*}} -> (d0, d1)>]
// CHECK: linalg.matmul indexing_maps = [{{.*}} -> (d0, d2)>, {{.*}} -> (d1, d2)>, {{.*}} -> (d0, d1)>]
// CHECK: linalg.max ins
// CHECK: linalg.exp ins
// CHECK: linalg.map { arith.minimumf }
// CHECK: linalg.pack
!t = tensor<2x2xf32>
func.func @named(%x: !t, %packed: tensor<2x1x2xf32>) -> tensor<2x1x2xf32> {
  %0 = linalg.matmul_transpose_a ins(%x, %x : !t, !t) outs(%x : !t) -> !t
  %1 = "linalg.matmul_transpose_b"(%0, %x, %x) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: f32, %b: f32, %c: f32):
    %product = arith.mulf %a, %b : f32
    %sum = arith.addf %c, %product : f32
    linalg.yield %sum : f32
  }) : (!t, !t, !t) -> !t
  %2 = linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>} ins(%1, %x : !t, !t) outs(%x : !t) -> !t
  %3 = linalg.elemwise_unary ins(%2 : !t) outs(%x : !t) -> !t
  %4 = linalg.map ins(%3, %x : !t, !t) outs(%x : !t) (%a: f32, %b: f32) {
    %least = arith.minf %a, %b : f32
    linalg.yield %least : f32
  }
  %5 = tensor.pack %4 inner_dims_pos = [1] inner_tiles = [2] into %packed : !t -> tensor<2x1x2xf32>
  return %5 : tensor<2x1x2xf32>
}

// CHECK-LABEL: @converting_fill
// CHECK: %[[REAL:.*]] = arith.sitofp %arg0 : i32 to f32
// CHECK: linalg.fill ins(%[[REAL]] : f32)
func.func @converting_fill(%value: i32, %x: !t) -> !t {
  %0 = linalg.fill ins(%value : i32) outs(%x : !t) -> !t
  return %0 : !t
}

// Strings and attribute names are not ops.
// CHECK-LABEL: @lookalikes
// CHECK-SAME: {arith.maxf, note = "func @f tosa.div %x"}
func.func @lookalikes() attributes {arith.maxf, note = "func @f tosa.div %x"} {
  return
}
