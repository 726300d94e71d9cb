// pipeline: builtin.module(arith-expand{include-f8e8m0})
// shows: is 4\.0 before and 2\.0 after
func.func @f(%x: f32) -> f8E8M0FNU {
  %r = arith.truncf %x : f32 to f8E8M0FNU
  return %r : f8E8M0FNU
}
