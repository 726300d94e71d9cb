// One function for each knob that is part of a program's meaning. Try:
//   tosa-tv explore docs/examples/knobs.mlir --function conv_bias

func.func @conv_padding(%x: tensor<1x1x1x1xf32>, %w: tensor<1x1x2x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.conv2d %x, %w, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %y : tensor<1x1x1x1xf32>
}

func.func @conv_stride_gaps(%x: tensor<1x1x2x1xf32>, %w: tensor<1x1x1x1xf32>) -> tensor<1x1x3x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.transpose_conv2d %x, %w, %zero, %zero, %zero
      {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}
      : (tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x3x1xf32>
  return %y : tensor<1x1x3x1xf32>
}

func.func @conv_bias(%x: tensor<1x1x1x2xf32>, %bias: tensor<1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %w = "tosa.const"() <{values = dense<1.0> : tensor<1x1x1x2xf32>}> : () -> tensor<1x1x1x2xf32>
  %y = tosa.conv2d %x, %w, %bias, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %y : tensor<1x1x1x1xf32>
}

func.func @sum_init(%x: tensor<1xf32>) -> tensor<1xf32> {
  %y = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<1xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @minmax_init(%x: tensor<2xf32>) -> tensor<1xf32> {
  %y = tosa.reduce_max %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @never_negative(%x: tensor<2xf32>) -> tensor<1xf32> {
  %y = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
  %z = tosa.reduce_max %y {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %z : tensor<1xf32>
}

func.func @minmax_zero(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %z = tosa.maximum %x, %y : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}

func.func @subnormals(%x: tensor<f32>) -> tensor<f32> {
  %y = tosa.add %x, %x : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @cast_narrowing(%x: tensor<f32>) -> tensor<f16> {
  %y = tosa.cast %x : (tensor<f32>) -> tensor<f16>
  return %y : tensor<f16>
}

func.func @cast_nan(%x: tensor<f32>) -> tensor<i32> {
  %y = tosa.cast %x : (tensor<f32>) -> tensor<i32>
  return %y : tensor<i32>
}

func.func @avg_pool_divide(%x: tensor<1x1x3x1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.avg_pool2d %x, %zero, %zero
      {acc_type = f32, kernel = array<i64: 1, 3>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x3x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %y : tensor<1x1x1x1xf32>
}

func.func @negate_zero(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %y = tosa.negate %x, %zero, %zero : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @pow_domain(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %z = tosa.pow %x, %y : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}

func.func @rescale_unsigned(%x: tensor<1xi8>) -> tensor<1xui8> {
  %one = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %in = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %out = "tosa.const"() <{values = dense<0> : tensor<1xui8>}> : () -> tensor<1xui8>
  %y = tosa.rescale %x, %one, %shift, %in, %out
      {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
      : (tensor<1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>) -> tensor<1xui8>
  return %y : tensor<1xui8>
}

func.func @int_overflow(%x: tensor<i32>) -> tensor<i32> {
  %y = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}

func.func @compare_zero(%x: tensor<f32>, %y: tensor<f32>) -> tensor<i1> {
  %r = tosa.greater %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %r : tensor<i1>
}

func.func @extra_precision(%x: tensor<f32>) -> tensor<f32> {
  %h = tosa.cast %x : (tensor<f32>) -> tensor<f16>
  %y = tosa.cast %h : (tensor<f16>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @qcast_rounding(%x: f32) -> !quant.uniform<i8:f32, 1.0> {
  %y = quant.qcast %x : f32 to !quant.uniform<i8:f32, 1.0>
  return %y : !quant.uniform<i8:f32, 1.0>
}

func.func @contract_products(%x: vector<1xf32>, %acc: f32) -> f32 {
  %y = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"]} %x, %x, %acc : vector<1xf32>, vector<1xf32> into f32
  return %y : f32
}
