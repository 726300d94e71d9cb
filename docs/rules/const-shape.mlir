// ConstShapeOp::fold gives the attribute, so two equal shapes become one.
// forall rank in 1..3
!X = tensor<?x?xf32>
#a = dense<1> : tensor<2xindex> // forall
#b = dense<1> : tensor<2xindex> // forall
// where: #a == #b

func.func @src(%x: !X) -> !X {
  %s = tosa.const_shape {values = #a} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %s : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %s = tosa.const_shape {values = #b} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %s : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}
