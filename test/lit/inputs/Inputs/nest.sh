# Prints a function with $1 regions, each inside the last.
echo 'func.func @f(%c: i1) {'
yes 'scf.if %c {' | head -n "$1"
yes '}' | head -n "$1"
echo 'return }'
