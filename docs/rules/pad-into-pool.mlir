// FoldPadToTensorOp makes a pad with the least finite value part of a pool.
!T = f32 // forall in f32, i8
#nan = #tosa.nan_mode<PROPAGATE> // forall
!X = tensor<?x?x?x?x!T>
#kernel = array<i64: 1, 1> // forall
#stride = array<i64: 1, 1> // forall
#pad = array<i64: 0, 0, 0, 0> // forall
!C = tensor<1x!T>
#c = dense<0.0> : !C // forall
#p = dense<0> : tensor<8xindex> // forall
#both = array<i64: 0, 0, 0, 0> // is each d < 4: #pad[d] + #p[d + 2]
// where: #p[0] == 0 and #p[1] == 0 and #p[6] == 0 and #p[7] == 0 and #both <= 8192
// where: #c == least(!T) and each d < 4: #both[d] < #kernel[d / 2]

func.func @src(%x: !X) -> !X {
  %c = "tosa.const"() <{values = #c}> : () -> !C
  %p = tosa.const_shape {values = #p} : () -> !tosa.shape<8>
  %0 = tosa.pad %x, %p, %c : (!X, !tosa.shape<8>, !C) -> !X
  %r = "tosa.max_pool2d"(%0) <{kernel = #kernel, stride = #stride, pad = #pad, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %r = "tosa.max_pool2d"(%x) <{kernel = #kernel, stride = #stride, pad = #both, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}
