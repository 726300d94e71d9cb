# long.sh N: a function of N ops that fold rightly or not at all, and then one that folds wrongly.
T='tensor<1xf32>'
echo "func.func @f(%x: $T) -> $T {"
for i in $(seq "$1"); do echo "  %v$i = tosa.abs %x : ($T) -> $T"; done
echo "  %zero = \"tosa.const\"() <{values = dense<0.0> : $T}> : () -> $T"
echo "  %sum = tosa.add %x, %zero : ($T, $T) -> $T"
echo "  return %sum : $T"
echo "}"
