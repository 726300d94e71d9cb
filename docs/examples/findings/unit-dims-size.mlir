// pipeline: builtin.module(linalg-fold-unit-extent-dims)
// shows: undefined at 'linalg.generic': the operands' sizes must agree
func.func @f(%x: tensor<1x?xf32>, %n: index) -> tensor<?x4xf32> {
  %one = arith.constant dense<1.0> : tensor<1xf32>
  %init = tensor.empty(%n) : tensor<?x4xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j + k)>, affine_map<(i, j, k) -> (k)>,
                                        affine_map<(i, j, k) -> (i, j)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %one : tensor<1x?xf32>, tensor<1xf32>) outs(%init : tensor<?x4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}
