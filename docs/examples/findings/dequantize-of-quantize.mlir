// pipeline: builtin.module(canonicalize)
// shows: refuted: result 0 is .* before and .* after
!half_steps = !quant.uniform<i8:f32, 0.5>
func.func @f(%x: f32) -> f32 {
  %stored = quant.qcast %x : f32 to !half_steps
  %rounded = quant.dcast %stored : !half_steps to f32
  return %rounded : f32
}
