// pipeline: builtin.module(canonicalize)
// shows: is 544 before and 32 after
func.func @f() -> tensor<2xi32> {
  %a = "tosa.const"() <{values = dense<17> : tensor<2xi8>}> : () -> tensor<2xi8>
  %b = "tosa.const"() <{values = dense<32> : tensor<2xi8>}> : () -> tensor<2xi8>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %shift : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
