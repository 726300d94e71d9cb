// Two operations with constants become one.
// forall arith.mulf in arith.mulf, arith.addf, arith.maximumf, arith.minimumf, arith.muli, arith.addi, arith.maxsi, arith.minsi
!T = f32 // forall in i32, f16, f32

func.func @src(%x: !T, %a: !T {rule.const}, %b: !T {rule.const}) -> !T {
  %first = arith.mulf %x, %a : !T
  %r = arith.mulf %first, %b : !T
  return %r : !T
}

func.func @tgt(%x: !T, %a: !T, %b: !T) -> !T {
  %both = arith.mulf %a, %b : !T
  %r = arith.mulf %x, %both : !T
  return %r : !T
}
