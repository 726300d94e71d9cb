// pipeline: builtin.module(func.func(tosa-to-linalg))
// options: --execute
// exit: 3
// shows: differs when executed: .* is (\+0\.0|NaN) before and -?inf after
func.func @f() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = "tosa.const"() <{values = dense<[[[0.0, 0x7F800000]]]> : tensor<1x1x2xf32>}> : () -> tensor<1x1x2xf32>
  %re, %im = tosa.rfft2d %x : (tensor<1x1x2xf32>) -> (tensor<1x1x2xf32>, tensor<1x1x2xf32>)
  %y = tensor.extract %im[%c0, %c0, %c1] : tensor<1x1x2xf32>
  return %y : f32
}
