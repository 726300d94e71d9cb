// SelectOp::canonicalize swaps the values, and drops a negation of the condition.
// forall rank in 1..3
!X = tensor<?x?xf32>
!P = tensor<?x?xi1>

func.func @src(%p: !P, %x: !X, %y: !X) -> !X {
  %q = tosa.logical_not %p : (!P) -> !P
  %r = tosa.select %q, %x, %y : (!P, !X, !X) -> !X
  return %r : !X
}

func.func @tgt(%p: !P, %x: !X, %y: !X) -> !X {
  %r = tosa.select %p, %y, %x : (!P, !X, !X) -> !X
  return %r : !X
}
