// A convolution and a ReLU6.
func.func @model(%image: tensor<1x8x8x1xf32>) -> tensor<1x7x7x2xf32> {
  %weights = "tosa.const"() {values = dense<[[[[1.0], [-1.0]], [[1.0], [-1.0]]], [[[1.0], [1.0]], [[-1.0], [-1.0]]]]> : tensor<2x2x2x1xf32>} : () -> tensor<2x2x2x1xf32>
  %bias = "tosa.const"() {values = dense<[0.5, 0.25]> : tensor<2xf32>} : () -> tensor<2xf32>
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %edges = tosa.conv2d %image, %weights, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x8x8x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x7x7x2xf32>
  %relu = tosa.clamp %edges {min_val = 0.0 : f32, max_val = 0x7F800000 : f32} : (tensor<1x7x7x2xf32>) -> tensor<1x7x7x2xf32>
  %capped = tosa.clamp %relu {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<1x7x7x2xf32>) -> tensor<1x7x7x2xf32>
  return %capped : tensor<1x7x7x2xf32>
}
