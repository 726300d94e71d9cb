// pipeline: builtin.module(transform-interpreter)
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%m: memref<1xi32>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<2xi32>
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%unused = %ones) -> vector<2xi32> {
    %old = vector.transfer_read %m[%c0], %pad : memref<1xi32>, vector<2xi32>
    %new = arith.addi %old, %ones : vector<2xi32>
    vector.transfer_write %new, %m[%c0] : vector<2xi32>, memref<1xi32>
    scf.yield %new : vector<2xi32>
  }
  return %last : vector<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.structured.hoist_redundant_vector_transfers %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
