// pipeline: builtin.module(func.func(tosa-narrow-i64-to-i32))
// shows: is -?[0-9]{10,} before and -?[0-9]{1,10} after
func.func @f(%x: tensor<2xi64>) -> tensor<2xi64> {
  %0 = tosa.reverse %x {axis = 0 : i32} : (tensor<2xi64>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}
