// RUN: tosa-tv upgrade %s | mlir-opt | FileCheck %s
// The result needs no further upgrade, and means the same.
// RUN: tosa-tv upgrade %s > %t.mlir && tosa-tv upgrade %t.mlir | diff %t.mlir -
// RUN: tosa-tv %s %t.mlir

// CHECK-LABEL: @conv
// CHECK: %[[IN:.*]] = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}>
// CHECK: %[[W:.*]] = "tosa.const"() <{values = dense<7> : tensor<1xi8>}>
// CHECK: tosa.conv2d %arg0, %arg1, %arg2, %[[IN]], %[[W]] {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
func.func @conv(%x: tensor<1x4x4x2xi8>, %w: tensor<3x1x1x2xi8>, %b: tensor<3xi32>) -> tensor<1x4x4x3xi32> {
  %0 = "tosa.conv2d"(%x, %w, %b) {dilation = [1, 1], pad = [0, 0, 0, 0], stride = [1, 1], quantization_info = {input_zp = -3 : i32, weight_zp = 7 : i32}} : (tensor<1x4x4x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>) -> tensor<1x4x4x3xi32>
  return %0 : tensor<1x4x4x3xi32>
}

// CHECK-LABEL: @quantized_types
// CHECK: dense<-1> : tensor<1xi8>
// CHECK: dense<2> : tensor<1xi8>
// CHECK: tosa.avg_pool2d {{.*}} {acc_type = i32,
// CHECK: tosa.clamp {{.*}} {max_val = 127 : i8, min_val = 2 : i8}
!q = tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5:2>>
func.func @quantized_types(%x: !q) -> !q {
  %0 = "tosa.avg_pool2d"(%x) {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, quantization_info = #tosa.unary_quant<input_zp = -1, output_zp = 2>} : (!q) -> !q
  %1 = tosa.clamp %0 {min_int = 2 : i64, max_int = 2147483647 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (!q) -> !q
  return %1 : !q
}

// No window reaches the last row of padding, or the last column of the input.
// CHECK-LABEL: @unreached
// CHECK: tosa.slice {{.*}} -> tensor<1x6x5x1xf32>
// CHECK: tosa.max_pool2d {{.*}} pad = array<i64: 1, 0, 0, 0>
func.func @unreached(%x: tensor<1x6x6x1xf32>) -> tensor<1x3x2x1xf32> {
  %0 = tosa.max_pool2d %x {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x6x6x1xf32>) -> tensor<1x3x2x1xf32>
  return %0 : tensor<1x3x2x1xf32>
}

// CHECK-LABEL: @fully_connected
// CHECK: tosa.conv2d {{.*}} (tensor<?x1x1x4xf32>, tensor<3x1x1x4xf32>, tensor<3xf32>, {{.*}}) -> tensor<?x1x1x3xf32>
// CHECK: dense<[-1, 3]>
func.func @fully_connected(%x: tensor<?x4xf32>, %w: tensor<3x4xf32>, %b: tensor<3xf32>) -> tensor<?x3xf32> {
  %0 = tosa.fully_connected %x, %w, %b : (tensor<?x4xf32>, tensor<3x4xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: @transpose_conv
// CHECK: tosa.transpose_conv2d {{.*}} {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
func.func @transpose_conv(%x: tensor<1x2x2x1xf32>, %w: tensor<1x2x2x1xf32>, %b: tensor<1xf32>) -> tensor<1x4x4x1xf32> {
  %0 = tosa.transpose_conv2d %x, %w, %b {out_pad = array<i64: 0, 0, 0, 0>, out_shape = array<i64: 1, 4, 4, 1>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  return %0 : tensor<1x4x4x1xf32>
}

// CHECK-LABEL: @cropped_transpose_conv
// CHECK: out_pad = array<i64: 0, -1, 0, 0>
func.func @cropped_transpose_conv(%x: tensor<1x2x2x1xf32>, %w: tensor<1x2x2x1xf32>, %b: tensor<1xf32>) -> tensor<1x?x?x1xf32> {
  %0 = tosa.transpose_conv2d %x, %w, %b {out_pad = array<i64: 0, 0, 0, 0>, out_shape = array<i64: 1, 3, 4, 1>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x?x?x1xf32>
  return %0 : tensor<1x?x?x1xf32>
}

// CHECK-LABEL: @zero_points
// CHECK: dense<1> : tensor<1xi8>
// CHECK: dense<2> : tensor<1xi8>
// CHECK: tosa.negate
// CHECK: dense<3> : tensor<1xi8>
// CHECK: dense<4> : tensor<1xi8>
// CHECK: tosa.matmul
func.func @zero_points(%x: tensor<1x2x2xi8>) -> tensor<1x2x2xi32> {
  %0 = tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 1, output_zp = 2>} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %1 = tosa.matmul %0, %x {quantization_info = #tosa.matmul_quant<a_zp = 3, b_zp = 4>} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  return %1 : tensor<1x2x2xi32>
}

// CHECK-LABEL: @rescale
// CHECK: dense<16384> : tensor<1xi16>
// CHECK: dense<14> : tensor<1xi8>
// CHECK: dense<128> : tensor<1xui8>
// CHECK: {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false}
func.func @rescale(%x: tensor<2xui8>) -> tensor<2xi8> {
  %0 = "tosa.rescale"(%x) <{double_round = false, input_zp = 128 : i32, multiplier = array<i32: 16384>, output_zp = 0 : i32, per_channel = false, scale32 = false, shift = array<i32: 14>}> : (tensor<2xui8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

// CHECK-LABEL: @ranks
// CHECK: tensor.expand_shape %arg1 {{\[}}[0, 1], [2]] {{.*}} into tensor<1x?x?xi32>
// CHECK: tosa.intdiv
// CHECK: tosa.reshape %arg2, {{.*}} -> tensor<1x1x1xi32>
// CHECK: tosa.mul
// CHECK: tosa.reshape %arg3, {{.*}} -> tensor<1x1x1xi1>
// CHECK: tosa.select
// CHECK: tosa.reshape %arg2, {{.*}} -> tensor<1x1x1xi32>
// CHECK: tosa.greater
func.func @ranks(%x: tensor<2x?x?xi32>, %y: tensor<?x?xi32>, %z: tensor<i32>, %c: tensor<i1>) -> tensor<2x?x?xi1> {
  %0 = tosa.div %x, %y : (tensor<2x?x?xi32>, tensor<?x?xi32>) -> tensor<2x?x?xi32>
  %1 = tosa.mul %0, %z {shift = 2 : i32} : (tensor<2x?x?xi32>, tensor<i32>) -> tensor<2x?x?xi32>
  %2 = tosa.select %c, %0, %1 : (tensor<i1>, tensor<2x?x?xi32>, tensor<2x?x?xi32>) -> tensor<2x?x?xi32>
  %3 = tosa.greater %2, %z : (tensor<2x?x?xi32>, tensor<i32>) -> tensor<2x?x?xi1>
  return %3 : tensor<2x?x?xi1>
}

// CHECK-LABEL: @layout
// CHECK: dense<-5> : tensor<1xi8>
// CHECK: dense<[1, 0, 0, 2]> : tensor<4xindex>
// CHECK: tosa.pad
// CHECK: tosa.transpose {{.*}} {perms = array<i32: 1, 0>}
// CHECK: dense<[1, 0]> : tensor<2xindex>
// CHECK: dense<[2, 3]> : tensor<2xindex>
// CHECK: tosa.slice
// CHECK: dense<[2, 1]> : tensor<2xindex>
// CHECK: tosa.tile
// CHECK: tosa.reverse {{.*}} {axis = 1 : i32}
func.func @layout(%x: tensor<2x2xi8>) -> tensor<4x3xi8> {
  %padding = "tosa.const"() {value = dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %0 = tosa.pad %x, %padding {quantization_info = #tosa.pad_quant<input_zp = -5>} : (tensor<2x2xi8>, tensor<2x2xi32>) -> tensor<3x4xi8>
  %perms = arith.constant dense<[1, 0]> : tensor<2xi64>
  %1 = tosa.transpose %0, %perms : (tensor<3x4xi8>, tensor<2xi64>) -> tensor<4x3xi8>
  %2 = tosa.slice %1 {start = array<i64: 1, 0>, size = array<i64: 2, 3>} : (tensor<4x3xi8>) -> tensor<2x3xi8>
  %3 = tosa.tile %2 {multiples = array<i64: 2, 1>} : (tensor<2x3xi8>) -> tensor<4x3xi8>
  %4 = "tosa.reverse"(%3) {axis = 1 : i64} : (tensor<4x3xi8>) -> tensor<4x3xi8>
  return %4 : tensor<4x3xi8>
}

// CHECK-LABEL: @floats
// CHECK: tosa.resize {{.*}} {mode = BILINEAR}
// CHECK: tosa.clamp {{.*}} {max_val = 6.000000e+00 : f16, min_val = 0.000000e+00 : f16}
// CHECK: tosa.reduce_product
// CHECK: tosa.custom {{.*}} {domain_name = "d", implementation_attrs = "", operator_name = "op"}
func.func @floats(%x: tensor<1x2x2x1xf16>) -> tensor<1x1x3x1xf16> {
  %0 = tosa.resize %x {scale = array<i64: 2, 1, 2, 1>, offset = array<i64: 0, 0>, border = array<i64: 0, 0>, mode = "BILINEAR"} : (tensor<1x2x2x1xf16>) -> tensor<1x3x3x1xf16>
  %1 = "tosa.reluN"(%0) {max_int = 6 : i64, max_fp = 6.0 : f32} : (tensor<1x3x3x1xf16>) -> tensor<1x3x3x1xf16>
  %2 = tosa.reduce_prod %1 {axis = 1 : i32} : (tensor<1x3x3x1xf16>) -> tensor<1x1x3x1xf16>
  %3 = "tosa.custom"(%2) {identifier = "op", config = "d"} : (tensor<1x1x3x1xf16>) -> tensor<1x1x3x1xf16>
  return %3 : tensor<1x1x3x1xf16>
}

// CHECK-LABEL: @cond_if
// CHECK: tosa.cond_if %arg0 : tensor<i1> -> tensor<f32> {
func.func @cond_if(%c: tensor<i1>, %x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %0 = tosa.cond_if %c -> (tensor<f32>) {
    tosa.yield %x : tensor<f32>
  } else {
    tosa.yield %y : tensor<f32>
  }
  return %0 : tensor<f32>
}
