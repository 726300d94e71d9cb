// pipeline: builtin.module(func.func(affine-loop-coalescing))
// shows: an affine divisor must be positive
func.func @f(%m: memref<index>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %size = index.and %n, %c1
  scf.for %i = %c0 to %size step %c1 {
    scf.for %j = %c0 to %c4 step %size {
      memref.store %j, %m[] : memref<index>
    }
  }
  return
}
