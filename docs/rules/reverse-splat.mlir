// ReverseOp::fold drops the reversal of a splat.
// forall rank in 1..3
#axis = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?xf32>
#v = 1.0 : f32 // forall
// where: same(%c, #v)

func.func @src(%c: !X {rule.const}) -> !X {
  %r = tosa.reverse %c {axis = #axis} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%c: !X) -> !X {
  return %c : !X
}
