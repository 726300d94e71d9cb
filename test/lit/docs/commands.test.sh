#!/usr/bin/env bash
status=0 count=0
# `read` joins the lines that end in a backslash.
# shellcheck disable=SC2162
while read line; do
  line=${line#'$ '}
  line=${line#'./dev '}
  case $line in
  tosa-tv\ *) allowed='[013]' ;;
  mlir-opt\ * | sh\ * | tools/* | test/bench/* | tosa-tv-bench\ *) allowed=0 ;;
  *) continue ;;
  esac
  count=$((count + 1))
  bash -c "$line" >output 2>&1 </dev/null
  # shellcheck disable=SC2053
  if [[ $? != $allowed ]]; then
    echo "failed: $line"
    cat output
    status=1
  fi
done < <(sed -n '/^```\(sh\|console\)$/,/^```$/p' "$@")
((count > 0)) && exit $status
