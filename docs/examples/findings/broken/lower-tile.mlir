// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: wrote invalid IR.*at most one target dimension
func.func @f(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %times = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.tile %x, %times : (tensor<?x?xi32>, !tosa.shape<2>) -> tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}
