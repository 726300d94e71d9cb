// pipeline: builtin.module(canonicalize)
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%x: vector<2x1xi32>, %acc: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %sum = vector.mask %mask {
    vector.multi_reduction <add>, %x, %acc [1] : vector<2x1xi32> to vector<2xi32>
  } : vector<2x1xi1> -> vector<2xi32>
  return %sum : vector<2xi32>
}
