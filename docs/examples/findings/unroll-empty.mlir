// pipeline: builtin.module(func.func(affine-loop-unroll{unroll-factor=4}))
// shows: result 0 is 0 before and [1-3] after
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = affine.for %i = 0 to %n iter_args(%count = %c0) -> index {
    %next = arith.addi %count, %c1 : index
    affine.yield %next : index
  }
  return %trips : index
}
