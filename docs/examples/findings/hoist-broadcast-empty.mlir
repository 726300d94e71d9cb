// pipeline: builtin.module(transform-interpreter)
// shows: result 0 at \[1\] is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%start: vector<2xi32>, %n: index) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%v = %start) -> vector<2xi32> {
    %first = vector.extract %v[0] : i32 from vector<2xi32>
    %odd = arith.ori %first, %one : i32
    %next = vector.broadcast %odd : i32 to vector<2xi32>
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
