// RUN: mlir-opt %s --canonicalize

#same = affine_map<(i) -> (i)>
ml_program.global private @weights(dense<[1.0, 2.0]> : tensor<2xf32>) : tensor<2xf32>
func.func private @helper(%x: tensor<2xf32>) -> tensor<2xf32> attributes {map = #same} {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tosa.add %x, %zero : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @"uses #others"(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = call @helper(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = ml_program.global_load_const @weights : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
module @inner {
  func.func @nested(%x: tensor<f32>) -> tensor<f32> {
    %zero = "tosa.const"() <{values = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
    %0 = tosa.add %x, %zero : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
