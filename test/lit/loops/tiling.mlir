// Tiled, bufferized and lowered loop nests are proved at any size.

// RUN: split-file %s %t && cd %t
// DEFINE: %{tile} = mlir-opt matmul.mlir --transform-preload-library=transform-library-paths=tile.mlir --transform-interpreter
// RUN: %{tile} -o tiled.mlir
// RUN: tosa-tv matmul.mlir tiled.mlir | FileCheck %s
// RUN: mlir-opt tiled.mlir --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops -o loops.mlir
// RUN: tosa-tv matmul.mlir loops.mlir | FileCheck %s
// RUN: mlir-opt matmul.mlir --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-parallel-loops -o parallel.mlir
// RUN: tosa-tv matmul.mlir parallel.mlir | FileCheck %s
// RUN: %{tile} --scf-for-loop-peeling -o peeled.mlir
// RUN: tosa-tv matmul.mlir peeled.mlir --function large | FileCheck %s --check-prefix=PEELED

// CHECK: @large: proved
// CHECK: @dynamic: proved
// PEELED: @large: proved

//--- matmul.mlir
func.func @large(%a: tensor<1000x500xf32>, %b: tensor<500x700xf32>, %c: tensor<1000x700xf32>) -> tensor<1000x700xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<1000x500xf32>, tensor<500x700xf32>) outs(%c : tensor<1000x700xf32>) -> tensor<1000x700xf32>
  return %r : tensor<1000x700xf32>
}
func.func @dynamic(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
//--- tile.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loops:3 = transform.structured.tile_using_for %ops tile_sizes [32, 32, 64]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
