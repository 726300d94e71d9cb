// pipeline: builtin.module(transform-interpreter)
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%start: vector<2xi32>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%v = %start) -> vector<2xi32> {
    %first = vector.extract %v[0] : i32 from vector<2xi32>
    %twice = arith.addi %first, %first : i32
    %next = vector.broadcast %twice : i32 to vector<2xi32>
    scf.yield %next : vector<2xi32>
  }
  return %end : vector<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.structured.hoist_redundant_vector_broadcasts %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
