// Programs whose tiled, bufferized and looped forms the mutation test edits.
// Each element of each result must be defined.

//! for A; B; C: 5x4; 4x7; 5x7 | ?x?; ?x?; ?x?
func.func @case(%a: tensor<$Axf32>, %b: tensor<$Bxf32>, %c: tensor<$Cxf32>) -> tensor<$Cxf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%c : tensor<$Cxf32>) -> tensor<$Cxf32>
  %r = linalg.matmul {tv.tile} ins(%a, %b : tensor<$Axf32>, tensor<$Bxf32>) outs(%init : tensor<$Cxf32>) -> tensor<$Cxf32>
  return %r : tensor<$Cxf32>
}

// The accumulator is returned too, so bufferization has to copy it.
//! for T: tensor<5x5xi32> tensor<?x?xi32>
func.func @case(%x: $T, %y: $T) -> ($T, $T) {
  %three = arith.constant 3 : i32
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : $T) outs(%y : $T) attrs = {tv.tile} {
  ^bb0(%a: i32, %b: i32):
    %p = arith.muli %a, %three : i32
    %s = arith.subi %p, %b : i32
    linalg.yield %s : i32
  } -> $T
  return %r, %y : $T, $T
}

//! for op; T; I: addf; f32; 0.0 | maxsi; i32; -2147483648
func.func @case(%x: tensor<5x7x$T>) -> tensor<5x$T> {
  %start = arith.constant $I : $T
  %empty = tensor.empty() : tensor<5x$T>
  %init = linalg.fill ins(%start : $T) outs(%empty : tensor<5x$T>) -> tensor<5x$T>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<5x7x$T>) outs(%init : tensor<5x$T>) attrs = {tv.tile} {
  ^bb0(%a: $T, %b: $T):
    %s = arith.$op %a, %b : $T
    linalg.yield %s : $T
  } -> tensor<5x$T>
  return %r : tensor<5x$T>
}

func.func @case(%x: tensor<4x5xf32>, %w: tensor<2x3xf32>, %y: tensor<5x5xf32>) -> tensor<5x5xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<4x5xf32> to tensor<6x7xf32>
  %r = linalg.conv_2d {tv.tile} ins(%padded, %w : tensor<6x7xf32>, tensor<2x3xf32>) outs(%y : tensor<5x5xf32>) -> tensor<5x5xf32>
  return %r : tensor<5x5xf32>
}

// The slices overlap, so the update cannot be in place.
func.func @case(%x: tensor<6x6xi32>) -> tensor<6x6xi32> {
  %a = tensor.extract_slice %x[0, 0] [5, 4] [1, 1] : tensor<6x6xi32> to tensor<5x4xi32>
  %b = tensor.extract_slice %x[1, 1] [5, 4] [1, 1] : tensor<6x6xi32> to tensor<5x4xi32>
  %s = linalg.add {tv.tile} ins(%a, %b : tensor<5x4xi32>, tensor<5x4xi32>) outs(%b : tensor<5x4xi32>) -> tensor<5x4xi32>
  %r = tensor.insert_slice %s into %x[1, 1] [5, 4] [1, 1] : tensor<5x4xi32> into tensor<6x6xi32>
  return %r : tensor<6x6xi32>
}

// Running sums, in which each iteration reads what the last one wrote.
func.func @case(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %x) -> tensor<?xi32> {
    %last = affine.apply affine_map<(i) -> (i - 1)>(%i)
    %a = tensor.extract %t[%last] : tensor<?xi32>
    %b = tensor.extract %x[%i] : tensor<?xi32>
    %s = arith.addi %a, %b : i32
    %next = tensor.insert %s into %t[%i] : tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r, %x : tensor<?xi32>, tensor<?xi32>
}
