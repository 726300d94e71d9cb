// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is [12][0-9]{2} before and -[0-9]{1,3} after
func.func @f(%x: tensor<2xui8>) -> tensor<2xi32> {
  %0 = tosa.cast %x : (tensor<2xui8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
