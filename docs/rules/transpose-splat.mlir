// TransposeOp::fold makes a splat of the result's shape. `%like` lends its shape.
// forall rank in 1..3
#p = array<i32: 1, 0> // forall in permutations
!X = tensor<?x?xf32>
#v = 1.0 : f32 // forall
// where: same(%c, #v) and static(%r) and shape(%like) == shape(%r)

func.func @src(%c: !X {rule.const}, %like: !X) -> !X {
  %r = tosa.transpose %c {perms = #p} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%c: !X, %like: !X) -> !X {
  %value = arith.constant #v
  %r = linalg.fill ins(%value : f32) outs(%like : !X) -> !X
  return %r : !X
}
