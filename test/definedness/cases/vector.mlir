// The vector dialect, as MLIR's op definitions give it.

// A dimension of the vector may run past the end, unless it is said to be in bounds. Any other must be in bounds.
//! for T: tensor<2x4xi8> | memref<2x4xi8>
//! rule vector.transfer_read: an active lane must be in bounds
//! let V M: 3 j
//! inside B i j: true 0 0 | true 1 1 | false 1 2 | false 1 4 | false 0 100
//! outside B i j: true 0 2 | true 0 -1
// The definition lets a start be out of bounds "as the index increases". The lowering checks only the end.
//! outside B j: false -1
//! let V M: 2 i
//! inside B i j: true 0 3 | false 2 3
//! outside B i j: true 1 3
//! let V M: 4x2 'j, i'
//! inside B i j: 'true, true' 0 0 | 'true, false' 1 0 | 'false, true' 0 1
//! outside B i j: 'true, false' 0 1 | 'false, true' 1 0
//! rule vector.transfer_read: a transfer may leave its base only past the end, and only where `in_bounds` lets it
//! inside V M B i j: 3 j false 1 4 | 2 i false 2 3 | 9 0 true 1 3
//! outside V M B i j: 3 j false -1 4 | 3 j false 2 4 | 2 i false 2 4
func.func @case(%m: $T, %i: index, %j: index, %pad: i8) {
  %r = vector.transfer_read %m[%i, %j], %pad {in_bounds = [$B], permutation_map = affine_map<(i, j) -> ($M)>} : $T, vector<$Vxi8>
  return
}

//! for T: tensor<2x4xi8> | memref<2x4xi8>
//! rule vector.transfer_write: an active lane must be in bounds
//! let V M: 3 j
//! inside B i j: true 0 0 | true 1 1 | false 1 2 | false 1 4
//! outside B i j: true 0 2 | true 0 -1 | false 0 -1
//! let V M: 4x2 'j, i'
//! inside B i j: 'true, true' 0 0 | 'true, false' 1 0 | 'false, true' 0 1
//! outside B i j: 'true, false' 0 1 | 'false, true' 1 0
//! rule vector.transfer_write: a transfer may leave its base only past the end, and only where `in_bounds` lets it
//! inside V M B i j: 3 j false 1 4
//! outside V M B i j: 3 j false -1 4 | 3 j false 2 4
func.func @case(%m: $T, %v: vector<$Vxi8>, %i: index, %j: index) {
  vector.transfer_write %v, %m[%i, %j] {in_bounds = [$B], permutation_map = affine_map<(i, j) -> ($M)>} : vector<$Vxi8>, $T
  return
}

// A mask is in the order of the base's dimensions.
//! rule vector.transfer_read: an active lane must be in bounds
//! inside mask i j: 1 0 0 | 1,1,0,1,1,0 0 1 | 1,1,1,0 1 0 | 0 5 5
//! outside mask i j: 0,0,1,0 0 1 | 0,0,0,1,0 1 0
func.func @case(%m: memref<2x3xi8>, %mask: vector<2x3xi1>, %i: index, %j: index, %pad: i8) {
  %r = vector.transfer_read %m[%i, %j], %pad, %mask {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi8>, vector<3x2xi8>
  return
}

//! rule vector.transfer_write: an active lane must be in bounds
//! inside m n: <3> 3 | <0> 0 | <4> 5
//! outside m n: <3> 4 | <0> 1
func.func @case(%m: memref<?xi8>, %n: index, %v: vector<4xi8>) {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  vector.mask %mask { vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<4xi8>, memref<?xi8> } : vector<4xi1>
  return
}

//! for O A B: maskedload '%r =' 'into vector<3xi8>' | maskedstore '' ''
//! rule vector.$O: an active lane must be in bounds
//! inside mask i j: 1 1 1 | 1,1,0 1 2 | 0,1,1 0 -1 | 0 2 9
//! outside mask i j: 0,0,1 0 2 | 1,0,0 1 -1 | 1,0,0 2 0
//! rule vector.$O: the mask of an access must not be poison
//! inside mask v: 1 poison
//! unspecified mask: poison
func.func @case(%m: memref<2x4xi8>, %mask: vector<3xi1>, %v: vector<3xi8>, %i: index, %j: index) {
  $A vector.$O %m[%i, %j], %mask, %v : memref<2x4xi8>, vector<3xi1>, vector<3xi8> $B
  return
}

// Only a lane that is on advances the index.
//! for O A B: expandload '%r =' 'into vector<3xi8>' | compressstore '' ''
//! rule vector.$O: an active lane must be in bounds
//! inside mask i: 1 1 | 1,0,1 2 | 0,0,1 3 | 0 9
//! outside mask i: 1 2 | 0,1,1 3 | 0,0,1 4 | 0,0,1 -1
func.func @case(%m: memref<4xi8>, %mask: vector<3xi1>, %v: vector<3xi8>, %i: index) {
  $A vector.$O %m[%i], %mask, %v : memref<4xi8>, vector<3xi1>, vector<3xi8> $B
  return
}

//! for O T A B: gather memref<4xi8> '%r =' 'into vector<2xi8>' | gather tensor<4xi8> '%r =' 'into vector<2xi8>' | scatter memref<4xi8> '' '' | scatter tensor<4xi8> '%r =' '-> $T'
//! rule vector.$O: an active lane must be in bounds
//! inside mask at i: 1 0,3 0 | 1 -1,2 1 | 1,0 0,4 0 | 1 -4,-1 4 | 0 min,max 0
//! outside mask at i: 1 0,4 0 | 1 -1,0 0 | 0,1 0,3 1
func.func @case(%m: $T, %mask: vector<2xi1>, %at: vector<2xi32>, %v: vector<2xi8>, %i: index) {
  $A vector.$O %m[%i] [%at], %mask, %v : $T, vector<2xi32>, vector<2xi1>, vector<2xi8> $B
  return
}

//! for O A B: gather '%r =' 'into vector<1xi8>' | scatter '' ''
//! rule vector.$O: an active lane must be in bounds
//! let mask: 1
//! inside i at: 0 0 | 1 2
//! outside i at: 1 3 | 0 -1 | 2 0
// An index varies only the last dimension, but vectorization lets it run on into other rows.
//! lax i at: 0 3 | 0 5 | 1 -3
//! outside i at: 0 6 | 1 -4
func.func @case(%m: memref<2x3xi8>, %mask: vector<1xi1>, %at: vector<1xi32>, %v: vector<1xi8>, %i: index) {
  %c0 = arith.constant 0 : index
  $A vector.$O %m[%i, %c0] [%at], %mask, %v : memref<2x3xi8>, vector<1xi32>, vector<1xi1>, vector<1xi8> $B
  return
}

//! rule vector.scatter: no two active lanes may have one index
//! inside mask at: 1 0,1,2,3 | 1 3,1,0,2
//! outside mask at: 1 0,0,2,3 | 1 3,1,2,3 | 0,1,1,0 0,2,2,3
// The definition forbids each duplicate, but also lets a lane that is off have any index.
//! inside mask at: 1,0,1,1 0,0,2,3 | 0 0
func.func @case(%m: memref<4xi8>, %mask: vector<2x2xi1>, %at: vector<2x2xi32>, %v: vector<2x2xi8>) {
  %c0 = arith.constant 0 : index
  vector.scatter %m[%c0] [%at], %mask, %v : memref<4xi8>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi8>
  return
}

// What an access out of bounds does is up to the target.
//! for O A B: vector.load '%r =' '' | vector.store '' %v, | affine.vector_load '%r =' '' | affine.vector_store '' %v,
//! rule $O: a vector must lie within its memref
//! inside V i j: 3 0 0 | 3 2 1 | 2x4 1 0
//! unspecified V i j: 3 0 2 | 3 0 -1 | 3 3 0 | 3 -1 0 | 5 0 0 | 2x4 2 0 | 2x4 0 1
func.func @case(%m: memref<3x4xi8>, %v: vector<$Vxi8>, %i: index, %j: index) {
  $A $O $B %m[%i, %j] : memref<3x4xi8>, vector<$Vxi8>
  return
}

//! let T: 'memref<8xi32>, vector<2xi1>, vector<2xi32>'
//! for O C U: load '%r = vector.load %m[%i]' 'memref<8xi32>, vector<2xi32>' | store 'vector.store %v, %m[%i]' 'memref<8xi32>, vector<2xi32>' | maskedload '%r = vector.maskedload %m[%i], %mask, %v' '$T into vector<2xi32>' | compressstore 'vector.compressstore %m[%i], %mask, %v' $T
//! rule vector.$O: an address must be as aligned as its op says
//! let mask: 1
//! inside A i: 4 1 | 8 2 | 16 4
//! unspecified A i: 8 1 | 16 2 | 32 0
func.func @case(%i: index, %mask: vector<2xi1>, %v: vector<2xi32>) {
  %m = memref.alloc() {alignment = 16} : memref<8xi32>
  $C {alignment = $A} : $U
  return
}

// With a `vscale` of 1.
//! for O C: extract '%whole[$P] : vector<$Nxi8> from' | insert '%part, %whole[$P] : vector<$Nxi8> into'
//! rule vector.scalable.$O: a part must fit in its scalable vector
//! inside N P: 2 2 | 4 0 | [2] 2 | [4] 0
//! unspecified N P: 2 4 | 8 0 | [2] 4 | [8] 0
func.func @case(%whole: vector<[4]xi8>, %part: vector<$Nxi8>) {
  %r = vector.scalable.$O $C vector<[4]xi8>
  return
}

// Which lanes are poison, as a division shows.
//! rule arith.divui: a divisor must not be poison
//! let v x: 1 1
//! inside i j: 0 0 | 2 2 | 3 2
//! outside i j: 3 0 | -1 0 | 0 3 | 0 -1 | 0 1 | poison 0
func.func @case(%v: vector<3xi8>, %x: i8, %i: index, %j: index) {
  %changed = vector.insert %x, %v[%i] : i8 into vector<3xi8>
  %mixed = vector.shuffle %changed, %v [0, -1, 5] : vector<3xi8>, vector<3xi8>
  %lane = vector.extract %mixed[%j] : i8 from vector<3xi8>
  %r = arith.divui %x, %lane : i8
  return
}

//! rule arith.divsi: a divisor must not be 0
//! inside y: 1
//! outside y: 0,1 | 1,1,1,0
func.func @case(%x: vector<2x2xi8>, %y: vector<2x2xi8>) {
  %r = arith.divsi %x, %y : vector<2x2xi8>
  return
}
