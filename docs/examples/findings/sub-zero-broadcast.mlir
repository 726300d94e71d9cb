// pipeline: builtin.module(canonicalize)
// shows: has shape \[3\] before and \[1\] after
func.func @f(%x: tensor<?xi32>) -> tensor<?xi32> {
  %zeros = "tosa.const"() <{values = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
  %y = tosa.sub %x, %zeros : (tensor<?xi32>, tensor<3xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
