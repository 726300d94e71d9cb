func.func @add_zero(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sum = tosa.add %x, %zero : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  return %sum : tensor<4xf32>
}
