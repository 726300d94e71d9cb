#!/bin/sh
# Times each TOSA program through our lowering and through MLIR's, with one back
# end and the same random inputs. Needs tosa-tv and mlir-opt on the PATH.
set -e
[ $# -gt 0 ] || { echo "usage: $0 program.mlir..." >&2; exit 2; }
passes='tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg'
passes="$passes,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor"
timed() { tosa-tv run "$1" --seed 1 --time 10 2>&1 >/dev/null; }
for program in "$@"; do
  lowered=$(mlir-opt "$program" --pass-pipeline="builtin.module(func.func($passes,canonicalize))")
  ours=$(timed "$program")
  stock=$(printf '%s\n' "$lowered" | timed -)
  printf '%s\n  ours:  %s\n  stock: %s\n' "$program" "$ours" "$stock"
done
