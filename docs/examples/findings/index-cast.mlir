// pipeline: builtin.module(canonicalize)
func.func @f(%i: index) -> index {
  %n = arith.index_cast %i : index to i16
  %r = arith.index_cast %n : i16 to index
  return %r : index
}
