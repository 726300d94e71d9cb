// pipeline: builtin.module(func.func(affine-super-vectorize{virtual-vector-size=2}))
// shows: at \[5\] is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%m: memref<6xi32>) {
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to 5 {
    affine.store %seven, %m[%i] : memref<6xi32>
  }
  return
}
