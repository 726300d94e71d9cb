// pipeline: builtin.module(canonicalize)
// shows: wrote invalid IR, in fold tosa.reverse
func.func @f(%x: tensor<1xi32>) -> tensor<?xi32> {
  %y = tosa.reverse %x {axis = 0 : i32} : (tensor<1xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
