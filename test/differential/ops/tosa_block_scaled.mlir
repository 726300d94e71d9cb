// MLIR lowers none of these. The references decode the formats from their bits.

// E5M2 is the upper byte of an f16, and a scale is the exponent of an f32.
func.func @case(%data: tensor<64xi8>, %scales: tensor<2xi8> {tv.range = [1, 254]}) -> tensor<64xf32> {
  %x = arith.bitcast %data : tensor<64xi8> to tensor<64xf8E5M2>
  %s = arith.bitcast %scales : tensor<2xi8> to tensor<2xf8E8M0FNU>
  %r = tosa.cast_from_block_scaled %x, %s {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<64xf8E5M2>, tensor<2xf8E8M0FNU>) -> tensor<64xf32>
  return %r : tensor<64xf32>
}
func.func @reference(%data: tensor<64xi8>, %scales: tensor<2xi8>) -> tensor<64xf32> {
  %c8 = arith.constant 8 : i16
  %c23 = arith.constant 23 : i32
  %r = tensor.generate {
  ^bb0(%i: index):
    %block = affine.apply affine_map<(i) -> (i floordiv 32)>(%i)
    %byte = tensor.extract %data[%i] : tensor<64xi8>
    %low = arith.extui %byte : i8 to i16
    %high = arith.shli %low, %c8 : i16
    %half = arith.bitcast %high : i16 to f16
    %x = arith.extf %half : f16 to f32
    %exponent = tensor.extract %scales[%block] : tensor<2xi8>
    %wide = arith.extui %exponent : i8 to i32
    %bits = arith.shli %wide, %c23 : i32
    %scale = arith.bitcast %bits : i32 to f32
    %p = arith.mulf %x, %scale : f32
    tensor.yield %p : f32
  } : tensor<64xf32>
  return %r : tensor<64xf32>
}

// A block of one value, its scale's exponent plus 127, and what it is stored as.
//! for T; X; S; R: f4E2M1FN; 6.0; 127; 6.0 | f4E2M1FN; 6.9; 127; 6.0 | f4E2M1FN; -7.0; 128; -8.0 | f4E2M1FN; 0.0; 0; 0.0
//!   | f8E4M3FN; 464.0; 127; 448.0 | f8E4M3FN; 465.0; 128; 480.0 | f8E4M3FN; 1.0; 119; 1.0
//!   | f8E5M2; 61440.0; 128; 65536.0 | f6E2M3FN; 7.7; 127; 7.5 | f6E3M2FN; 30.0; 128; 32.0
//!   | !tosa.mxint8; 1.0; 127; 1.0 | !tosa.mxint8; -3.01; 128; -3.0 | f8E5M2; 0x7F800000; 255; 0x7FC00000
func.func @case() -> (tensor<1xi8>, tensor<32xf32>) {
  %x = arith.constant dense<$X> : tensor<32xf32>
  %data, %scale = tosa.cast_to_block_scaled %x {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<32xf32>) -> (tensor<32x$T>, tensor<1xf8E8M0FNU>)
  %r = tosa.cast_from_block_scaled %data, %scale {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<32x$T>, tensor<1xf8E8M0FNU>) -> tensor<32xf32>
  %bits = arith.bitcast %scale : tensor<1xf8E8M0FNU> to tensor<1xi8>
  return %bits, %r : tensor<1xi8>, tensor<32xf32>
}
func.func @reference() -> (tensor<1xi8>, tensor<32xf32>) {
  %bits = arith.constant dense<$S> : tensor<1xi8>
  %r = arith.constant dense<$R> : tensor<32xf32>
  return %bits, %r : tensor<1xi8>, tensor<32xf32>
}

// Small whole numbers and scales make each sum exact, in any order.
func.func @case(%a: tensor<1x2x64xi8> {tv.range = [-3, 3]}, %b: tensor<1x3x64xi8> {tv.range = [-3, 3]}) -> tensor<1x2x3xf32> {
  %x = arith.sitofp %a : tensor<1x2x64xi8> to tensor<1x2x64xf4E2M1FN>
  %y = arith.sitofp %b : tensor<1x3x64xi8> to tensor<1x3x64xf4E2M1FN>
  %s = arith.constant dense<[[[1.0, 2.0], [4.0, 0.5]]]> : tensor<1x2x2xf8E8M0FNU>
  %t = arith.constant dense<[[[1.0, 8.0], [2.0, 1.0], [0.25, 4.0]]]> : tensor<1x3x2xf8E8M0FNU>
  %r = tosa.matmul_t_block_scaled %x, %s, %y, %t {block_size = #tosa.block_size<BLOCK_SIZE_32>}
      : (tensor<1x2x64xf4E2M1FN>, tensor<1x2x2xf8E8M0FNU>, tensor<1x3x64xf4E2M1FN>, tensor<1x3x2xf8E8M0FNU>) -> tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}
func.func @reference(%a: tensor<1x2x64xi8>, %b: tensor<1x3x64xi8>) -> tensor<1x2x3xf32> {
  %s = arith.constant dense<[[1.0, 2.0], [4.0, 0.5]]> : tensor<2x2xf32>
  %t = arith.constant dense<[[1.0, 8.0], [2.0, 1.0], [0.25, 4.0]]> : tensor<3x2xf32>
  %zero = arith.constant dense<0.0> : tensor<1x2x3xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(n, i, j, k) -> (n, i, k)>, affine_map<(n, i, j, k) -> (n, j, k)>,
                                        affine_map<(n, i, j, k) -> (i, k floordiv 32)>, affine_map<(n, i, j, k) -> (j, k floordiv 32)>,
                                        affine_map<(n, i, j, k) -> (n, i, j)>],
                       iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%a, %b, %s, %t : tensor<1x2x64xi8>, tensor<1x3x64xi8>, tensor<2x2xf32>, tensor<3x2xf32>) outs(%zero : tensor<1x2x3xf32>) {
  ^bb0(%x: i8, %y: i8, %u: f32, %v: f32, %sum: f32):
    %whole = arith.muli %x, %y : i8
    %p = arith.sitofp %whole : i8 to f32
    %scale = arith.mulf %u, %v : f32
    %term = arith.mulf %p, %scale : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}
