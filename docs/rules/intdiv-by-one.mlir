// IntDivOp::fold drops a division by a constant of ones.
// forall rank in 1..3
!X = tensor<?x?xi32>
// where: %c == 1 and same_type(%c, %x)

func.func @src(%x: !X, %c: !X {rule.const}) -> !X {
  %r = tosa.intdiv %x, %c : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !X) -> !X {
  return %x : !X
}
