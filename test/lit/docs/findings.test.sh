#!/bin/sh
# Each `// shows:` line of an example is a pattern that its report must match.
status=0
fail() {
  echo "$example $1"
  cat "$out"
  status=1
}
out=$2.out
for example in "$1"/examples/findings/*.mlir; do
  mlir-opt "$example" --pass-pipeline="$(sed -n '1s|// pipeline: ||p' "$example")" -o "$2.mlir" || status=1
  tosa-tv "$example" "$2.mlir" --timeout 60 >"$out"
  [ $? = 1 ] || fail "is not refuted"
  grep -q "findings/$(basename "$example")" "$1/findings.md" || fail "is not listed"
  sed -n 's|^// shows: ||p' "$example" >"$2.patterns"
  [ -s "$2.patterns" ] || fail "does not say what it shows"
  while read -r pattern; do
    grep -Eq -e "$pattern" "$out" || fail "does not show: $pattern"
  done <"$2.patterns"
done
exit $status
