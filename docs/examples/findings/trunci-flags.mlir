// pipeline: builtin.module(canonicalize)
// shows: before and poison after
func.func @f(%x: i32) -> i8 {
  %half = arith.trunci %x : i32 to i16
  %y = arith.trunci %half overflow<nuw> : i16 to i8
  return %y : i8
}
