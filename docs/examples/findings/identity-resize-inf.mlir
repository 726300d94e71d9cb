// pipeline: builtin.module(canonicalize)
// shows: is NaN before and inf after
func.func @f() -> tensor<1x2x1x1xf32> {
  %x = "tosa.const"() <{values = dense<0x7F800000> : tensor<1x2x1x1xf32>}> : () -> tensor<1x2x1x1xf32>
  %scale = tosa.const_shape {values = dense<[1, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.resize %x, %scale, %none, %none {mode = BILINEAR}
      : (tensor<1x2x1x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x1x1xf32>
  return %y : tensor<1x2x1x1xf32>
}
