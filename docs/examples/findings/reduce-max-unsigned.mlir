// pipeline: builtin.module(func.func(tosa-layerwise-constant-fold))
// shows: is 200 before and 3 after
func.func @f() -> tensor<1xui8> {
  %x = "tosa.const"() <{values = dense<[3, 200]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %y = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2xui8>) -> tensor<1xui8>
  return %y : tensor<1xui8>
}
