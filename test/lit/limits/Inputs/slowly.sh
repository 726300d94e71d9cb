#!/usr/bin/env bash
# Runs a command and its children for a third of the time, as a busy machine would.
setsid "$@" &
job=$!
while kill -0 $job 2>/dev/null && ! kill -0 -- -$job 2>/dev/null; do :; done
while kill -STOP -- -$job 2>/dev/null; do
  sleep 0.04
  kill -CONT -- -$job 2>/dev/null
  sleep 0.02
done
