// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: wrote invalid IR.*incorrect number of dynamic sizes
func.func @f(%values: tensor<1x2x3xi32>, %indices: tensor<1x4xi32>) -> tensor<1x?x3xi32> {
  %y = tosa.gather %values, %indices : (tensor<1x2x3xi32>, tensor<1x4xi32>) -> tensor<1x?x3xi32>
  return %y : tensor<1x?x3xi32>
}
