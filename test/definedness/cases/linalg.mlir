// The linalg dialect.

//! for D R: tensor '-> tensor<?x?xi8>' | memref ''
//! rule linalg.matmul: the operands' sizes must agree
//! inside x y z: <2x3> <3x4> <2x4> | <2x0> <0x4> <2x4>
//! outside x y z: <2x3> <2x4> <2x4> | <2x3> <3x4> <1x4> | <2x3> <3x4> <2x5>
func.func @case(%x: $D<?x?xi8>, %y: $D<?x?xi8>, %z: $D<?x?xi8>) {
  linalg.matmul ins(%x, %y : $D<?x?xi8>, $D<?x?xi8>) outs(%z : $D<?x?xi8>) $R
  return
}

//! let X: ?
//! rule linalg.generic: an indexing map must stay in bounds
//! inside M x y: 'i + 1' <3> <2> | 'i * 2' <3> <2> | '2 - i' <3> <3> | 'i mod 2' <2> <3> | 'i floordiv 2' <2> <4> | 'i + 9' <1> <0>
//! outside M x y: 'i + 1' <2> <2> | 'i * 2' <2> <2> | '2 - i' <3> <4> | '2 - i' <2> <1> | 'i mod 2' <1> <3> | 'i floordiv 2' <2> <5> | 'i - 1' <3> <2>
//! rule linalg.generic: an operand must have its map's rank
//! inside M X x y: i ? <1> <1>
//! verifier: rank
//! rejected M X: i ?x? | i *
func.func @case(%x: tensor<$Xxi8>, %y: tensor<?xi8>) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> ($M)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<$Xxi8>) outs(%y : tensor<?xi8>) {
  ^bb0(%a: i8, %b: i8):
    linalg.yield %a : i8
  } -> tensor<?xi8>
  return
}

//! let K Y n: parallel %a 2
//! rule linalg.generic: a parallel loop must not carry a dependence
//! inside M x n: i <2x2> 2 | i <2x1> 2 | i <0x2> 0 | 'i + j' <1x2> 2 | 'i + j' <2x1> 2 | 'i * 2 + j' <2x2> 4
//! outside M x n: i <2x2>1,2 2 | 'i + j' <2x2>0,1,2 3
//! inside M x K: i <2x2> reduction
//! inside M x Y: i <2x2> %v
func.func @case(%x: tensor<?x?xi8>, %v: i8, %n: index) {
  %y = tensor.empty(%n) : tensor<?xi8>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ($M)>], iterator_types = ["parallel", "$K"]}
      ins(%x : tensor<?x?xi8>) outs(%y : tensor<?xi8>) {
  ^bb0(%a: i8, %b: i8):
    linalg.yield $Y : i8
  } -> tensor<?xi8>
  return
}

//! let V: 'memref<2xi8, strided<[1], offset: ?>>'
//! rule linalg.copy: parallel iterations must not race
//! inside from to: 0 2 | 1 1
//! outside from to: 0 1 | 1 0
func.func @case(%m: memref<4xi8>, %from: index, %to: index) {
  %x = memref.subview %m[%from] [2] [1] : memref<4xi8> to $V
  %y = memref.subview %m[%to] [2] [1] : memref<4xi8> to $V
  linalg.copy ins(%x : $V) outs(%y : $V)
  return
}

//! rule linalg.softmax: the operands must have one shape
//! inside x y: <2x3> <2x3>
//! outside x y: <2x3> <1x3> | <2x3> <2x4>
func.func @case(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>) {
  %r = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%y : tensor<?x?xf32>) -> tensor<?x?xf32>
  return
}

//! let P: 'padding_value(%v : i8)'
//! rule linalg.pack: a tile size must be positive
//! inside x tile y: <2> 1 <2x1>
//! outside x tile y: <0> 0 <0x0> | <2> -1 <2x1>
//! rule linalg.pack: the packed shape must be the fewest tiles that cover the plain one
//! inside x tile y: <4> 3 <2x3> | <6> 3 <2x3>
//! outside x tile y: <3> 3 <2x3> | <7> 3 <2x3> | <6> 3 <2x4>
//! rule linalg.pack: without padding, a tile must divide its dimension
//! inside P x tile y: '' <6> 3 <2x3>
//! outside P x tile y: '' <5> 3 <2x3> | '' <4> 3 <2x3>
func.func @case(%x: tensor<?xi8>, %y: tensor<?x?xi8>, %tile: index, %v: i8) {
  %r = linalg.pack %x $P inner_dims_pos = [0] inner_tiles = [%tile] into %y : tensor<?xi8> -> tensor<?x?xi8>
  return
}

//! rule linalg.unpack: a tile size must be positive
//! outside x tile y: <0x0> 0 <0>
//! rule linalg.unpack: the packed shape must be the fewest tiles that cover the plain one
//! inside x tile y: <2x3> 3 <6> | <2x3> 3 <4>
//! outside x tile y: <2x3> 3 <7> | <2x4> 3 <6>
// The definition asks only that the result be no larger than the tiles, though
// the verifier refuses a spare tile that it can see.
//! unspecified x tile y: <2x3> 3 <3>
func.func @case(%x: tensor<?x?xi8>, %y: tensor<?xi8>, %tile: index) {
  %r = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [%tile] into %y : tensor<?x?xi8> -> tensor<?xi8>
  return
}

//! rule linalg.winograd_filter_transform: the output must hold one tile for each channel and filter
//! inside x y: <2x3x3x5> <4x4x5x2>
//! outside x y: <2x3x3x5> <4x4x4x2> | <2x3x3x5> <4x4x5x3>
func.func @case(%x: tensor<?x3x3x?xf32>, %y: tensor<4x4x?x?xf32>) {
  %r = linalg.winograd_filter_transform fmr(F_2_3) ins(%x : tensor<?x3x3x?xf32>) outs(%y : tensor<4x4x?x?xf32>) -> tensor<4x4x?x?xf32>
  return
}

//! let y: <4x4x2x1x1x1>
//! rule linalg.winograd_input_transform: each tile must lie in the input
//! inside x: <1x6x4x1>
//! outside x: <1x5x4x1> | <1x6x3x1> | <0x6x4x1> | <1x6x4x0>
func.func @case(%x: tensor<?x?x?x?xf32>, %y: tensor<4x4x?x?x?x?xf32>) {
  %r = linalg.winograd_input_transform fmr(F_2_3) ins(%x : tensor<?x?x?x?xf32>) outs(%y : tensor<4x4x?x?x?x?xf32>) -> tensor<4x4x?x?x?x?xf32>
  return
}

//! let x: <4x4x2x1x1x3>
//! rule linalg.winograd_output_transform: the tiles must cover the output
//! inside y: <1x4x2x3>
//! outside y: <2x4x2x3> | <1x5x2x3> | <1x3x2x3> | <1x4x3x3> | <1x4x2x2>
func.func @case(%x: tensor<4x4x?x?x?x?xf32>, %y: tensor<?x?x?x?xf32>) {
  %r = linalg.winograd_output_transform fmr(F_2_3) ins(%x : tensor<4x4x?x?x?x?xf32>) outs(%y : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  return
}

//! let V: 'memref<2xf32, strided<[1], offset: ?>>'
//! rule linalg.softmax: the operands must not overlap in part
//! inside Y: %x | %other
//! unspecified Y to: %y 1
func.func @case(%m: memref<3xf32>, %n: memref<3xf32>, %from: index, %to: index) {
  %x = memref.subview %m[%from] [2] [1] : memref<3xf32> to $V
  %y = memref.subview %m[%to] [2] [1] : memref<3xf32> to $V
  %other = memref.subview %n[%to] [2] [1] : memref<3xf32> to $V
  linalg.softmax dimension(0) ins(%x : $V) outs($Y : $V)
  return
}
