// TileOp::fold drops a tile whose multiples are all 1.
// forall rank in 1..3
!X = tensor<?x?xf32>
#m = dense<1> : tensor<2xindex> // forall
// where: #m == 1 and same_type(%x, %r)

func.func @src(%x: !X) -> !X {
  %m = tosa.const_shape {values = #m} : () -> !tosa.shape<2>
  %r = tosa.tile %x, %m : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
