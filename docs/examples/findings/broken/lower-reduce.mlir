// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: wrote invalid IR.*'tensor.expand_shape' op
func.func @f(%x: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %y = tosa.reduce_product %x {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
