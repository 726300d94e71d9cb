// PadOp::fold drops a pad that adds nothing.
// forall rank in 1..3
!T = i8 // forall in i8, f32
!X = tensor<?x?x!T>
!C = tensor<1x!T>
#p = dense<0> : tensor<4xindex> // forall
// where: #p == 0 and same_type(%x, %r)

func.func @src(%x: !X, %c: !C) -> !X {
  %p = tosa.const_shape {values = #p} : () -> !tosa.shape<4>
  %r = tosa.pad %x, %p, %c : (!X, !tosa.shape<4>, !C) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !C) -> !X {
  return %x : !X
}
