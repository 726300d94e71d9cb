// CastOp::fold drops a cast to the type of its operand.
// forall rank in 1..3
!T = f32 // forall in tosa-types
!X = tensor<?x?x!T>
// where: same_type(%x, %r)

func.func @src(%x: !X) -> !X {
  %r = tosa.cast %x : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
