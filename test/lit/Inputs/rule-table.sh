#!/bin/sh
# Turns the reports of `tosa-tv rule` into the rows of the table in docs/rules.md.
awk '
  function flush() { if (name) printf "| [%s](rules/%s.mlir) | %s | %s |\n", name, name, verdict, repair }
  /^@/ { flush(); split($0, part, ": "); name = substr(part[1], 2); verdict = part[2]; repair = "" }
  sub(/^  right if also: /, "") { repair = "`" $0 "`" }
  sub(/^ +and: /, "") { repair = repair " and `" $0 "`" }
  END { flush() }'
