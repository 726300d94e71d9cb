// pipeline: builtin.module(linalg-specialize-generic-ops)
// shows: at \[(0, 1|1, 0)\] is 0 before and 1 after
func.func @f(%init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%zeros : tensor<2x2xi32>) {
  ^bb0(%out: i32):
    linalg.yield %one : i32
  } -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}
