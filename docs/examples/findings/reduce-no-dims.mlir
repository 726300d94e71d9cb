// pipeline: builtin.module(canonicalize)
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%x: vector<3xi32>, %acc: vector<3xi32>) -> vector<3xi32> {
  %sum = vector.multi_reduction <add>, %x, %acc [] : vector<3xi32> to vector<3xi32>
  return %sum : vector<3xi32>
}
