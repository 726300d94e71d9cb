// EqualOp::fold gives true for an integer tensor and itself. `%like` lends its shape.
// forall rank in 1..3
!T = i32 // forall in i32, f32
!X = tensor<?x?x!T>
!R = tensor<?x?xi1>
// where: integer(!T) and static(%r) and shape(%like) == shape(%r)

func.func @src(%x: !X, %like: !R) -> !R {
  %r = tosa.equal %x, %x : (!X, !X) -> !R
  return %r : !R
}

func.func @tgt(%x: !X, %like: !R) -> !R {
  %true = arith.constant true
  %r = linalg.fill ins(%true : i1) outs(%like : !R) -> !R
  return %r : !R
}
