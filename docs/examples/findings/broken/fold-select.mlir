// pipeline: builtin.module(canonicalize)
// shows: wrote invalid IR, in fold tosa.select
func.func @f(%p: tensor<2xi1>, %x: tensor<2xi32>) -> tensor<?xi32> {
  %y = tosa.select %p, %x, %x : (tensor<2xi1>, tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
