// pipeline: builtin.module(canonicalize)
// shows: is 1\.0 before and -1\.0 after
func.func @f() -> tensor<2xf32> {
  %c = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %0 = tosa.cast %c : (tensor<2xi1>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
