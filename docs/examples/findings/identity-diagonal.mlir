// pipeline: builtin.module(canonicalize)
// shows: at \[(0, 1|1, 0)\] is 7 before
func.func @f(%x: tensor<2x2xi32>, %init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %seven = arith.constant 7 : i32
  %sevens = linalg.fill ins(%seven : i32) outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2x2xi32>) outs(%sevens : tensor<2x2xi32>) {
  ^bb0(%a: i32, %out: i32):
    linalg.yield %a : i32
  } -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}
