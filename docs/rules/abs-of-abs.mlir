// AbsOp::fold drops the second of two absolute values.
// forall rank in 1..3
!T = i32 // forall in i32, f16, bf16, f32
!X = tensor<?x?x!T>

func.func @src(%x: !X) -> !X {
  %0 = tosa.abs %x : (!X) -> !X
  %r = tosa.abs %0 : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %r = tosa.abs %x : (!X) -> !X
  return %r : !X
}
