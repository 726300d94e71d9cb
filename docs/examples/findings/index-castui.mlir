// pipeline: builtin.module(canonicalize)
// shows: is [0-9]{1,3} before and -?[0-9]+ after
func.func @f(%x: index) -> index {
  %small = arith.index_castui %x : index to i8
  %y = arith.index_castui %small : i8 to index
  return %y : index
}
