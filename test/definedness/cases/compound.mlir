// Elements that have parts, and quantized ones.

//! for E: complex<f32> | i128 | vector<3xi8>
//! for O A B: memref.load '%r =' '' | memref.store '' %x, | affine.load '%r =' '' | affine.store '' %x,
//! rule $O: an element must lie within its memref
//! inside n i j: 3 0 0 | 3 1 2
//! outside n i j: 3 2 0 | 3 0 3 | 3 -1 0 | 3 1 -1 | 0 0 0
func.func @case(%n: index, %x: $E, %i: index, %j: index) {
  %m = memref.alloc(%n) : memref<2x?x$E>
  $A $O $B %m[%i, %j] : memref<2x?x$E>
  return
}

// What these do out of bounds is up to the target.
//! for O A B: load '%r =' '' | store '' %x,
//! rule vector.$O: an element must lie within its memref
//! inside i: 0 | 1
//! unspecified i: 2 | -1
func.func @case(%m: memref<2xvector<3xi8>>, %x: vector<3xi8>, %i: index) {
  $A vector.$O $B %m[%i] : memref<2xvector<3xi8>>, vector<3xi8>
  return
}

//! for T: i65 | i96 | i128
//! for O: divsi | divui | remsi | remui
//! rule arith.$O: a divisor must not be 0
//! inside Y: 1 | -1 | -0x10000000000000000
//! outside Y: 0
func.func @case(%x: $T) {
  %y = arith.constant $Y : $T
  %r = arith.$O %x, %y : $T
  return
}

//! for O: divsi | divui | remsi | remui
//! rule arith.$O: a divisor must not be poison
//! inside x y: poison 1
//! outside y: poison
func.func @case(%x: i128, %y: i128) {
  %r = arith.$O %x, %y : i128
  return
}

//! for T L: i65 0x10000000000000000 | i96 0x800000000000000000000000 | i128 0x80000000000000000000000000000000
//! rule arith.$O: a signed division must not overflow
//! inside O X Y: divui -$L -1 | remsi -$L -1 | divsi -$L 1 | divsi -$L -2 | divsi -0x8000000000000000 -1 | divsi 0 -1
//! outside O X Y: divsi -$L -1
func.func @case() {
  %x = arith.constant $X : $T
  %y = arith.constant $Y : $T
  %r = arith.$O %x, %y : $T
  return
}

// Which results are poison, as a division shows. G is the greatest i72, and L the least.
//! rule arith.divui: a divisor must not be poison
//! let G L: 0x7FFFFFFFFFFFFFFFFF -0x800000000000000000
//! let F: overflow<nsw>
//! inside O X Y: addi $G 0 | addi $G $L | subi -1 $G | muli 0x800000000 -0x1000000000 | shli 1 70 | shli -1 71
//! outside O X Y: addi $G 1 | addi $L -1 | subi -2 $G | subi 0 $L | muli 0x800000000 0x1000000000 | muli $L -1 | shli 1 71
//! let F: overflow<nuw>
//! inside O X Y: addi -2 1 | subi $L $G | muli 0x800000000 0x1000000000 | shli 1 71
//! outside O X Y: addi -1 1 | subi $G $L | muli 0x1000000000 0x1000000000 | shli 2 71
//! let F: exact
//! inside O X Y: shrui $L 71 | shrsi -4 2 | divsi $L 2 | divui -1 3
//! outside O X Y: shrui $G 1 | shrsi -4 3 | divsi $L 3 | divui -1 2
//! let F: ''
//! for O: shli | shrsi | shrui
//! inside X Y: 1 0 | 1 71
//! outside X Y: 1 72 | 1 -1 | 1 0x10000000000000000
func.func @case() {
  %one = arith.constant 1 : i8
  %x = arith.constant $X : i72
  %y = arith.constant $Y : i72
  %z = arith.$O %x, %y $F : i72
  %low = arith.trunci %z : i72 to i8
  %odd = arith.ori %low, %one : i8
  %r = arith.divui %one, %odd : i8
  return
}

//! rule arith.divui: a divisor must not be poison
//! inside F X: nsw 0xFFFFFFFFFFFFFFFF | nsw -0x10000000000000000 | nuw 0x1FFFFFFFFFFFFFFFF
//! outside F X: nsw 0x10000000000000000 | nsw -0x10000000000000001 | nuw 0x20000000000000001 | nuw -1
func.func @case() {
  %x = arith.constant $X : i128
  %y = arith.trunci %x overflow<$F> : i128 to i65
  %r = arith.divui %y, %y : i65
  return
}

//! rule arith.addi: the operands must have one shape
//! inside m n: 2 2 | 0 0
//! outside m n: 2 3 | 1 2
func.func @case(%m: index, %n: index, %e: i128) {
  %x = tensor.splat %e[%m] : tensor<?xi128>
  %y = tensor.splat %e[%n] : tensor<?xi128>
  %r = arith.addi %x, %y : tensor<?xi128>
  return
}

// The verifier checks only static sizes.
//! for O A B: qcast f32 $Q | dcast $Q f32
//! rule quant.$O: a quantized tensor must have a block for each of its scales
//! let Q: '!quant.uniform<i8:f32:1, {1.0, 2.0, 3.0}>'
//! inside x: <1x3> | <5x3> | <0x3>
//! outside x: <3x2> | <3x4> | <3x1> | <3x0>
//! let Q: '!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}, {5.0, 6.0}}>'
//! inside x: <3x4>
//! outside x: <2x4> | <4x4> | <3x2> | <3x3> | <3x5> | <3x6>
func.func @case(%x: tensor<?x?x$A>) {
  %r = quant.$O %x : tensor<?x?x$A> to tensor<?x?x$B>
  return
}

// A value is converted to the storage type before it is clamped.
//! rule arith.divui: a divisor must not be poison
//! inside S x: i8 127 | i8 -128 | i8<-5:5> 100 | u8 255
//! outside S x: i8 128 | i8 -129 | i8<-5:5> 128 | u8 256 | u8 -1 | i8 nan
func.func @case(%x: f32) {
  %q = quant.qcast %x : f32 to !quant.uniform<$S:f32, 1.0>
  %y = quant.scast %q : !quant.uniform<$S:f32, 1.0> to i8
  %r = arith.divui %y, %y : i8
  return
}
