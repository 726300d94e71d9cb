#!/usr/bin/env bash
# In an `mlir` block, a line `// NAME.mlir` starts that file. In a `console`
# block, each `$` line is run. Its output must start with the lines below it,
# where `...` stands for any lines.
status=0 count=0 command='' pattern=''

run() {
  [[ $command ]] || return 0
  count=$((count + 1))
  output=$(bash -c "$command" 2>&1 </dev/null)$'\n'
  # shellcheck disable=SC2053
  if [[ $output != $pattern* ]]; then
    printf '%s: %s\n%s\n' "$page" "$command" "$output"
    status=1
  fi
  command='' pattern=''
}

for page; do
  block=''
  while IFS= read -r line; do
    case $block:$line in
    *:'```'*) run; block=${line#'```'} file=/dev/null ;;
    mlir://\ *.mlir) file=${line#// }; : >"$file" ;;
    mlir:*) echo "$line" >>"$file" ;;
    console:\$\ *) run; command=${line#\$ } ;;
    console:...) pattern+='*' ;;
    console:*) pattern+=$(sed 's/[^[:alnum:] ]/\\&/g' <<<"$line")$'\n' ;;
    esac
  done <"$page"
done
((count > 0)) && exit $status
