// pipeline: builtin.module(func.func(affine-loop-fusion{mode=producer}))
// shows: the buffer of argument 1 at
func.func @f(%x: memref<8xi32>, %y: memref<4xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 8 {
    %old = affine.load %x[%i] : memref<8xi32>
    %new = arith.addi %old, %one : i32
    affine.store %new, %x[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 4 {
    %value = affine.load %x[%i] : memref<8xi32>
    affine.store %value, %y[%i] : memref<4xi32>
  }
  return
}
