// pipeline: builtin.module(math-expand-ops{ops=clampf})
// shows: is 2\.0 before and 5\.0 after
func.func @f() -> f32 {
  %x = arith.constant 2.0 : f32
  %low = arith.constant 1.0 : f32
  %high = arith.constant 5.0 : f32
  %y = math.clampf %x to [%low, %high] : f32
  return %y : f32
}
