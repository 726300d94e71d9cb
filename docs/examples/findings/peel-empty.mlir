// pipeline: builtin.module(scf-for-loop-peeling{peel-front=true})
// shows: result 0 is 0 before and 1 after
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c0) -> index {
    %next = arith.addi %count, %c1 : index
    scf.yield %next : index
  }
  return %trips : index
}
