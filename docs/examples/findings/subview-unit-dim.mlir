// pipeline: builtin.module(fold-memref-alias-ops)
// shows: is 1\.0 before and \+0\.0 after
// shows: except \[0, 1, 0, 0\] = 1\.0$
func.func @f(%arg0: memref<?x?x?x?xf32, strided<[?, ?, ?, ?], offset: ?>>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[0, 0, 0, 0] [1, 3, 1, 2] [1, 1, 1, 1] : memref<?x?x?x?xf32, strided<[?, ?, ?, ?], offset: ?>> to memref<1x3x2xf32, strided<[?, ?, ?], offset: ?>>
  %0 = memref.load %subview[%c0, %c1, %c0] : memref<1x3x2xf32, strided<[?, ?, ?], offset: ?>>
  return %0 : f32
}
