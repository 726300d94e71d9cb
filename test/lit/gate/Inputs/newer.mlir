// RUN: mlir-opt %s --cse

func.func @known(%x: tensor<f32>) -> tensor<f32> {
  %unused = tosa.abs %x : (tensor<f32>) -> tensor<f32>
  return %x : tensor<f32>
}
func.func @new_op(%x: tensor<f32>) -> tensor<f32> {
  %unused = tosa.abs %x : (tensor<f32>) -> tensor<f32>
  %0 = tosa.ceil %x : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func @new_attribute(%x: tensor<f32>) -> tensor<f32> {
  %unused = tosa.abs %x : (tensor<f32>) -> tensor<f32>
  %0 = tosa.floor %x : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func @untouched(%x: tensor<f32>) -> tensor<f32> {
  %0 = tosa.ceil %x : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
