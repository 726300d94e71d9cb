// pipeline: builtin.module(func.func(tosa-convert-integer-type-to-signless))
// shows: is [12][0-9]{2}\.0 before and -[0-9]{1,3}\.0 after
func.func @f(%x: tensor<2xi8>) -> tensor<2xf32> {
  %zm = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zs = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zi = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zo = "tosa.const"() <{values = dense<128> : tensor<1xui8>}> : () -> tensor<1xui8>
  %0 = tosa.rescale %x, %zm, %zs, %zi, %zo {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>) -> tensor<2xui8>
  %1 = tosa.cast %0 : (tensor<2xui8>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
