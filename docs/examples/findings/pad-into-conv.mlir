// pipeline: builtin.module(canonicalize)
// shows: is NaN before and \+0\.0 after
// shows: holds under.* conv-padding=multiply
func.func @conv(%x: tensor<1x1x2x1xf32>, %w: tensor<1x1x3x1xf32>) -> tensor<1x1x2x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %bias = "tosa.const"() <{values = dense<-0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %amounts = tosa.const_shape {values = dense<[0, 0, 0, 0, 1, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %padded = tosa.pad %x, %amounts, %zero : (tensor<1x1x2x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x1x4x1xf32>
  %y = tosa.conv2d %padded, %w, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x4x1xf32>, tensor<1x1x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x2x1xf32>
  return %y : tensor<1x1x2x1xf32>
}
