// pipeline: builtin.module(func.func(tosa-reduce-transposes))
// shows: 'tosa-reduce-transposes' crashed
func.func @f() -> tensor<3x2xi1> {
  %x = "tosa.const"() <{values = dense<[[true, false, true], [false, false, true]]> : tensor<2x3xi1>}> : () -> tensor<2x3xi1>
  %y = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi1>) -> tensor<3x2xi1>
  return %y : tensor<3x2xi1>
}
