// FoldPadToTensorOp makes a pad with the input's zero point part of a depthwise_conv2d. Its
// strides, dilations and zero points are listed, as the integer instances are not proved for all
// values.
!T = f32 // forall in f32, i8
!U = f32 // forall in f32, i32
!X = tensor<?x?x?x?x!T>
!B = tensor<?x!U>
!R = tensor<?x?x?x?x!U>
#stride = array<i64: 1, 1> // forall in 1, 2
#dilation = array<i64: 1, 1> // forall in 1, 2
#pad = array<i64: 0, 0, 0, 0> // forall
!C = tensor<1x!T>
#zp = dense<0.0> : !C // forall in 0, -128
#c = dense<0.0> : !C // is #zp
#p = dense<0> : tensor<8xindex> // forall
#both = array<i64: 0, 0, 0, 0> // is each d < 4: #pad[d] + #p[d + 2]
// where: float(!T) == float(!U) and (integer(!T) or #zp == 0)
// where: #p[0] == 0 and #p[1] == 0 and #p[6] == 0 and #p[7] == 0 and #both <= 8192

func.func @src(%x: !X, %w: !X, %bias: !B, %weight_zp: !C) -> !R {
  %zp = "tosa.const"() <{values = #zp}> : () -> !C
  %c = "tosa.const"() <{values = #c}> : () -> !C
  %p = tosa.const_shape {values = #p} : () -> !tosa.shape<8>
  %0 = tosa.pad %x, %p, %c : (!X, !tosa.shape<8>, !C) -> !X
  %r = tosa.depthwise_conv2d %0, %w, %bias, %zp, %weight_zp
      {pad = #pad, stride = #stride, dilation = #dilation, acc_type = !U}
      : (!X, !X, !B, !C, !C) -> !R
  return %r : !R
}

func.func @tgt(%x: !X, %w: !X, %bias: !B, %weight_zp: !C) -> !R {
  %zp = "tosa.const"() <{values = #zp}> : () -> !C
  %r = tosa.depthwise_conv2d %x, %w, %bias, %zp, %weight_zp
      {pad = #both, stride = #stride, dilation = #dilation, acc_type = !U}
      : (!X, !X, !B, !C, !C) -> !R
  return %r : !R
}
