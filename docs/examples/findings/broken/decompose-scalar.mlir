// pipeline: builtin.module(linalg-specialize-generic-ops)
// shows: crashed, in DecomposeProjectedPermutation
func.func @f(%x: tensor<2xi32>, %s: i32) -> tensor<2xi32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%x, %s : tensor<2xi32>, i32) outs(%x : tensor<2xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %m = arith.minsi %a, %b : i32
    linalg.yield %m : i32
  } -> tensor<2xi32>
  return %y : tensor<2xi32>
}
