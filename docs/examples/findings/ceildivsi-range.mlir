// pipeline: builtin.module(int-range-optimizations)
// shows: is true before and false after
func.func @f(%d: i8) -> i1 {
  %min = arith.constant -128 : i8
  %c0 = arith.constant 0 : i8
  %c2 = arith.constant 2 : i8
  %den = arith.maxsi %d, %c2 : i8
  %q = arith.ceildivsi %min, %den : i8
  %neg = arith.cmpi slt, %q, %c0 : i8
  return %neg : i1
}
