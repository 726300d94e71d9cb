//! for op; A; B; F: reverse; 2x3x2; 2x3x2; axis = 1 : i32 | transpose; 2x3x4; 4x2x3; perms = array<i32: 2, 0, 1>
func.func @case(%x: tensor<$Axf32>) -> tensor<$Bxf32> {
  %r = tosa.$op %x {$F} : (tensor<$Axf32>) -> tensor<$Bxf32>
  return %r : tensor<$Bxf32>
}

//! for op; A; B; S; K: reshape; 2x3x2; 3x4; 3, 4; | reshape; ?x4; 2x?; 2, -1; ! partial | tile; 2x3; 4x9; 2, 3; | tile; ?x2; ?x2; 2, 1; ! partial
//$K
func.func @case(%x: tensor<$Axi16>) -> tensor<$Bxi16> {
  %shape = tosa.const_shape {values = dense<[$S]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.$op %x, %shape : (tensor<$Axi16>, !tosa.shape<2>) -> tensor<$Bxi16>
  return %r : tensor<$Bxi16>
}

func.func @case(%x: tensor<2x1xi8>, %y: tensor<2x3xi8>) -> tensor<2x5xi8> {
  %r = tosa.concat %x, %y, %x {axis = 1 : i32} : (tensor<2x1xi8>, tensor<2x3xi8>, tensor<2x1xi8>) -> tensor<2x5xi8>
  return %r : tensor<2x5xi8>
}

func.func @case(%x: tensor<2x3xf32>, %v: tensor<1xf32>) -> tensor<5x4xf32> {
  %padding = tosa.const_shape {values = dense<[1, 2, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %r = tosa.pad %x, %padding, %v : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<5x4xf32>
  return %r : tensor<5x4xf32>
}

//! for S; B: 2, 2; 2x2 | 1, -1; 1x?
func.func @case(%x: tensor<4x5xi32>) -> tensor<$Bxi32> {
  %start = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[$S]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.slice %x, %start, %size : (tensor<4x5xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<$Bxi32>
  return %r : tensor<$Bxi32>
}

//! for R; K: 0, 3; | 4, 5; ! undefined | -2, -1; ! undefined
//$K
func.func @case(%x: tensor<2x4x2xf32>, %at: tensor<2x3xi32> {tv.range = [$R]}) -> tensor<2x3x2xf32> {
  %r = tosa.gather %x, %at : (tensor<2x4x2xf32>, tensor<2x3xi32>) -> tensor<2x3x2xf32>
  return %r : tensor<2x3x2xf32>
}

//! for R; K: 0, 3; partial | 1, 1; undefined
//! $K
func.func @case(%x: tensor<2x4x2xi8>, %at: tensor<2x2xi32> {tv.range = [$R]}, %v: tensor<2x2x2xi8>) -> tensor<2x4x2xi8> {
  %r = tosa.scatter %x, %at, %v : (tensor<2x4x2xi8>, tensor<2x2xi32>, tensor<2x2x2xi8>) -> tensor<2x4x2xi8>
  return %r : tensor<2x4x2xi8>
}

//! for M; I; O; F; B; K; L: NEAREST_NEIGHBOR; i8; i8; 0, 0; 0, 0; | NEAREST_NEIGHBOR; f32; f32; -1, 1; -1, 1;
//!   | BILINEAR; i8; i32; 0, 0; 0, 0; | BILINEAR; i16; i48; 1, 1; 1, 1; | BILINEAR; f32; f32; -1, 1; -1, 1; ! tolerance: 1e-5
//!   | BILINEAR; f32; f32; 0, 0; 0, 0; ! bug: the products are regrouped; ! tolerance: 1e-5
//$K
//$L
func.func @case(%x: tensor<1x2x3x1x$I>) -> tensor<1x3x4x1x$O> {
  %scale = tosa.const_shape {values = dense<[4, 2, 3, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[$F]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[$B]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %x, %scale, %offset, %border {mode = $M} : (tensor<1x2x3x1x$I>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x4x1x$O>
  return %r : tensor<1x3x4x1x$O>
}

// Only the first row and column have negative positions, and only they may differ.
//! for T: tensor<1x2x3x1xi8>
//! for R: tensor<1x3x4x1xi32>
//! bug: a negative position is divided toward zero
func.func @case(%x: $T) -> $R {
  %scale = tosa.const_shape {values = dense<[4, 2, 3, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %shift = tosa.const_shape {values = dense<-1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %x, %scale, %shift, %shift {mode = BILINEAR} : ($T, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> $R
  return %r : $R
}
func.func @instead(%x: $T) -> $R {
  %right = call @case(%x) : ($T) -> $R
  %inner = tensor.extract_slice %right[0, 1, 1, 0] [1, 2, 3, 1] [1, 1, 1, 1] : $R to tensor<2x3xi32>
  %any = tensor.empty() : $R
  %r = tensor.insert_slice %inner into %any[0, 1, 1, 0] [1, 2, 3, 1] [1, 1, 1, 1] : tensor<2x3xi32> into $R
  return %r : $R
}
