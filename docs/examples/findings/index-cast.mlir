// pipeline: builtin.module(canonicalize)
// shows: is -?[0-9]{1,5} before and -?[0-9]{5,} after
func.func @f(%i: index) -> index {
  %n = arith.index_cast %i : index to i16
  %r = arith.index_cast %n : i16 to index
  return %r : index
}
