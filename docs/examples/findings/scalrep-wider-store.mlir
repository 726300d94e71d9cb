// pipeline: builtin.module(func.func(affine-scalrep))
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%m: memref<3xi32>) {
  %fives = arith.constant dense<5> : vector<3xi32>
  %nine = arith.constant 9 : i32
  affine.vector_store %fives, %m[0] : memref<3xi32>, vector<3xi32>
  affine.store %nine, %m[0] : memref<3xi32>
  return
}
