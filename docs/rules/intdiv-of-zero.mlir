// IntDivOp::fold gives the dividend, if it is a constant of zeros.
// forall rank in 1..3
!X = tensor<?x?xi32>
// where: %c == 0 and same_type(%c, %x)

func.func @src(%x: !X, %c: !X {rule.const}) -> !X {
  %r = tosa.intdiv %c, %x : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !X) -> !X {
  return %c : !X
}
