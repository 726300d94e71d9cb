// pipeline: builtin.module(canonicalize)
// shows: is true before and false after
func.func @f() -> tensor<i1> {
  %a = "tosa.const"() <{values = dense<200> : tensor<ui8>}> : () -> tensor<ui8>
  %b = "tosa.const"() <{values = dense<3> : tensor<ui8>}> : () -> tensor<ui8>
  %y = tosa.greater_equal %a, %b : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
  return %y : tensor<i1>
}
