// pipeline: builtin.module(canonicalize)
// shows: wrote invalid IR, in FoldFillWithCopy
func.func @f(%v: i8, %small: tensor<2xi8>, %wide: tensor<2xi32>) -> tensor<2xi32> {
  %x = linalg.fill ins(%v : i8) outs(%small : tensor<2xi8>) -> tensor<2xi8>
  %y = linalg.copy ins(%x : tensor<2xi8>) outs(%wide : tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}
