// The knobs that leave some inputs out.

//! reading: 1.0 special-values=absent
//! rule func.func: under special-values=absent, each value must be finite
//! inside x: 1.0 | 3.0e38
//! outside x: inf | nan
func.func @case(%x: f32) {
  return
}

//! reading: 1.0 index-range=32
//! rule func.func: under index-range=32, each index and size must be below 2^31
//! inside i: 2147483647 | -2147483647
//! outside i: 2147483648 | -2147483648
func.func @case(%i: index) {
  return
}
