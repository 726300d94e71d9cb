#!/bin/sh
# Validates the before.mlir and after.mlir of each folder in $1, with the other
# arguments as flags. FileCheck holds the output, and a last line such as
# "exit 1", to the folder's file `expect`. No verdict may come of the solver
# giving up. The clock is not checked, since a busy machine may meet it.
root=$1
shift
status=0
for folder in "$root"/*/; do
  (
    cd "$folder" || exit
    tosa-tv before.mlir after.mlir "$@" >output 2>&1
    echo "exit $?" >>output
    FileCheck expect --input-file output --implicit-check-not='solver gave up'
  ) || { echo "failed: $folder"; status=1; }
done
exit $status
