// SelectOp::fold makes the choice if the condition is a splat, and nothing may broadcast. This is
// the case of true.
// forall rank in 1..3
!X = tensor<?x?xf32>
!P = tensor<?x?xi1>
// where: %p and static(%x) and same_type(%x, %y) and shape(%p) == shape(%x)

func.func @src(%p: !P {rule.const}, %x: !X, %y: !X) -> !X {
  %r = tosa.select %p, %x, %y : (!P, !X, !X) -> !X
  return %r : !X
}

func.func @tgt(%p: !P, %x: !X, %y: !X) -> !X {
  return %x : !X
}
