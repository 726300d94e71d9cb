// pipeline: builtin.module(linalg-fuse-elementwise-ops)
// shows: undefined at 'linalg.generic': a parallel loop must not carry a dependence
func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %m: tensor<2x2xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xi32>) outs(%b : tensor<2xi32>) {
  ^bb0(%x: i32, %o: i32):
    %s = arith.addi %x, %o : i32
    linalg.yield %s : i32
  } -> tensor<2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%m, %p : tensor<2x2xi32>, tensor<2xi32>) outs(%c : tensor<2xi32>) {
  ^bb0(%w: i32, %x: i32, %acc: i32):
    %t = arith.muli %w, %x : i32
    %s = arith.addi %acc, %t : i32
    linalg.yield %s : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
