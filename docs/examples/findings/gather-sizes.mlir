// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: has shape \[1, [0-9]+, 3\] before and|undefined at 'linalg.generic': the operands' sizes must agree
func.func @f(%values: tensor<?x2x3xi32>, %indices: tensor<1x?xi32>) -> tensor<1x?x?xi32> {
  %y = tosa.gather %values, %indices : (tensor<?x2x3xi32>, tensor<1x?xi32>) -> tensor<1x?x?xi32>
  return %y : tensor<1x?x?xi32>
}
