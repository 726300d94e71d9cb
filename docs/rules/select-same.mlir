// SelectOp::fold drops a choice between a value and itself, if nothing may broadcast.
// forall rank in 1..3
!X = tensor<?x?xf32>
!P = tensor<?x?xi1>
// where: static(%p) and static(%x) and shape(%p) == shape(%x)

func.func @src(%p: !P, %x: !X) -> !X {
  %r = tosa.select %p, %x, %x : (!P, !X, !X) -> !X
  return %r : !X
}

func.func @tgt(%p: !P, %x: !X) -> !X {
  return %x : !X
}
