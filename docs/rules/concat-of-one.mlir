// ConcatOptimization drops a concat of one operand.
// forall rank in 1..3
!T = i8 // forall in i8, f32
#axis = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?x!T>

func.func @src(%x: !X) -> !X {
  %r = tosa.concat %x {axis = #axis} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
