// pipeline: builtin.module(canonicalize)
// shows: has shape \[1\] before and \[2\] after
func.func @f(%a: tensor<?xi32>, %dst: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %n = tensor.dim %a, %c0 : tensor<?xi32>
  %tiles = arith.divui %n, %c2 : index
  %e = tensor.empty(%tiles) : tensor<?x2xi32>
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<?xi32> -> tensor<?x2xi32>
  %r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %dst : tensor<?x2xi32> -> tensor<?xi32>
  return %r : tensor<?xi32>
}
