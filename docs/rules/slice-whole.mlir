// SliceOp::fold drops a slice whose static type is that of its operand.
// forall rank in 1..3
!X = tensor<?x?xf32>
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
// where: same_type(%x, %r) and static(%x)

func.func @src(%x: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %r = tosa.slice %x, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
