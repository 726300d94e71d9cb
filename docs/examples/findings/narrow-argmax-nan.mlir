// pipeline: builtin.module(func.func(tosa-narrow-i64-to-i32))
// shows: is (0 before and 1|1 before and 0) after
// shows: NaN
func.func @f(%x: tensor<2xf32>) -> tensor<i64> {
  %y = tosa.argmax %x {axis = 0 : i32, nan_mode = IGNORE} : (tensor<2xf32>) -> tensor<i64>
  return %y : tensor<i64>
}
