// pipeline: builtin.module(func.func(lower-vector-mask))
// shows: is -?[0-9]+ before and -?[0-9]+ after
func.func @f(%x: tensor<2xi32>, %outer: vector<2xi1>, %own: vector<2xi1>, %pad: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %r = vector.mask %outer { vector.transfer_read %x[%c0], %pad, %own : tensor<2xi32>, vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}
