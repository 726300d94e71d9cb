// pipeline: builtin.module(canonicalize)
// shows: wrote invalid IR, in fold tosa.transpose
func.func @f(%x: tensor<2xi32>) -> tensor<?xi32> {
  %y = tosa.transpose %x {perms = array<i32: 0>} : (tensor<2xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
