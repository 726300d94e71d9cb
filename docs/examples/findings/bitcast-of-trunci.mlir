// pipeline: builtin.module(transform-interpreter)
// shows: before and poison after
func.func @f(%x: vector<4xi16>) -> vector<1xi32> {
  %bytes = arith.trunci %x : vector<4xi16> to vector<4xi8>
  %word = vector.bitcast %bytes : vector<4xi8> to vector<1xi32>
  return %word : vector<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}
