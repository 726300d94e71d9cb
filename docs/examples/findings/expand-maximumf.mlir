// pipeline: builtin.module(arith-expand)
// shows: is \+0\.0 before and -0\.0 after
func.func @f(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b : f32
  return %r : f32
}
