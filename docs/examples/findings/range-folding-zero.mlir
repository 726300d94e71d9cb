// pipeline: builtin.module(scf-for-loop-range-folding)
// shows: undefined at 'scf.for': a loop's step must be positive
// shows: severity: wrong-result
func.func @f(%m: memref<1xindex>, %factor: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %j = arith.muli %i, %factor : index
    memref.store %j, %m[%c0] : memref<1xindex>
  }
  return
}
