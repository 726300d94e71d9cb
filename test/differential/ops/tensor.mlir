//! for op; A; B: cast %x : $A to $B; tensor<2x3xi32>; tensor<?x3xi32>
//!   | collapse_shape %x [[0, 1], [2]] : $A into $B; tensor<?x?x2xf32>; tensor<?x2xf32>
//!   | collapse_shape %x [] : $A into $B; tensor<1x1xf32>; tensor<f32>
//!   | expand_shape %x [[0], [1, 2]] output_shape [2, 3, 2] : $A into $B; tensor<2x6xi8>; tensor<2x3x2xi8>
//!   | extract_slice %x[1, 0, 1] [2, 1, 3] [2, 1, 2] : $A to $B; tensor<4x2x7xi16>; tensor<2x3xi16>
//!   | concat dim(1) %x, %x, %x : ($A, $A, $A) -> $B; tensor<2x?xi32>; tensor<2x?xi32>
//!   | rank %x : $A; tensor<?x2xf32>; index
func.func @case(%x: $A) -> $B {
  %r = tensor.$op
  return %r : $B
}

func.func @case(%x: tensor<3xi32>) -> tensor<3xf32> {
  %r = tensor.bitcast %x : tensor<3xi32> to tensor<3xf32>
  return %r : tensor<3xf32>
}
func.func @reference(%x: tensor<3xi32>) -> tensor<3xf32> {
  %r = arith.bitcast %x : tensor<3xi32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

func.func @case(%x: tensor<?x?xf32>, %d: index {tv.range = [0, 1]}) -> index {
  %r = tensor.dim %x, %d : tensor<?x?xf32>
  return %r : index
}

func.func @case(%x: tensor<2x3xf32>, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, 2]}) -> f32 {
  %r = tensor.extract %x[%i, %j] : tensor<2x3xf32>
  return %r : f32
}

//! for R: -2, -1 | 3, 4
//! undefined
func.func @case(%x: tensor<3xf32>, %i: index {tv.range = [$R]}) -> f32 {
  %r = tensor.extract %x[%i] : tensor<3xf32>
  return %r : f32
}

func.func @case(%x: tensor<2x3xi8>, %v: i8, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, 2]}) -> tensor<2x3xi8> {
  %r = tensor.insert %v into %x[%i, %j] : tensor<2x3xi8>
  return %r : tensor<2x3xi8>
}

//! partial
func.func @case(%x: tensor<7xi32>, %at: index {tv.range = [0, 7]}, %size: index {tv.range = [0, 4]}, %step: index {tv.range = [-2, 3]}) -> tensor<?xi32> {
  %r = tensor.extract_slice %x[%at] [%size] [%step] : tensor<7xi32> to tensor<?xi32>
  return %r : tensor<?xi32>
}

//! for R: 1, 2 | -2, -1
func.func @case(%x: tensor<3xi32>, %y: tensor<2x9xi32>, %i: index {tv.range = [0, 1]}, %step: index {tv.range = [$R]}) -> tensor<2x9xi32> {
  %r = tensor.insert_slice %x into %y[%i, 4] [1, 3] [1, %step] : tensor<3xi32> into tensor<2x9xi32>
  return %r : tensor<2x9xi32>
}

func.func @case(%x: tensor<3x2xi32>, %y: tensor<4x6xi32>) -> tensor<4x6xi32> {
  %r = scf.forall (%i) in (3) shared_outs(%out = %y) -> tensor<4x6xi32> {
    %row = tensor.extract_slice %x[%i, 0] [1, 2] [1, 1] : tensor<3x2xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[1, %i] [2, 1] [2, 1] : tensor<2xi32> into tensor<4x6xi32>
    }
  }
  return %r : tensor<4x6xi32>
}

func.func @case(%v: f32, %n: index {tv.range = [0, 3]}) -> tensor<2x?xf32> {
  %empty = tensor.empty(%n) : tensor<2x?xf32>
  %r = linalg.fill ins(%v : f32) outs(%empty : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

func.func @case(%v: f32, %n: index {tv.range = [0, 3]}) -> tensor<2x?xf32> {
  %r = tensor.splat %v[%n] : tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}

func.func @case(%a: i8, %b: i8, %c: i8) -> tensor<2x3xi8> {
  %r = tensor.from_elements %a, %b, %c, %c, %a, %a : tensor<2x3xi8>
  return %r : tensor<2x3xi8>
}

func.func @case(%n: index {tv.range = [0, 4]}) -> tensor<?x3xindex> {
  %r = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %d = arith.subi %i, %j : index
    tensor.yield %d : index
  } : tensor<?x3xindex>
  return %r : tensor<?x3xindex>
}

func.func @case(%x: tensor<2x?xindex>, %low: index {tv.range = [0, 2]}) -> tensor<5x?xindex> {
  %r = tensor.pad %x low[1, %low] high[2, 1] {
  ^bb0(%i: index, %j: index):
    %d = arith.subi %i, %j : index
    tensor.yield %d : index
  } : tensor<2x?xindex> to tensor<5x?xindex>
  return %r : tensor<5x?xindex>
}

//! partial
func.func @case(%x: tensor<2x3xf32>, %shape: tensor<2xi32> {tv.range = [1, 3]}) -> tensor<?x?xf32> {
  %r = tensor.reshape %x(%shape) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// MLIR lowers neither gather nor scatter.
func.func @case(%x: tensor<3x2x3xi32>, %at: tensor<4x2xindex> {tv.range = [0, 2]}) -> tensor<4x2xi32> {
  %r = tensor.gather %x[%at] gather_dims([0, 2]) : (tensor<3x2x3xi32>, tensor<4x2xindex>) -> tensor<4x2xi32>
  return %r : tensor<4x2xi32>
}
func.func @reference(%x: tensor<3x2x3xi32>, %at: tensor<4x2xindex>) -> tensor<4x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = tensor.generate {
  ^bb0(%n: index, %j: index):
    %i = tensor.extract %at[%n, %c0] : tensor<4x2xindex>
    %k = tensor.extract %at[%n, %c1] : tensor<4x2xindex>
    %v = tensor.extract %x[%i, %j, %k] : tensor<3x2x3xi32>
    tensor.yield %v : i32
  } : tensor<4x2xi32>
  return %r : tensor<4x2xi32>
}

//! partial
func.func @case(%x: tensor<2x3x1xi32>, %y: tensor<3x4xi32>, %at: tensor<2x1xindex> {tv.range = [0, 3]}) -> tensor<3x4xi32> {
  %r = tensor.scatter %x into %y[%at] scatter_dims([1]) unique : (tensor<2x3x1xi32>, tensor<3x4xi32>, tensor<2x1xindex>) -> tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}
//! passes: lower-affine
func.func @reference(%x: tensor<2x3x1xi32>, %y: tensor<3x4xi32>, %at: tensor<2x1xindex>) -> tensor<3x4xi32> {
  %c0 = arith.constant 0 : index
  %r = affine.for %n = 0 to 2 iter_args(%t = %y) -> tensor<3x4xi32> {
    %j = tensor.extract %at[%n, %c0] : tensor<2x1xindex>
    %column = tensor.extract_slice %x[%n, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<2x3x1xi32> to tensor<3x1xi32>
    %next = tensor.insert_slice %column into %t[0, %j] [3, 1] [1, 1] : tensor<3x1xi32> into tensor<3x4xi32>
    affine.yield %next : tensor<3x4xi32>
  }
  return %r : tensor<3x4xi32>
}
