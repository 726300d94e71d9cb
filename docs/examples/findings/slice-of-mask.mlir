// pipeline: builtin.module(canonicalize)
// shows: is false before and true after
// shows: severity: huge-index
func.func @f(%count: index) -> vector<2xi1> {
  %mask = vector.create_mask %count : vector<6xi1>
  %tail = vector.extract_strided_slice %mask {offsets = [4], sizes = [2], strides = [1]} : vector<6xi1> to vector<2xi1>
  return %tail : vector<2xi1>
}
