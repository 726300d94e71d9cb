// pipeline: builtin.module(canonicalize)
// shows: is true before and false after
func.func @f(%a: index, %b: index) -> i1 {
  %zero = index.constant 0
  %difference = index.sub %a, %b
  %differs = index.cmp ugt(%difference, %zero)
  return %differs : i1
}
