// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is 1 before and 0 after
// shows: = \[-inf, -3\.4028235e\+38\]
func.func @f(%x: tensor<2xf32>) -> tensor<i32> {
  %0 = tosa.argmax %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}
