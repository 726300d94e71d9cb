// pipeline: builtin.module(transform-interpreter)
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%a: tensor<1x2xi32>, %b: tensor<2x1xi32>, %init: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %zero = arith.constant 0 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%init : tensor<1x1xi32>) -> tensor<1x1xi32>
  %y = linalg.matmul ins(%a, %b : tensor<1x2xi32>, tensor<2x1xi32>) outs(%zeros : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %y : tensor<1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.fuse %matmul tile_sizes [0, 0, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
