// ClampClampOptimization makes one integer clamp of two whose ranges overlap.
!T = i8 // forall in i8, i16, ui8
#inner = #tosa.nan_mode<PROPAGATE> // forall
#outer = #tosa.nan_mode<PROPAGATE> // forall
#low1 = 0 : !T // forall
#high1 = 1 : !T // forall
#low2 = 0 : !T // forall
#high2 = 1 : !T // forall
#low = 0 : !T // is max(#low2, #low1)
#high = 1 : !T // is min(#high2, #high1)
#nan = #tosa.nan_mode<PROPAGATE> // is if(#inner == #outer, #outer, IGNORE)
!X = tensor<?x!T>
// where: not (#outer == IGNORE and #inner == PROPAGATE)
// where: #low2 < #high1 and #low1 < #high2

func.func @src(%x: !X) -> !X {
  %0 = "tosa.clamp"(%x) <{min_val = #low1, max_val = #high1, nan_mode = #inner}> : (!X) -> !X
  %r = "tosa.clamp"(%0) <{min_val = #low2, max_val = #high2, nan_mode = #outer}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %r = "tosa.clamp"(%x) <{min_val = #low, max_val = #high, nan_mode = #nan}> : (!X) -> !X
  return %r : !X
}
