// pipeline: builtin.module(canonicalize)
// shows: is true before and false after
func.func @f() -> tensor<i1> {
  %x = "tosa.const"() <{values = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %y = tosa.cast %x : (tensor<f32>) -> tensor<i1>
  return %y : tensor<i1>
}
