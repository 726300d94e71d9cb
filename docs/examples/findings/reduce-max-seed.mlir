// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is -inf before and -3\.4028235e\+38 after
func.func @f(%x: tensor<2xf32>) -> tensor<1xf32> {
  %0 = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
