#!/bin/sh
# Runs a command, and passes if its exit code is the first argument.
expected=$1
shift
"$@"
actual=$?
[ "$actual" = "$expected" ] && exit 0
echo "expected exit code $expected, got $actual" >&2
exit 1
