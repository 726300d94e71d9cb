// pipeline: builtin.module(transform-interpreter)
// shows: a size must not be negative
func.func @f(%m: memref<3xi32>, %i: index, %pad: i32) -> vector<2xi32> {
  %v = vector.transfer_read %m[%i], %pad : memref<3xi32>, vector<2xi32>
  return %v : vector<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield
  }
}
