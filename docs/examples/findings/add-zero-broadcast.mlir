// pipeline: builtin.module(canonicalize)
// shows: has shape \[3\] before and \[1\] after
func.func @f(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c = "tosa.const"() <{values = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = tosa.add %x, %c : (tensor<?xi32>, tensor<3xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
