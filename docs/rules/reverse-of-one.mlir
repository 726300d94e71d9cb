// ReverseOp::fold drops a reversal of one element.
// forall rank in 1..3
#axis = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?xf32>
// where: static(%x[#axis]) and %x[#axis] == 1

func.func @src(%x: !X) -> !X {
  %r = tosa.reverse %x {axis = #axis} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
