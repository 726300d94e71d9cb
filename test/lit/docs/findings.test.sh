#!/bin/sh
status=0
for example in "$1"/examples/findings/*.mlir; do
  mlir-opt "$example" --pass-pipeline="$(sed -n '1s|// pipeline: ||p' "$example")" -o "$2.mlir" || status=1
  tosa-tv "$example" "$2.mlir" >"$2.out"
  if [ $? != 1 ] || ! grep -q "findings/$(basename "$example")" "$1/findings.md"; then
    echo "$example is not refuted, or not listed"
    cat "$2.out"
    status=1
  fi
done
exit $status
