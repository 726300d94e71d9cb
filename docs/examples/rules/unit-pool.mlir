// A pool over one element is dropped.
!T = f32                          // forall in tosa-types
#nan = #tosa.nan_mode<PROPAGATE>  // forall
#kernel = array<i64: 1, 1>        // forall in 1..3
#stride = array<i64: 1, 1>        // forall in 1..3
#pad = array<i64: 0, 0, 0, 0>     // forall in 0..2
!X = tensor<?x?x?x?x!T>
// where: #kernel == 1 and #stride == 1 and #pad == 0 and #nan == PROPAGATE

func.func @src(%x: !X) -> !X {
  %r = "tosa.max_pool2d"(%x) <{kernel = #kernel, stride = #stride, pad = #pad, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
