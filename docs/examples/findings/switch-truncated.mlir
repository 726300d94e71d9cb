// pipeline: builtin.module(convert-scf-to-cf)
// shows: result 0 is 0 before and 1 after
func.func @f(%i: index) -> i32 {
  %r = scf.index_switch %i -> i32
  case 2 {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  default {
    %zero = arith.constant 0 : i32
    scf.yield %zero : i32
  }
  return %r : i32
}
