func.func @f(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {
  %zero = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %a = vector.transfer_read %x[%zero], %pad : tensor<4xi32>, vector<4xi32>
  %b = vector.transfer_read %y[%zero], %pad : tensor<4xi32>, vector<4xi32>
  %sum = llvm.add %a, %b : vector<4xi32>
  %r = vector.transfer_write %sum, %x[%zero] : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}
