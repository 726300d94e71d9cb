// MaxPool2dIsNoOp drops a pool from one row and column to one row and column.
!T = f32 // forall in f32, i8
#nan = #tosa.nan_mode<PROPAGATE> // forall
!X = tensor<?x?x?x?x!T>
#kernel = array<i64: 1, 1> // forall
#stride = array<i64: 1, 1> // forall
#pad = array<i64: 0, 0, 0, 0> // forall
// where: static(%x) and static(%r) and %x[1] == 1 and %x[2] == 1 and %r[1] == 1 and %r[2] == 1

func.func @src(%x: !X) -> !X {
  %r = "tosa.max_pool2d"(%x) <{kernel = #kernel, stride = #stride, pad = #pad, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
