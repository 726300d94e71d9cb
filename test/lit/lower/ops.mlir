// The lowering of each TOSA op is proved. The unit tests of the engines run
// these functions too, and check that no op is missing.

// RUN: tosa-tv lower %s --split-input-file --validate --timeout 120 -o %t.mlir
// RUN: not grep -E 'tosa\.|unrealized' %t.mlir

func.func @float_arithmetic(%x0: tensor<3x5xf32>, %x1: tensor<1x5xf32>) -> (tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>) {
  %r0 = tosa.add %x0, %x1 : (tensor<3x5xf32>, tensor<1x5xf32>) -> tensor<3x5xf32>
  %r1 = tosa.sub %x0, %x1 : (tensor<3x5xf32>, tensor<1x5xf32>) -> tensor<3x5xf32>
  %r2 = tosa.maximum %x0, %x1 : (tensor<3x5xf32>, tensor<1x5xf32>) -> tensor<3x5xf32>
  %r3 = tosa.minimum %x0, %x1 : (tensor<3x5xf32>, tensor<1x5xf32>) -> tensor<3x5xf32>
  %r4 = tosa.maximum %x0, %x1 {nan_mode = IGNORE} : (tensor<3x5xf32>, tensor<1x5xf32>) -> tensor<3x5xf32>
  %c0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r5 = tosa.mul %x0, %x1, %c0 : (tensor<3x5xf32>, tensor<1x5xf32>, tensor<1xi8>) -> tensor<3x5xf32>
  %r6 = tosa.abs %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r7 = tosa.ceil %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r8 = tosa.floor %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r9 = tosa.reciprocal %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r10 = tosa.identity %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %c1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r11 = tosa.negate %x0, %c1, %c1 : (tensor<3x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x5xf32>
  %r12 = tosa.clamp %x0 {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12 : tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>
}

func.func @transcendentals(%x0: tensor<3x5xf32>) -> (tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>) {
  %r0 = tosa.erf %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r1 = tosa.sigmoid %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r2 = tosa.tanh %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r3 = tosa.cos %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r4 = tosa.sin %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r5 = tosa.exp %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r6 = tosa.log %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r7 = tosa.rsqrt %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7 : tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>, tensor<3x5xf32>
}

func.func @pow(%x0: tensor<3x5xf32>, %x1: tensor<3x5xf32>) -> tensor<3x5xf32> {
  %r0 = tosa.abs %x0 : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %r1 = tosa.pow %r0, %x1 : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r1 : tensor<3x5xf32>
}

func.func @comparisons(%x0: tensor<3x5xf32>, %x1: tensor<3x5xf32>, %x2: tensor<3x5xi32>, %x3: tensor<3x5xi32>) -> (tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>) {
  %r0 = tosa.equal %x0, %x1 : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xi1>
  %r1 = tosa.greater %x0, %x1 : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xi1>
  %r2 = tosa.greater_equal %x0, %x1 : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xi1>
  %r3 = tosa.equal %x2, %x3 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi1>
  %r4 = tosa.greater %x2, %x3 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi1>
  %r5 = tosa.greater_equal %x2, %x3 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi1>
  return %r0, %r1, %r2, %r3, %r4, %r5 : tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>
}

func.func @logic(%x0: tensor<3x5xi1>, %x1: tensor<3x5xi1>, %x2: tensor<3x5xf32>, %x3: tensor<3x1xf32>) -> (tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xf32>, tensor<1x5xi1>, tensor<3x1xi1>) {
  %r0 = tosa.logical_and %x0, %x1 : (tensor<3x5xi1>, tensor<3x5xi1>) -> tensor<3x5xi1>
  %r1 = tosa.logical_or %x0, %x1 : (tensor<3x5xi1>, tensor<3x5xi1>) -> tensor<3x5xi1>
  %r2 = tosa.logical_xor %x0, %x1 : (tensor<3x5xi1>, tensor<3x5xi1>) -> tensor<3x5xi1>
  %r3 = tosa.logical_not %x0 : (tensor<3x5xi1>) -> tensor<3x5xi1>
  %r4 = tosa.select %x0, %x2, %x3 : (tensor<3x5xi1>, tensor<3x5xf32>, tensor<3x1xf32>) -> tensor<3x5xf32>
  %r5 = tosa.reduce_all %x0 {axis = 0 : i32} : (tensor<3x5xi1>) -> tensor<1x5xi1>
  %r6 = tosa.reduce_any %x0 {axis = 1 : i32} : (tensor<3x5xi1>) -> tensor<3x1xi1>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xi1>, tensor<3x5xf32>, tensor<1x5xi1>, tensor<3x1xi1>
}

func.func @integer_arithmetic(%x0: tensor<3x5xi32>, %x1: tensor<3x5xi32>) -> (tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>) {
  %r0 = tosa.add %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r1 = tosa.sub %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r2 = tosa.abs %x0 : (tensor<3x5xi32>) -> tensor<3x5xi32>
  %c0 = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r3 = tosa.mul %x0, %x1, %c0 : (tensor<3x5xi32>, tensor<3x5xi32>, tensor<1xi8>) -> tensor<3x5xi32>
  %c1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r4 = tosa.negate %x0, %c1, %c1 : (tensor<3x5xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3x5xi32>
  return %r0, %r1, %r2, %r3, %r4 : tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>
}

func.func @intdiv(%x0: tensor<3x5xi32>, %x1: tensor<1x1xi32>) -> tensor<3x5xi32> {
  %r0 = tosa.intdiv %x0, %x1 : (tensor<3x5xi32>, tensor<1x1xi32>) -> tensor<3x5xi32>
  return %r0 : tensor<3x5xi32>
}

func.func @bits(%x0: tensor<3x5xi32>, %x1: tensor<3x5xi32>) -> (tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>) {
  %r0 = tosa.bitwise_and %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r1 = tosa.bitwise_or %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r2 = tosa.bitwise_xor %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r3 = tosa.maximum %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r4 = tosa.minimum %x0, %x1 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r5 = tosa.bitwise_not %x0 : (tensor<3x5xi32>) -> tensor<3x5xi32>
  %r6 = tosa.clz %x0 : (tensor<3x5xi32>) -> tensor<3x5xi32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>
}

func.func @shifts(%x0: tensor<3x5xi32>, %x1: tensor<3x5xi32>) -> (tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>) {
  %c0 = "tosa.const"() <{values = dense<31> : tensor<1x1xi32>}> : () -> tensor<1x1xi32>
  %r0 = tosa.bitwise_and %x1, %c0 : (tensor<3x5xi32>, tensor<1x1xi32>) -> tensor<3x5xi32>
  %r1 = tosa.logical_left_shift %x0, %r0 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r2 = tosa.logical_right_shift %x0, %r0 : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  %r3 = tosa.arithmetic_right_shift %x0, %r0 {round = true} : (tensor<3x5xi32>, tensor<3x5xi32>) -> tensor<3x5xi32>
  return %r1, %r2, %r3 : tensor<3x5xi32>, tensor<3x5xi32>, tensor<3x5xi32>
}

func.func @int8(%x0: tensor<7xi8>, %x1: tensor<256xi8>) -> (tensor<7xi8>, tensor<7xi8>, tensor<7xi32>) {
  %r0 = tosa.table %x0, %x1 : (tensor<7xi8>, tensor<256xi8>) -> tensor<7xi8>
  %c0 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c1 = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r1 = tosa.negate %x0, %c0, %c1 : (tensor<7xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<7xi8>
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r2 = tosa.mul %x0, %x0, %c2 : (tensor<7xi8>, tensor<7xi8>, tensor<1xi8>) -> tensor<7xi32>
  return %r0, %r1, %r2 : tensor<7xi8>, tensor<7xi8>, tensor<7xi32>
}

func.func @table16(%x0: tensor<7xi16>, %x1: tensor<513xi16>) -> tensor<7xi32> {
  %r0 = tosa.table %x0, %x1 : (tensor<7xi16>, tensor<513xi16>) -> tensor<7xi32>
  return %r0 : tensor<7xi32>
}

func.func @unsigned(%x0: tensor<?xui8>) -> (tensor<?xf32>, tensor<?xi32>, tensor<?xui8>) {
  %r0 = tosa.cast %x0 : (tensor<?xui8>) -> tensor<?xf32>
  %r1 = tosa.cast %x0 : (tensor<?xui8>) -> tensor<?xi32>
  %r2 = tosa.clamp %x0 {min_val = 5 : ui8, max_val = 200 : ui8} : (tensor<?xui8>) -> tensor<?xui8>
  return %r0, %r1, %r2 : tensor<?xf32>, tensor<?xi32>, tensor<?xui8>
}

func.func @casts(%x0: tensor<3x5xf32>, %x1: tensor<3x5xi32>, %x2: tensor<3x5xi1>) -> (tensor<3x5xf16>, tensor<3x5xi1>, tensor<3x5xf32>, tensor<3x5xi8>, tensor<3x5xi32>) {
  %r0 = tosa.cast %x0 : (tensor<3x5xf32>) -> tensor<3x5xf16>
  %r1 = tosa.cast %x0 : (tensor<3x5xf32>) -> tensor<3x5xi1>
  %r2 = tosa.cast %x1 : (tensor<3x5xi32>) -> tensor<3x5xf32>
  %r3 = tosa.cast %x1 : (tensor<3x5xi32>) -> tensor<3x5xi8>
  %r4 = tosa.cast %x2 : (tensor<3x5xi1>) -> tensor<3x5xi32>
  return %r0, %r1, %r2, %r3, %r4 : tensor<3x5xf16>, tensor<3x5xi1>, tensor<3x5xf32>, tensor<3x5xi8>, tensor<3x5xi32>
}

func.func @casts_to_integers(%x0: tensor<3x5xf32>) -> (tensor<3x5xi32>, tensor<3x5xi8>) {
  %r0 = tosa.cast %x0 : (tensor<3x5xf32>) -> tensor<3x5xi32>
  %r1 = tosa.cast %x0 : (tensor<3x5xf32>) -> tensor<3x5xi8>
  return %r0, %r1 : tensor<3x5xi32>, tensor<3x5xi8>
}

func.func @narrow_floats(%x0: tensor<64xf32>, %x1: tensor<64xbf16>, %x2: tensor<64xf8E4M3FN>, %x3: tensor<64xf8E5M2>, %x4: tensor<64xf16>) -> (tensor<64xbf16>, tensor<64xf8E4M3FN>, tensor<64xf8E5M2>, tensor<64xf32>, tensor<64xf32>, tensor<64xf32>, tensor<64xf32>, tensor<64xbf16>, tensor<64xf16>) {
  %r0 = tosa.cast %x0 : (tensor<64xf32>) -> tensor<64xbf16>
  %r1 = tosa.cast %x0 : (tensor<64xf32>) -> tensor<64xf8E4M3FN>
  %r2 = tosa.cast %x0 : (tensor<64xf32>) -> tensor<64xf8E5M2>
  %r3 = tosa.cast %x1 : (tensor<64xbf16>) -> tensor<64xf32>
  %r4 = tosa.cast %x2 : (tensor<64xf8E4M3FN>) -> tensor<64xf32>
  %r5 = tosa.cast %x3 : (tensor<64xf8E5M2>) -> tensor<64xf32>
  %r6 = tosa.cast %x4 : (tensor<64xf16>) -> tensor<64xf32>
  %r7 = tosa.add %x1, %r0 : (tensor<64xbf16>, tensor<64xbf16>) -> tensor<64xbf16>
  %c0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r8 = tosa.mul %x4, %x4, %c0 : (tensor<64xf16>, tensor<64xf16>, tensor<1xi8>) -> tensor<64xf16>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8 : tensor<64xbf16>, tensor<64xf8E4M3FN>, tensor<64xf8E5M2>, tensor<64xf32>, tensor<64xf32>, tensor<64xf32>, tensor<64xf32>, tensor<64xbf16>, tensor<64xf16>
}

func.func @rescale(%x0: tensor<4x2xi32>) -> tensor<4x2xi8> {
  %c0 = "tosa.const"() <{values = dense<[1073741824, 1518500250]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %c1 = "tosa.const"() <{values = dense<[33, 38]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c3 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r0 = tosa.rescale %x0, %c0, %c1, %c2, %c3 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<4x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4x2xi8>
  return %r0 : tensor<4x2xi8>
}

func.func @rescale48(%x0: tensor<4xi48>) -> tensor<4xi16> {
  %c0 = "tosa.const"() <{values = dense<20000> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c1 = "tosa.const"() <{values = dense<40> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c2 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %c3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %r0 = tosa.rescale %x0, %c0, %c1, %c2, %c3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<4xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<4xi16>
  return %r0 : tensor<4xi16>
}

func.func @apply_scale(%x: tensor<4xi32>, %by: tensor<4xi32>) -> tensor<4xi32> {
  %shift = "tosa.const"() <{values = dense<35> : tensor<4xi8>}> : () -> tensor<4xi8>
  %r = tosa.apply_scale %x, %by, %shift {rounding_mode = DOUBLE_ROUND} : (tensor<4xi32>, tensor<4xi32>, tensor<4xi8>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @reductions(%x0: tensor<3x5xf32>) -> (tensor<3x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, tensor<1x5xf32>) {
  %r0 = tosa.reduce_max %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3x1xf32>
  %r1 = tosa.reduce_min %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3x1xf32>
  %r2 = tosa.reduce_sum %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3x1xf32>
  %r3 = tosa.reduce_product %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3x1xf32>
  %r4 = tosa.reduce_max %x0 {axis = 0 : i32, nan_mode = IGNORE} : (tensor<3x5xf32>) -> tensor<1x5xf32>
  return %r0, %r1, %r2, %r3, %r4 : tensor<3x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, tensor<1x5xf32>
}

func.func @argmax(%x0: tensor<3x5xf32>, %x1: tensor<3x5xi8>) -> (tensor<3xi32>, tensor<5xi32>) {
  %r0 = tosa.argmax %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3xi32>
  %r1 = tosa.argmax %x1 {axis = 0 : i32} : (tensor<3x5xi8>) -> tensor<5xi32>
  return %r0, %r1 : tensor<3xi32>, tensor<5xi32>
}

func.func @max_pool(%x0: tensor<1x5x5x2xf32>) -> tensor<1x3x3x2xf32> {
  %r0 = tosa.max_pool2d %x0 {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xf32>) -> tensor<1x3x3x2xf32>
  return %r0 : tensor<1x3x3x2xf32>
}

func.func @avg_pool(%x0: tensor<1x5x5x2xf32>) -> tensor<1x3x3x2xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.avg_pool2d %x0, %c0, %c0 {acc_type = f32, kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x2xf32>
  return %r0 : tensor<1x3x3x2xf32>
}

func.func @avg_pool_int8(%x0: tensor<1x5x5x2xi8>) -> tensor<1x3x3x2xi8> {
  %c0 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c1 = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r0 = tosa.avg_pool2d %x0, %c0, %c1 {acc_type = i32, kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi8>
  return %r0 : tensor<1x3x3x2xi8>
}

func.func @conv2d(%x0: tensor<1x5x5x2xf32>, %x1: tensor<3x3x3x2xf32>, %x2: tensor<3xf32>) -> tensor<1x3x3x3xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.conv2d %x0, %x1, %x2, %c0, %c0 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xf32>, tensor<3x3x3x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return %r0 : tensor<1x3x3x3xf32>
}

func.func @conv2d_int8(%x0: tensor<1x5x5x2xi8>, %x1: tensor<3x3x3x2xi8>, %x2: tensor<1xi32>, %x3: tensor<1xi8>) -> tensor<1x3x3x3xi32> {
  %c0 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r0 = tosa.conv2d %x0, %x1, %x2, %x3, %c0 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xi8>, tensor<3x3x3x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x3xi32>
  return %r0 : tensor<1x3x3x3xi32>
}

func.func @conv2d_dynamic(%x0: tensor<?x5x5x2xf32>, %x1: tensor<3x3x3x2xf32>, %x2: tensor<3xf32>) -> tensor<?x3x3x3xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.conv2d %x0, %x1, %x2, %c0, %c0 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<?x5x5x2xf32>, tensor<3x3x3x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x3x3x3xf32>
  return %r0 : tensor<?x3x3x3xf32>
}

func.func @conv3d(%x0: tensor<1x3x3x3x2xf16>, %x1: tensor<2x2x2x2x2xf16>, %x2: tensor<2xf16>) -> tensor<1x3x1x2x2xf16> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %r0 = tosa.conv3d %x0, %x1, %x2, %c0, %c0 {acc_type = f32, dilation = array<i64: 1, 2, 1>, pad = array<i64: 0, 1, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>} : (tensor<1x3x3x3x2xf16>, tensor<2x2x2x2x2xf16>, tensor<2xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x3x1x2x2xf16>
  return %r0 : tensor<1x3x1x2x2xf16>
}

func.func @depthwise_conv2d(%x0: tensor<1x5x5x2xf32>, %x1: tensor<3x3x2x2xf32>, %x2: tensor<4xf32>) -> tensor<1x3x3x4xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.depthwise_conv2d %x0, %x1, %x2, %c0, %c0 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x5x5x2xf32>, tensor<3x3x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
  return %r0 : tensor<1x3x3x4xf32>
}

func.func @transpose_conv2d(%x0: tensor<1x2x2x2xf32>, %x1: tensor<3x3x3x2xf32>, %x2: tensor<3xf32>) -> tensor<1x6x4x3xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.transpose_conv2d %x0, %x1, %x2, %c0, %c0 {acc_type = f32, out_pad = array<i64: 0, 1, -1, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x2xf32>, tensor<3x3x3x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x4x3xf32>
  return %r0 : tensor<1x6x4x3xf32>
}

func.func @matmul(%x0: tensor<1x?x?xf32>, %x1: tensor<1x?x?xf32>) -> tensor<1x?x?xf32> {
  %c0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r0 = tosa.matmul %x0, %x1, %c0, %c0 : (tensor<1x?x?xf32>, tensor<1x?x?xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x?xf32>
  return %r0 : tensor<1x?x?xf32>
}

func.func @fft2d(%x0: tensor<1x2x4xf32>, %x1: tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>) {
  %r0, %r1 = tosa.fft2d %x0, %x1 {inverse = true} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  return %r0, %r1 : tensor<1x2x4xf32>, tensor<1x2x4xf32>
}

func.func @rfft2d(%x0: tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>) {
  %r0, %r1 = tosa.rfft2d %x0 : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  return %r0, %r1 : tensor<1x2x3xf32>, tensor<1x2x3xf32>
}

func.func @layout(%x0: tensor<3x5xf32>, %x1: tensor<2x5xf32>, %x2: tensor<1xf32>) -> (tensor<8x5xf32>, tensor<4x8xf32>, tensor<5x1x3xf32>, tensor<3x5xf32>, tensor<2x3xf32>, tensor<6x10xf32>, tensor<5x3xf32>) {
  %r0 = tosa.concat %x0, %x1, %x0 {axis = 0 : i32} : (tensor<3x5xf32>, tensor<2x5xf32>, tensor<3x5xf32>) -> tensor<8x5xf32>
  %c0 = tosa.const_shape {values = dense<[1, 0, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %r1 = tosa.pad %x0, %c0, %x2 : (tensor<3x5xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x8xf32>
  %c1 = tosa.const_shape {values = dense<[5, 1, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %r2 = tosa.reshape %x0, %c1 : (tensor<3x5xf32>, !tosa.shape<3>) -> tensor<5x1x3xf32>
  %r3 = tosa.reverse %x0 {axis = 1 : i32} : (tensor<3x5xf32>) -> tensor<3x5xf32>
  %c2 = tosa.const_shape {values = dense<[0, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %c3 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r4 = tosa.slice %x0, %c2, %c3 : (tensor<3x5xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
  %c4 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r5 = tosa.tile %x0, %c4 : (tensor<3x5xf32>, !tosa.shape<2>) -> tensor<6x10xf32>
  %r6 = tosa.transpose %x0 {perms = array<i32: 1, 0>} : (tensor<3x5xf32>) -> tensor<5x3xf32>
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : tensor<8x5xf32>, tensor<4x8xf32>, tensor<5x1x3xf32>, tensor<3x5xf32>, tensor<2x3xf32>, tensor<6x10xf32>, tensor<5x3xf32>
}

func.func @layout_dynamic(%x0: tensor<?x3xf32>, %x1: tensor<?x3xf32>, %x2: tensor<1xf32>) -> (tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x6xf32>, tensor<?xf32>, tensor<?x3xf32>) {
  %r0 = tosa.add %x0, %x1 : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %r1 = tosa.concat %x0, %x1 {axis = 0 : i32} : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %c0 = tosa.const_shape {values = dense<[1, 0, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %r2 = tosa.pad %x0, %c0, %x2 : (tensor<?x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<?x6xf32>
  %c1 = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r3 = tosa.reshape %x0, %c1 : (tensor<?x3xf32>, !tosa.shape<1>) -> tensor<?xf32>
  %r4 = tosa.reverse %x0 {axis = 0 : i32} : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %r0, %r1, %r2, %r3, %r4 : tensor<?x3xf32>, tensor<?x3xf32>, tensor<?x6xf32>, tensor<?xf32>, tensor<?x3xf32>
}

func.func @gather(%x0: tensor<2x4x3xf32>, %x1: tensor<2x2xi32>) -> tensor<2x2x3xf32> {
  %r0 = tosa.gather %x0, %x1 : (tensor<2x4x3xf32>, tensor<2x2xi32>) -> tensor<2x2x3xf32>
  return %r0 : tensor<2x2x3xf32>
}

func.func @scatter(%x0: tensor<1x4x3xf32>, %x1: tensor<1x2xi32>, %x2: tensor<1x2x3xf32>) -> tensor<1x4x3xf32> {
  %r0 = tosa.scatter %x0, %x1, %x2 : (tensor<1x4x3xf32>, tensor<1x2xi32>, tensor<1x2x3xf32>) -> tensor<1x4x3xf32>
  return %r0 : tensor<1x4x3xf32>
}

func.func @resize(%x0: tensor<1x3x3x2xf32>, %x1: tensor<1x3x3x2xi8>) -> (tensor<1x6x6x2xf32>, tensor<1x6x6x2xf32>, tensor<1x6x6x2xi32>) {
  %c0 = tosa.const_shape {values = dense<[4, 2, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c1 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %c2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r0 = tosa.resize %x0, %c0, %c1, %c2 {mode = BILINEAR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x6x6x2xf32>
  %r1 = tosa.resize %x0, %c0, %c1, %c2 {mode = NEAREST_NEIGHBOR} : (tensor<1x3x3x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x6x6x2xf32>
  %r2 = tosa.resize %x1, %c0, %c1, %c2 {mode = BILINEAR} : (tensor<1x3x3x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x6x6x2xi32>
  return %r0, %r1, %r2 : tensor<1x6x6x2xf32>, tensor<1x6x6x2xf32>, tensor<1x6x6x2xi32>
}

func.func @cast_from_block_scaled(%x0: tensor<2x64xf4E2M1FN>, %x1: tensor<2x2xf8E8M0FNU>) -> tensor<2x64xf32> {
  %r0 = tosa.cast_from_block_scaled %x0, %x1 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x64xf4E2M1FN>, tensor<2x2xf8E8M0FNU>) -> tensor<2x64xf32>
  return %r0 : tensor<2x64xf32>
}

func.func @cast_to_block_scaled(%x0: tensor<2x64xf32>) -> (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>) {
  %r0, %r1 = tosa.cast_to_block_scaled %x0 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<2x64xf32>) -> (tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>)
  return %r0, %r1 : tensor<2x64xf8E4M3FN>, tensor<2x2xf8E8M0FNU>
}

func.func @matmul_t_block_scaled(%x0: tensor<1x2x64xf8E5M2>, %x1: tensor<1x2x2xf8E8M0FNU>, %x2: tensor<1x2x64xf8E5M2>, %x3: tensor<1x2x2xf8E8M0FNU>) -> tensor<1x2x2xf32> {
  %r0 = tosa.matmul_t_block_scaled %x0, %x1, %x2, %x3 {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<1x2x64xf8E5M2>, tensor<1x2x2xf8E8M0FNU>, tensor<1x2x64xf8E5M2>, tensor<1x2x2xf8E8M0FNU>) -> tensor<1x2x2xf32>
  return %r0 : tensor<1x2x2xf32>
}

func.func @shapes(%x0: tensor<?xf32>) -> tensor<?xf32> {
  %r0 = tosa.dim %x0 {axis = 0 : i32} : (tensor<?xf32>) -> !tosa.shape<1>
  %c0 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r1 = tosa.add_shape %r0, %c0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r2 = tosa.sub_shape %r1, %r0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %c1 = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r3 = tosa.mul_shape %r2, %c1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %c2 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r4 = tosa.div_ceil_shape %r3, %c2 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r5 = tosa.div_floor_shape %r4, %c0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %c3 = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r6 = tosa.mod_shape %r5, %c3 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r7 = tosa.exp2_shape %r6 : (!tosa.shape<1>) -> !tosa.shape<1>
  %r8 = tosa.log2_ceil_shape %r7 : (!tosa.shape<1>) -> !tosa.shape<1>
  %r9 = tosa.log2_floor_shape %r8 : (!tosa.shape<1>) -> !tosa.shape<1>
  %r10 = tosa.max_shape %r9, %c2 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %c4 = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r11 = tosa.min_shape %r10, %c4 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r12 = tosa.concat_shape %r11, %r0 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %c5 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c6 = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r13 = tosa.slice_shape %r12, %c5, %c6 : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  %r14 = tosa.tile %x0, %r13 : (tensor<?xf32>, !tosa.shape<1>) -> tensor<?xf32>
  return %r14 : tensor<?xf32>
}

func.func @cond_if(%test: tensor<i1>, %x: tensor<3xui8>) -> tensor<3xui8> {
  %r = "tosa.cond_if"(%test, %x) ({
  ^bb0(%a: tensor<3xui8>):
    %reversed = tosa.reverse %a {axis = 0 : i32} : (tensor<3xui8>) -> tensor<3xui8>
    tosa.yield %reversed : tensor<3xui8>
  }, {
  ^bb0(%a: tensor<3xui8>):
    tosa.yield %a : tensor<3xui8>
  }) : (tensor<i1>, tensor<3xui8>) -> tensor<3xui8>
  return %r : tensor<3xui8>
}

func.func @nested_while(%x: tensor<3xf32>) -> tensor<3xf32> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %three = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %r:2 = "tosa.while_loop"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %a: tensor<3xf32>):
    %more = tosa.greater %three, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%i: tensor<i32>, %a: tensor<3xf32>):
    %inner:2 = "tosa.while_loop"(%zero, %a) ({
    ^bb0(%j: tensor<i32>, %b: tensor<3xf32>):
      %more = tosa.greater %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
      tosa.yield %more : tensor<i1>
    }, {
    ^bb0(%j: tensor<i32>, %b: tensor<3xf32>):
      %next = tosa.add %j, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %sum = tosa.add %b, %x : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
      tosa.yield %next, %sum : tensor<i32>, tensor<3xf32>
    }) : (tensor<i32>, tensor<3xf32>) -> (tensor<i32>, tensor<3xf32>)
    %next = tosa.add %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next, %inner#1 : tensor<i32>, tensor<3xf32>
  }) : (tensor<i32>, tensor<3xf32>) -> (tensor<i32>, tensor<3xf32>)
  return %r#1 : tensor<3xf32>
}

// -----

tosa.variable @state = dense<[1.0, 2.0]> : tensor<2xf32>

func.func @variables(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %old = tosa.variable_read @state : tensor<2xf32>
  %sum = tosa.add %old, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  tosa.variable_write @state, %sum : tensor<2xf32>
  %new = tosa.variable_read @state : tensor<2xf32>
  return %old, %new : tensor<2xf32>, tensor<2xf32>
}

// -----

func.func @avg_pool(%x: tensor<1x5x5x2xi8>, %zp: tensor<1xi8>) -> tensor<1x3x3x2xi8> {
  %k = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %s = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %p = tosa.const_shape values(dense<[1, 0, 0, 1]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %r = tosa.avg_pool2d_adaptive %x, %zp, %zp, %k, %s, %p acc_type(i32)
      : (tensor<1x5x5x2xi8>, tensor<1xi8>, tensor<1xi8>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<1x3x3x2xi8>
  return %r : tensor<1x3x3x2xi8>
}

func.func @max_pool(%x: tensor<1x4x4x2xf32>) -> tensor<1x2x2x2xf32> {
  %k = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %p = tosa.const_shape values(dense<[0, 0, 0, 0]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %r = tosa.max_pool2d_adaptive %x, %k, %k, %p : (tensor<1x4x4x2xf32>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<1x2x2x2xf32>
  return %r : tensor<1x2x2x2xf32>
}

func.func @matmul_t(%a: tensor<2x3x4xf32>, %b: tensor<1x4x4xf32>) -> tensor<2x3x4xf32> {
  %z = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
  %r = tosa.matmul_t %a, %b, %z, %z : (tensor<2x3x4xf32>, tensor<1x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @row_gather(%v: tensor<2x9x3xf32>, %i: tensor<2x4xi32>) -> tensor<2x8x3xf32> {
  %n = tosa.const values(dense<2> : tensor<1xi32>) : () -> tensor<1xi32>
  %r = tosa.row_gather %v, %i, %n : (tensor<2x9x3xf32>, tensor<2x4xi32>, tensor<1xi32>) -> tensor<2x8x3xf32>
  return %r : tensor<2x8x3xf32>
}

func.func @row_gather_block_scaled(%v: tensor<2x9x32xf8E4M3FN>, %w: tensor<2x9x1xf8E8M0FNU>, %i: tensor<2x4xi32>)
    -> (tensor<2x8x32xf8E4M3FN>, tensor<2x8x1xf8E8M0FNU>) {
  %n = tosa.const values(dense<2> : tensor<1xi32>) : () -> tensor<1xi32>
  %r:2 = tosa.row_gather_block_scaled %v, %w, %i, %n block_size<BLOCK_SIZE_32>
      : (tensor<2x9x32xf8E4M3FN>, tensor<2x9x1xf8E8M0FNU>, tensor<2x4xi32>, tensor<1xi32>) -> (tensor<2x8x32xf8E4M3FN>, tensor<2x8x1xf8E8M0FNU>)
  return %r#0, %r#1 : tensor<2x8x32xf8E4M3FN>, tensor<2x8x1xf8E8M0FNU>
}

func.func @reshape_block_scaled(%v: tensor<2x64xf8E5M2>, %w: tensor<2x2xf8E8M0FNU>) -> (tensor<4x32xf8E5M2>, tensor<4x1xf8E8M0FNU>) {
  %s = tosa.const_shape values(dense<[4, 32]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %r:2 = "tosa.reshape_block_scaled"(%v, %w, %s) <{block_size = #tosa.block_size<BLOCK_SIZE_32>}>
      : (tensor<2x64xf8E5M2>, tensor<2x2xf8E8M0FNU>, !tosa.shape<2>) -> (tensor<4x32xf8E5M2>, tensor<4x1xf8E8M0FNU>)
  return %r#0, %r#1 : tensor<4x32xf8E5M2>, tensor<4x1xf8E8M0FNU>
}

func.func @conv2d_block_scaled(%x: tensor<1x2x3x64xf8E4M3FN>,
    %xs: tensor<1x2x3x2xf8E8M0FNU>,
    %w: tensor<2x1x1x64xf8E4M3FN>,
    %ws: tensor<2x1x1x2xf8E8M0FNU>,
    %bias: tensor<2xf32>) -> tensor<1x2x3x2xf32> {
  %p = tosa.const_shape values(dense<[0, 0, 0, 0]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %one = tosa.const_shape values(dense<[1, 1]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %r = tosa.conv2d_block_scaled %x, %xs, %w, %ws, %bias, %p, %one, %one {block_size = BLOCK_SIZE_32}
      : (tensor<1x2x3x64xf8E4M3FN>, tensor<1x2x3x2xf8E8M0FNU>, tensor<2x1x1x64xf8E4M3FN>, tensor<2x1x1x2xf8E8M0FNU>, tensor<2xf32>,
         !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x3x2xf32>
  return %r : tensor<1x2x3x2xf32>
}

func.func @assert_equal_shape(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %m = tosa.dim %x axis(0) : (tensor<?xi8>) -> !tosa.shape<1>
  %n = tosa.dim %y axis(0) : (tensor<?xi8>) -> !tosa.shape<1>
  tosa.assert_equal_shape %m, %n allow_broadcast(false) : (!tosa.shape<1>, !tosa.shape<1>) -> ()
  return %x : tensor<?xi8>
}

func.func @cast_unsigned(%x: tensor<4xi8>) -> tensor<4xi32> {
  %r = tosa.cast %x input_unsigned(true) : (tensor<4xi8>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
