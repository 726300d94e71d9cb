// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: at \[0, 0, 0, 0\] is 0 before and -[0-9]+ after
func.func @f(%x: tensor<1x1x2x1xi8>) -> tensor<1x1x4x1xi32> {
  %s = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %o = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %x, %s, %o, %b {mode = BILINEAR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  return %0 : tensor<1x1x4x1xi32>
}
