// pipeline: builtin.module(canonicalize)
// shows: is -[0-9]+ before and [0-3] after
func.func @f(%a: index, %b: index) -> index {
  %r = affine.linearize_index disjoint [%a, %b] by (1, 4) : index
  return %r : index
}
