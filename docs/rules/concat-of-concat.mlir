// ConcatOp::fold takes in the operands of a concat along the same axis.
// forall rank in 1..3
!T = i8 // forall in i8, f32
#axis = 0 : i32 // forall in 0..rank - 1
#inner = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?x!T>
// where: #inner == #axis

func.func @src(%a: !X, %b: !X, %c: !X, %d: !X) -> !X {
  %0 = tosa.concat %b, %c {axis = #inner} : (!X, !X) -> !X
  %r = tosa.concat %a, %0, %d {axis = #axis} : (!X, !X, !X) -> !X
  return %r : !X
}

func.func @tgt(%a: !X, %b: !X, %c: !X, %d: !X) -> !X {
  %r = tosa.concat %a, %b, %c, %d {axis = #axis} : (!X, !X, !X, !X) -> !X
  return %r : !X
}
