// pipeline: builtin.module(linalg-block-pack-matmul{block-factors=2,2,2})
// shows: is -0\.0 before and \+0\.0 after
func.func @f(%a: tensor<2x1xf32>, %b: tensor<1x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x1xf32>, tensor<1x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
