// pipeline: builtin.module(canonicalize)
// shows: is -[0-9]+ before and 0 after
func.func @f(%a: index) -> (index, index) {
  %r:2 = affine.delinearize_index %a into (1, 4) : index, index
  return %r#0, %r#1 : index, index
}
