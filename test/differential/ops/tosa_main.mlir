// The ops of LLVM's main branch. The references use what MLIR 22 lowers.

func.func @case(%x: tensor<1x5x5x2xi8>) -> tensor<1x3x3x2xi8> {
  %zp = tosa.const values(dense<-3> : tensor<1xi8>) : () -> tensor<1xi8>
  %k = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %s = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %p = tosa.const_shape values(dense<[1, 0, 0, 1]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %r = tosa.avg_pool2d_adaptive %x, %zp, %zp, %k, %s, %p acc_type(i32)
      : (tensor<1x5x5x2xi8>, tensor<1xi8>, tensor<1xi8>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<1x3x3x2xi8>
  return %r : tensor<1x3x3x2xi8>
}
func.func @reference(%x: tensor<1x5x5x2xi8>) -> tensor<1x3x3x2xi8> {
  %zp = tosa.const values(dense<-3> : tensor<1xi8>) : () -> tensor<1xi8>
  %r = tosa.avg_pool2d %x, %zp, %zp kernel([2, 2]) stride([2, 2]) pad([1, 0, 0, 1]) acc_type(i32)
      : (tensor<1x5x5x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x3x2xi8>
  return %r : tensor<1x3x3x2xi8>
}

func.func @case(%x: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
  %k = tosa.const_shape values(dense<[2, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %p = tosa.const_shape values(dense<[0, 0, 0, 0]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %r = tosa.max_pool2d_adaptive %x, %k, %k, %p : (tensor<1x4x4x2xi8>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<4>) -> tensor<1x2x2x2xi8>
  return %r : tensor<1x2x2x2xi8>
}
func.func @reference(%x: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
  %r = tosa.max_pool2d %x kernel([2, 2]) stride([2, 2]) pad([0, 0, 0, 0]) : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>
  return %r : tensor<1x2x2x2xi8>
}

func.func @case(%a: tensor<2x3x4xf32>, %b: tensor<1x4x4xf32>) -> tensor<2x3x4xf32> {
  %z = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
  %r = tosa.matmul_t %a, %b, %z, %z : (tensor<2x3x4xf32>, tensor<1x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}
func.func @reference(%a: tensor<2x3x4xf32>, %b: tensor<1x4x4xf32>) -> tensor<2x3x4xf32> {
  %z = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
  %t = tosa.transpose %b perms([0, 2, 1]) : (tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  %m = tosa.const_shape values(dense<[2, 1, 1]> : tensor<3xindex>) : () -> !tosa.shape<3>
  %u = tosa.tile %t, %m : (tensor<1x4x4xf32>, !tosa.shape<3>) -> tensor<2x4x4xf32>
  %r = tosa.matmul %a, %u, %z, %z : (tensor<2x3x4xf32>, tensor<2x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

func.func @case(%v: tensor<2x9x3xf32>, %i: tensor<2x4xi32> {tv.range = [0, 7]}) -> tensor<2x8x3xf32> {
  %n = tosa.const values(dense<2> : tensor<1xi32>) : () -> tensor<1xi32>
  %r = tosa.row_gather %v, %i, %n : (tensor<2x9x3xf32>, tensor<2x4xi32>, tensor<1xi32>) -> tensor<2x8x3xf32>
  return %r : tensor<2x8x3xf32>
}
func.func @reference(%v: tensor<2x9x3xf32>, %i: tensor<2x4xi32> {tv.range = [0, 7]}) -> tensor<2x8x3xf32> {
  %column = tosa.const_shape values(dense<[2, 4, 1]> : tensor<3xindex>) : () -> !tosa.shape<3>
  %flat = tosa.const_shape values(dense<[2, 8]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %o = tosa.const values(dense<[[[0, 1]]]> : tensor<1x1x2xi32>) : () -> tensor<1x1x2xi32>
  %j = tosa.reshape %i, %column : (tensor<2x4xi32>, !tosa.shape<3>) -> tensor<2x4x1xi32>
  %k = tosa.add %j, %o : (tensor<2x4x1xi32>, tensor<1x1x2xi32>) -> tensor<2x4x2xi32>
  %l = tosa.reshape %k, %flat : (tensor<2x4x2xi32>, !tosa.shape<2>) -> tensor<2x8xi32>
  %r = tosa.gather %v, %l : (tensor<2x9x3xf32>, tensor<2x8xi32>) -> tensor<2x8x3xf32>
  return %r : tensor<2x8x3xf32>
}

func.func @case(%x: tensor<4xi8>) -> tensor<4xi32> {
  %r = tosa.cast %x input_unsigned(true) : (tensor<4xi8>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @reference(%x: tensor<4xi8>) -> tensor<4xi32> {
  %w = "tosa.cast"(%x) <{input_unsigned = false}> : (tensor<4xi8>) -> tensor<4xi32>
  %m = tosa.const values(dense<255> : tensor<1xi32>) : () -> tensor<1xi32>
  %r = tosa.bitwise_and %w, %m : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @case(%v: tensor<1x3x2xi8>, %i: tensor<1x2xi32> {tv.range = [0, 2]}) -> tensor<1x2x2xi8> {
  %n = tosa.const values(dense<1> : tensor<1xi32>) : () -> tensor<1xi32>
  %r = tosa.row_gather_block_scaled %v, %i, %n block_size<BLOCK_SIZE_1> : (tensor<1x3x2xi8>, tensor<1x2xi32>, tensor<1xi32>) -> tensor<1x2x2xi8>
  return %r : tensor<1x2x2xi8>
}
func.func @reference(%v: tensor<1x3x2xi8>, %i: tensor<1x2xi32>) -> tensor<1x2x2xi8> {
  %r = tosa.gather %v, %i : (tensor<1x3x2xi8>, tensor<1x2xi32>) -> tensor<1x2x2xi8>
  return %r : tensor<1x2x2xi8>
}

func.func @case(%v: tensor<2x3xi8>) -> tensor<6xi8> {
  %s = tosa.const_shape values(dense<[6]> : tensor<1xindex>) : () -> !tosa.shape<1>
  tosa.assert_equal_shape %s, %s allow_broadcast(false) : (!tosa.shape<1>, !tosa.shape<1>) -> ()
  %r = tosa.reshape_block_scaled %v, %s block_size<BLOCK_SIZE_1> : (tensor<2x3xi8>, !tosa.shape<1>) -> tensor<6xi8>
  return %r : tensor<6xi8>
}
func.func @reference(%v: tensor<2x3xi8>) -> tensor<6xi8> {
  %r = tensor.collapse_shape %v [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  return %r : tensor<6xi8>
}

// Each block sums to 32 * 1.5 * 2. The scales of the input are 1, 2 and 4, and those of the kernel 1 and 8.
func.func @case(%bias: tensor<1xf32>) -> tensor<1x1x2x1xf32> {
  %x = arith.constant dense<1.5> : tensor<1x1x3x32xf8E5M2>
  %xs = arith.constant dense<[[[[1.0], [2.0], [4.0]]]]> : tensor<1x1x3x1xf8E8M0FNU>
  %w = arith.constant dense<2.0> : tensor<1x1x2x32xf8E5M2>
  %ws = arith.constant dense<[[[[1.0], [8.0]]]]> : tensor<1x1x2x1xf8E8M0FNU>
  %pad = tosa.const_shape values(dense<[0, 0, 1, 0]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %stride = tosa.const_shape values(dense<[1, 2]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %dilation = tosa.const_shape values(dense<[1, 1]> : tensor<2xindex>) : () -> !tosa.shape<2>
  %r = tosa.conv2d_block_scaled %x, %xs, %w, %ws, %bias, %pad, %stride, %dilation block_size<BLOCK_SIZE_32>
      : (tensor<1x1x3x32xf8E5M2>, tensor<1x1x3x1xf8E8M0FNU>, tensor<1x1x2x32xf8E5M2>, tensor<1x1x2x1xf8E8M0FNU>, tensor<1xf32>,
         !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x2x1xf32>
  return %r : tensor<1x1x2x1xf32>
}
func.func @reference(%bias: tensor<1xf32>) -> tensor<1x1x2x1xf32> {
  %sums = arith.constant dense<[[[[768.0], [3264.0]]]]> : tensor<1x1x2x1xf32>
  %c0 = arith.constant 0 : index
  %b = tensor.extract %bias[%c0] : tensor<1xf32>
  %biases = tensor.splat %b : tensor<1x1x2x1xf32>
  %r = arith.addf %sums, %biases : tensor<1x1x2x1xf32>
  return %r : tensor<1x1x2x1xf32>
}
