// ResizeOp::fold drops a resize with a scale of 1, no offset and no border.
!T = f32 // forall in f32, f16, i8, i32
#mode = #tosa.resize_mode<BILINEAR> // forall
!X = tensor<?x?x?x?x!T>
#scale = dense<1> : tensor<4xindex> // forall
#offset = dense<0> : tensor<2xindex> // forall
#border = dense<0> : tensor<2xindex> // forall
// where: #scale[0] == #scale[1] and #scale[2] == #scale[3] and #offset == 0 and #border == 0
// where: same_type(%x, %r)

func.func @src(%x: !X) -> !X {
  %scale = tosa.const_shape {values = #scale} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = #offset} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = #border} : () -> !tosa.shape<2>
  %r = "tosa.resize"(%x, %scale, %offset, %border) <{mode = #mode}>
      : (!X, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
