// pipeline: builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
// shows: the buffer of argument 0 at
func.func @f(%x: memref<3x3xi32>) {
  affine.for %i = 1 to 3 {
    affine.for %j = 0 to 2 {
      %value = affine.load %x[%i - 1, %j + 1] : memref<3x3xi32>
      affine.store %value, %x[%i, %j] : memref<3x3xi32>
    }
  }
  return
}
