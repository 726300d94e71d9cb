func.func @add_zero(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
