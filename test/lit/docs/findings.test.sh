#!/bin/sh
# Each `// shows:` line of an example is a pattern that its report must match.
# `// options:` gives tosa-tv more options, and `// exit:` overrides the exit code that is expected.
docs=$1
scratch=$2
out=$scratch.out
status=0
field() {
  sed -n "s|^// $1: ||p" "$example"
}
fail() {
  echo "$example $1"
  cat "$out"
  status=1
}
# Takes the exit code that tosa-tv gave, and the one that is usual for this kind of example.
judge() {
  expected=$(field exit)
  [ "$1" = "${expected:-$2}" ] || fail "exits with $1, not ${expected:-$2}"
  grep -qF "(${example#"$docs"/})" "$docs/findings.md" || fail "is not listed"
  field shows >"$scratch.patterns"
  [ -s "$scratch.patterns" ] || fail "does not say what it shows"
  while read -r pattern; do
    grep -Eq -e "$pattern" "$out" || fail "does not show: $pattern"
  done <"$scratch.patterns"
}
for example in "$docs"/examples/findings/*.mlir; do
  mlir-opt "$example" --pass-pipeline="$(field pipeline)" -o "$scratch.mlir" || status=1
  # shellcheck disable=SC2046
  tosa-tv "$example" "$scratch.mlir" --timeout 120 $(field options) >"$out"
  judge $? 1
done
for example in "$docs"/examples/findings/broken/*.mlir; do
  tosa-tv check "$example" --pass-pipeline="$(field pipeline)" >"$out" 2>&1
  judge $? 2
done
exit $status
