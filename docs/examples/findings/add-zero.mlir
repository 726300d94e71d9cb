// pipeline: builtin.module(canonicalize)
// shows: is \+0\.0 before and -0\.0 after
// shows: holds under.* signed-zero=ignored
func.func @f(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %sum = tosa.add %x, %zero : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %sum : tensor<2x3xf32>
}
