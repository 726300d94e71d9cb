// pipeline: builtin.module(canonicalize)
// shows: at \[1\] is 9 before|at \[3\] is -?[0-9]+ before and 9 after
func.func @f(%x: tensor<1xi32>, %init: tensor<5xi32>) -> tensor<5xi32> {
  %nine = arith.constant 9 : i32
  %nines = linalg.fill ins(%nine : i32) outs(%init : tensor<5xi32>) -> tensor<5xi32>
  %padded = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<1xi32> to tensor<2xi32>
  %y = tensor.insert_slice %padded into %nines[0] [2] [3] : tensor<2xi32> into tensor<5xi32>
  return %y : tensor<5xi32>
}
