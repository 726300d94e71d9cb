// pipeline: builtin.module(canonicalize)
// shows: `after` is undefined
func.func @f(%x: tensor<?x2x2xi32>, %init: tensor<?x4xi32>) -> tensor<1x3xi32> {
  %rows = linalg.unpack %x inner_dims_pos = [1] inner_tiles = [2] into %init : tensor<?x2x2xi32> -> tensor<?x4xi32>
  %y = tensor.extract_slice %rows[0, 0] [1, 3] [1, 1] : tensor<?x4xi32> to tensor<1x3xi32>
  return %y : tensor<1x3xi32>
}
