// pipeline: builtin.module(transform-interpreter)
// shows: a slice must be in bounds
func.func @f(%x: memref<?xi32>, %window: memref<?xi32>, %y: memref<4xi32>) {
  linalg.conv_1d ins(%x, %window : memref<?xi32>, memref<?xi32>) outs(%y : memref<4xi32>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %conv = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %conv tile_sizes [2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
