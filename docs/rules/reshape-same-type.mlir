// ReshapeOp::fold drops a reshape to the same type, with at most one dynamic size.
// forall rank in 1..2
!X = tensor<?x?xf32>
#s = dense<1> : tensor<2xindex> // forall
// where: same_type(%x, %r) and sum(static(%x)) >= rank - 1

func.func @src(%x: !X) -> !X {
  %s = tosa.const_shape {values = #s} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %s : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
