// pipeline: builtin.module(transform-interpreter)
// shows: an active lane must be in bounds
// shows: severity: huge-index
func.func @f(%m: memref<3xi32>, %i: index, %pad: i32) -> vector<2xi32> {
  %v = vector.transfer_read %m[%i], %pad : memref<3xi32>, vector<2xi32>
  return %v : vector<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "vector-transfer"
    } : !transform.any_op
    transform.yield
  }
}
