#!/bin/sh
# Writes a function that applies an op 2^40 times, through calls.
echo "func.func private @f0(%x: f32) -> f32 { %y = $1 %x : f32  return %y : f32 }"
for n in $(seq 40); do
  echo "func.func private @f$n(%x: f32) -> f32 {
  %y = call @f$((n - 1))(%x) : (f32) -> f32
  %z = call @f$((n - 1))(%y) : (f32) -> f32
  return %z : f32
}"
done
