// pipeline: builtin.module(canonicalize)
// shows: is \+0\.0 before and -0\.0 after
// shows: holds under.* sum-init=none
func.func @f(%x: f64) -> f64 {
  %lanes = vector.broadcast %x : f64 to vector<1xf64>
  %sum = vector.reduction <add>, %lanes : vector<1xf64> into f64
  return %sum : f64
}
