// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is [0-9]+ before and [0-9]+ after
func.func @f(%x: tensor<1xf32>) -> tensor<1xui8> {
  %y = tosa.cast %x : (tensor<1xf32>) -> tensor<1xui8>
  return %y : tensor<1xui8>
}
