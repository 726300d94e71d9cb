// pipeline: builtin.module(func.func(tosa-to-tensor))
// shows: wrote invalid IR.*size mismatch
func.func @f(%x: tensor<4xi32>) -> tensor<?xi32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.slice %x, %start, %size : (tensor<4xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
