// ReshapeOp::fold skips the first of two reshapes.
// forall rank in 1..3
!X = tensor<?x?xf32>
#a = dense<1> : tensor<2xindex> // forall
#b = dense<1> : tensor<2xindex> // forall

func.func @src(%x: !X) -> !X {
  %a = tosa.const_shape {values = #a} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = #b} : () -> !tosa.shape<2>
  %0 = tosa.reshape %x, %a : (!X, !tosa.shape<2>) -> !X
  %r = tosa.reshape %0, %b : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %b = tosa.const_shape {values = #b} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %b : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}
