// ReshapeOp::fold gives a constant the new shape, and keeps the order of its elements.
!X = tensor<2x3xf32>
!R = tensor<3x2xf32>
#a = dense<1.0> : !X // forall
#r = dense<1.0> : !R // is #a

func.func @src() -> !R {
  %c = "tosa.const"() <{values = #a}> : () -> !X
  %s = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %c, %s : (!X, !tosa.shape<2>) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}
