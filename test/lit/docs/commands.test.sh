#!/usr/bin/env bash
# Sets the exit code of a command, and a pattern for its output or a file that it writes.
expect() {
  code=0 pattern='' file=''
  case $1 in
  *add-zero/*--stats) pattern='^audit: .* 0 unchecked' ;;
  *add-zero/*--reproducer*) code=1 pattern='^@add_zero: refuted' file=build/report/add_zero/run.sh ;;
  tosa-tv\ docs/examples/add-zero/*) code=1 pattern='^@add_zero: refuted: .* \+0\.0 before and -0\.0 after' ;;
  sh\ build/report/*) pattern='value: -0$' ;;
  *explore*padding-zero/*) pattern='^The rewrite is right as it is read' ;;
  *explore*padding/*) pattern='^The rewrite is right under conv-padding=multiply' ;;
  *check*--convert-to-llvm) code=1 pattern='2 refuted +canonicalize' ;;
  *check*model.mlir*) pattern='^@model: (proved|unchanged)' ;;
  *model.log) file=build/model.log ;;
  *check*mul-by-zero*) code=1 pattern="^at fault: the folder of 'tosa.mul'" ;;
  *tosa-tv-check*) pattern='^@model: proved' ;;
  *gate*--write-baseline*) pattern='^gate passed' file=build/baseline ;;
  *gate*--baseline*) pattern='^Known from the baseline \(1\)' ;;
  *gate*--mutate*) code=1 pattern='^  zero-sign .* fold tosa.add' ;;
  *hunt*--ops\ linalg*) code=1 pattern='at fault: .*Specialization' ;;
  *hunt*add,mul*) code=1 pattern="at fault: the folder of 'tosa.mul'" ;;
  *hunt*clamp,pad*) pattern='^cases kept in .*: 0$' ;;
  tosa-tv\ upgrade*) pattern='tosa.conv2d .*acc_type = f32' ;;
  tosa-tv\ lower*) pattern='^@model: proved' file=build/linalg.mlir ;;
  tosa-tv\ run*) file=build/edges.npy ;;
  *opaque/*) code=3 pattern='no difference when executed' ;;
  *benchmark.sh*) pattern='stock: .*[0-9]' ;;
  *make-pairs*) file=build/pairs/right/resnet-18/after.mlir ;;
  tosa-tv-bench*) pattern='pairs: .* CPU seconds' ;;
  *) return 1 ;;
  esac
}

status=0 count=0
fail() {
  echo "$1: $line"
  cat output
  status=1
}
# `read` joins the lines that end in a backslash.
# shellcheck disable=SC2162
while read line; do
  line=${line#'./dev '}
  case $line in
  tosa-tv\ * | mlir-opt\ * | sh\ * | test/bench/* | tosa-tv-bench\ *) ;;
  *) continue ;;
  esac
  count=$((count + 1))
  bash -c "$line" >output 2>&1 </dev/null
  actual=$?
  if ! expect "$line"; then
    fail "nothing is expected of this command; add it to $0"
  elif ((actual != code)); then
    fail "exit code $actual, not $code"
  elif [[ $pattern ]] && ! grep -Eq -e "$pattern" output; then
    fail "no line matches '$pattern'"
  elif [[ $file && ! -s $file ]]; then
    fail "$file was not written"
  fi
done < <(sed -n '/^```sh$/,/^```$/p' "$@")
((count > 0)) && exit $status
