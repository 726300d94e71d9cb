// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: wrote invalid IR.*to match type of corresponding result
func.func @f(%x: tensor<2xi32>) -> tensor<?xi32> {
  %y = tosa.reverse %x {axis = 0 : i32} : (tensor<2xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
