// pipeline: builtin.module(func.func(tosa-reduce-transposes))
// shows: wrote invalid IR.*'tosa.negate' op operand #1
func.func @f(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %zp = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %t = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %n = tosa.negate %t, %zp, %zp : (tensor<3x2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3x2xi32>
  %y = tosa.transpose %n {perms = array<i32: 1, 0>} : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
