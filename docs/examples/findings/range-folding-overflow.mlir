// pipeline: builtin.module(scf-for-loop-range-folding)
// shows: a loop's step must be positive
// shows: severity: huge-index
func.func @f(%m: memref<1xindex>, %step: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c1 step %step {
    %j = arith.muli %i, %c2 : index
    memref.store %j, %m[%c0] : memref<1xindex>
  }
  return
}
