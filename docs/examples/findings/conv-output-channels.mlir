// pipeline: builtin.module(func.func(tosa-to-linalg-named))
// shows: undefined at 'linalg.generic': the operands' sizes must agree
func.func @f(%x: tensor<1x1x1x3xi8>, %w: tensor<2x1x1x3xi8>, %bias: tensor<2xi32>) -> tensor<1x1x1x?xi32> {
  %zp = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.conv2d %x, %w, %bias, %zp, %zp
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x3xi8>, tensor<2x1x1x3xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x?xi32>
  return %y : tensor<1x1x1x?xi32>
}
