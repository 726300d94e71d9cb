// pipeline: builtin.module(func.func(affine-loop-coalescing))
// shows: refuted
// shows: argument 0: index = -
func.func @f(%m: index, %n: index, %count: memref<i8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i8
  scf.for %i = %c0 to %m step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      memref.store %one, %count[] : memref<i8>
    }
  }
  return
}
