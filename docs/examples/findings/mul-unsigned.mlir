// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%a: tensor<1xui8>, %b: tensor<1xui8>) -> tensor<1xi32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.mul %a, %b, %shift : (tensor<1xui8>, tensor<1xui8>, tensor<1xi8>) -> tensor<1xi32>
  return %y : tensor<1xi32>
}
