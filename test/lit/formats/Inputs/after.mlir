func.func @value(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = arith.muli %x, %x : tensor<2xi8>
  %1 = arith.subi %0, %x : tensor<2xi8>
  return %1 : tensor<2xi8>
}
func.func @listed(%x: tensor<2xi8>) -> tensor<2xi8> {
  return %x : tensor<2xi8>
}
func.func @chosen(%x: tensor<1xf32>, %y: tensor<1xf32>) -> tensor<1xf32> {
  %0 = tosa.minimum %x, %y : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
func.func @signature(%x: i16) { return }
func.func @assumes(%a: memref<i8>, %b: memref<i8>) {
  %unused = arith.constant 0 : i8
  return
}
func.func @unchanged() { return }
