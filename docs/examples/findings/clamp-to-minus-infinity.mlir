// pipeline: builtin.module(canonicalize)
// shows: is -inf before and
func.func @f(%x: tensor<f32>) -> tensor<f32> {
  %y = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0xFF800000 : f32} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
