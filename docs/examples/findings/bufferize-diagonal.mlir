// pipeline: builtin.module(one-shot-bufferize{bufferize-function-boundaries})
// shows: is 7 before and poison after
func.func @f(%x: tensor<2xi32>) -> tensor<2x2xi32> {
  %sevens = arith.constant dense<7> : tensor<2x2xi32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%sevens : tensor<2x2xi32>) {
  ^bb0(%a: i32, %out: i32):
    linalg.yield %a : i32
  } -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}
