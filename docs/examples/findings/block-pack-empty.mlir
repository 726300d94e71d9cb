// pipeline: builtin.module(linalg-block-pack-matmul{block-factors=2,2,2 mnk-padded-multiples=4,4,4})
// shows: undefined at 'affine.apply': an affine divisor must be positive
func.func @f(%a: tensor<4x4xi32>, %b: tensor<4x?xi32>, %c: tensor<4x?xi32>) -> tensor<4x?xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x4xi32>, tensor<4x?xi32>) outs(%c : tensor<4x?xi32>) -> tensor<4x?xi32>
  return %r : tensor<4x?xi32>
}
