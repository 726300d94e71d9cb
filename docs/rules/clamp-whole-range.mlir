// ClampIsNoOp drops a clamp to the whole range of its type.
!T = i8 // forall in i8, i16, ui8, f16, f32
#nan = #tosa.nan_mode<PROPAGATE> // forall
#low = 0 : !T // forall
#high = 1 : !T // forall
!X = tensor<?x!T>
// where: if(float(!T), #low == -inf and abs(#high) == inf, #low == least(!T) and #high == greatest(!T))

func.func @src(%x: !X) -> !X {
  %r = "tosa.clamp"(%x) <{min_val = #low, max_val = #high, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
