// pipeline: builtin.module(resolve-shaped-type-result-dims)
// shows: is [1-9][0-9]* before and 0 after
func.func @f(%x: tensor<2xi32>, %init: tensor<?x2xi32>) -> index {
  %c0 = arith.constant 0 : index
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%init : tensor<?x2xi32>) {
  ^bb0(%a: i32, %out: i32):
    linalg.yield %a : i32
  } -> tensor<?x2xi32>
  %rows = tensor.dim %y, %c0 : tensor<?x2xi32>
  return %rows : index
}
