// AddOp::fold drops a constant of zeros, if the other operand has the type of the result.
// forall rank in 1..3
!T = i32 // forall in i32, f16, f32
!X = tensor<?x?x!T>
// where: %c == 0 and same_type(%x, %r)

func.func @src(%x: !X, %c: !X {rule.const}) -> !X {
  %r = tosa.add %x, %c : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !X) -> !X {
  return %x : !X
}
