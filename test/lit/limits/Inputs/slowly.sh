#!/usr/bin/env bash
# Runs a command and its children for a third of the time, as a busy machine would.
set -m
"$@" &
job=$!
set +m
while kill -STOP -- -$job 2>/dev/null; do
  sleep 0.04
  kill -CONT -- -$job
  sleep 0.02
done
