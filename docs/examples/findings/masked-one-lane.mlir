// pipeline: builtin.module(canonicalize)
// shows: is 0 before and -?[0-9]+ after
func.func @f(%x: vector<1xi32>, %count: index) -> i32 {
  %mask = vector.create_mask %count : vector<1xi1>
  %sum = vector.mask %mask { vector.reduction <add>, %x : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %sum : i32
}
