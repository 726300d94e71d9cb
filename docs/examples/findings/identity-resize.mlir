// pipeline: builtin.module(canonicalize)
// shows: is 2 before and 1 after
func.func @f(%x: tensor<1x2x2x1xi8>) -> tensor<1x2x2x1xi8> {
  %scale = tosa.const_shape {values = dense<[2, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %x, %scale, %none, %none {mode = BILINEAR}
      : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xi8>
  return %y : tensor<1x2x2x1xi8>
}
