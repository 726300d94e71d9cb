func.func @conv(%x: tensor<1x1x2x1xf32>, %w: tensor<1x1x3x1xf32>) -> tensor<1x1x2x1xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 1, 0] high[0, 0, 1, 0] {
  ^bb0(%n: index, %h: index, %i: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x1x2x1xf32> to tensor<1x1x4x1xf32>
  %init = arith.constant dense<0.0> : tensor<1x1x2x1xf32>
  %y = linalg.conv_2d_nhwc_fhwc ins(%padded, %w : tensor<1x1x4x1xf32>, tensor<1x1x3x1xf32>)
      outs(%init : tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32>
  return %y : tensor<1x1x2x1xf32>
}
