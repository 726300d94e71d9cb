// pipeline: builtin.module(canonicalize)
// shows: is [0-9]+ before and -[0-9]+ after
func.func @f(%x: tensor<2xi8>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %zero = arith.constant 0 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%init : tensor<2xi32>) -> tensor<2xi32>
  %y = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%x : tensor<2xi8>) outs(%zeros : tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
