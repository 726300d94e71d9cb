// ReduceMinOp::fold drops a reduction over one element.
// forall rank in 1..3
!T = i8 // forall in i8, i32, f16, f32
#axis = 0 : i32 // forall in 0..rank - 1
#nan = #tosa.nan_mode<PROPAGATE> // forall
!X = tensor<?x?x!T>
// where: static(%x[#axis]) and %x[#axis] == 1 and same_type(%x, %r)

func.func @src(%x: !X) -> !X {
  %r = "tosa.reduce_min"(%x) <{axis = #axis, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
