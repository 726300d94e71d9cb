// pipeline: builtin.module(linalg-fold-unit-extent-dims)
// shows: before and poison after
func.func @f(%v: tensor<1x2xi32>, %m: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(u, i) -> (u, i)>, affine_map<(u, i) -> (i, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%v : tensor<1x2xi32>) outs(%m : tensor<2x2xi32>) {
  ^bb0(%x: i32, %o: i32):
    %s = arith.addi %x, %o : i32
    linalg.yield %s : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
