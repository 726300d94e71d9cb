// pipeline: builtin.module(canonicalize)
// shows: before and poison after
// shows: severity: huge-index
func.func @f(%x: index) -> index {
  %odd = affine.apply affine_map<()[x] -> (x mod 2)>()[%x]
  %y = affine.apply affine_map<()[odd] -> (odd * 2)>()[%odd]
  return %y : index
}
