// pipeline: builtin.module(func.func(lower-vector-multi-reduction))
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%x: vector<2x3xi32>, %acc: vector<2x3xi32>) -> vector<2x3xi32> {
  %sum = vector.multi_reduction <add>, %x, %acc [] : vector<2x3xi32> to vector<2x3xi32>
  return %sum : vector<2x3xi32>
}
