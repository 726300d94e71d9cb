// ConsolidateTransposeOptimization makes one transpose of two.
// forall rank in 1..3
#inner = array<i32: 1, 0> // forall in permutations
#outer = array<i32: 1, 0> // forall in permutations
#both = array<i32: 1, 0> // is each d: #inner[#outer[d]]
!X = tensor<?x?xf32>

func.func @src(%x: !X) -> !X {
  %0 = tosa.transpose %x {perms = #inner} : (!X) -> !X
  %r = tosa.transpose %0 {perms = #outer} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %r = tosa.transpose %x {perms = #both} : (!X) -> !X
  return %r : !X
}
