// TransposeOp::fold drops a transpose that moves no dimension.
// forall rank in 1..3
#p = array<i32: 1, 0> // forall in permutations
!X = tensor<?x?xf32>
// where: each d: #p[d] == d

func.func @src(%x: !X) -> !X {
  %r = tosa.transpose %x {perms = #p} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}
