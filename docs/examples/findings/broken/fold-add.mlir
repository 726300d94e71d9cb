// pipeline: builtin.module(canonicalize)
// exit: 3
// shows: cannot read it: elements literal type must have static shape
func.func @f() -> tensor<?xi32> {
  %x = "tosa.const"() <{values = dense<4> : tensor<2xi32>}> : () -> tensor<2xi32>
  %y = tosa.add %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
