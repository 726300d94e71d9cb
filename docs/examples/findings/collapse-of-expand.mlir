// pipeline: builtin.module(canonicalize)
// shows: a size must not be negative
// shows: severity: huge-index
func.func @f(%x: tensor<?xi8>, %a: index, %b: index) -> tensor<?x?xi8> {
  %wide = tensor.expand_shape %x [[0, 1, 2]] output_shape [%a, %b, 64] : tensor<?xi8> into tensor<?x?x64xi8>
  %y = tensor.collapse_shape %wide [[0], [1, 2]] : tensor<?x?x64xi8> into tensor<?x?xi8>
  return %y : tensor<?x?xi8>
}
