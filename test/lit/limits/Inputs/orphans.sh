#!/usr/bin/env bash
# orphans.sh SIGNAL COMMAND...: fails if a process in the file `pids` outlives
# the command. Unless SIGNAL is 0, the command's process group gets it once that
# file has a line.
set -m

wait_until() {
  for ((tries = 0; tries < 6000; ++tries)); do
    "$@" && return
    sleep 0.05
  done
  echo "it never happened: $*"
  exit 1
}
all_gone() { ! kill -0 $(<pids) 2>/dev/null; }

: >pids
env --default-signal=INT "${@:2}" &
if [[ $1 != 0 ]]; then
  wait_until test -s pids
  kill -s "$1" -- -$!
fi
wait $!
echo "exit $?"
test -s pids && wait_until all_gone
