// pipeline: builtin.module(func.func(tosa-optional-decompositions))
// shows: holds under.* accumulation-order=any
func.func @f(%x: tensor<1x1x3x1xf32>, %w: tensor<1x1x3x1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, -2, -2>, stride = array<i64: 1, 1>}
      : (tensor<1x1x3x1xf32>, tensor<1x1x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %y : tensor<1x1x1x1xf32>
}
