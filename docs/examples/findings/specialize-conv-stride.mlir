// pipeline: builtin.module(linalg-specialize-generic-ops)
// shows: at \[1\] is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%x: tensor<4xi32>, %w: tensor<2xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i * 2 + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x, %w : tensor<4xi32>, tensor<2xi32>) outs(%c : tensor<2xi32>) {
  ^bb0(%a: i32, %b: i32, %acc: i32):
    %m = arith.muli %a, %b : i32
    %s = arith.addi %acc, %m : i32
    linalg.yield %s : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
