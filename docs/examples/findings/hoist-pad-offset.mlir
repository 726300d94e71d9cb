// pipeline: builtin.module(transform-interpreter)
// shows: a slice must be in bounds
func.func @f(%x: tensor<3x2xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %sums = linalg.reduce { arith.addi } ins(%x : tensor<3x2xi32>) outs(%init : tensor<3xi32>) dimensions = [1]
  return %sums : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %reduce = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %rows, %columns = transform.structured.tile_using_for %reduce tile_sizes [2, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %padded, %pads, %copy = transform.structured.pad %tiled
        {padding_values = [0 : i32, 0 : i32], padding_dimensions = [0], copy_back_op = "none"}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %pad = transform.get_producer_of_operand %padded[1] : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %columns : !transform.any_op
    %hoisted = transform.structured.hoist_pad %pad by 1 loops : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
