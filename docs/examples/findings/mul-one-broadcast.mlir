// pipeline: builtin.module(canonicalize)
// shows: has shape \[3\] before and \[1\] after
func.func @f(%x: tensor<?xi32>) -> tensor<?xi32> {
  %ones = "tosa.const"() <{values = dense<1> : tensor<3xi32>}> : () -> tensor<3xi32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.mul %x, %ones, %shift : (tensor<?xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
