// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: undefined at 'linalg.generic': the operands' sizes must agree
func.func @f(%x: tensor<?xi8>, %multiplier: tensor<1xi32>) -> tensor<?xi8> {
  %shift = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.rescale %x, %multiplier, %shift, %zp, %zp
      {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<?xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<?xi8>
  return %y : tensor<?xi8>
}
