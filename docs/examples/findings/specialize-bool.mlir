// pipeline: builtin.module(linalg-specialize-generic-ops)
// shows: is false before and true after
func.func @f(%a: tensor<1x1xi1>, %b: tensor<1x1xi1>, %c: tensor<1x1xi1>) -> tensor<1x1xi1> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<1x1xi1>, tensor<1x1xi1>) outs(%c : tensor<1x1xi1>) {
  ^bb0(%x: i1, %y: i1, %acc: i1):
    %m = arith.muli %x, %y : i1
    %s = arith.addi %acc, %m : i1
    linalg.yield %s : i1
  } -> tensor<1x1xi1>
  return %r : tensor<1x1xi1>
}
