#!/bin/sh
# usage: check-planted.sh TEST FOLDER-OF-TOOLS SCRATCH
# The pair is wrong. The tool with the mistake proves it, unless it audits.
set -eu
planted=$2/$(basename "$1" .test)
split-file "$1" "$3"
cd "$3"
tosa-tv before.mlir after.mlir | grep ': refuted'
"$planted" --audit=off before.mlir after.mlir | grep ': proved$'
status=0
"$planted" --json before.mlir after.mlir >report.json || status=$?
test $status = 3
grep '"crashed": true' report.json
grep '"reason": "the proof failed its audit' report.json | FileCheck "$1"
