// The least integer leaves 0 when divided by -1, though LLVM would trap.
// RUN: tosa-tv run %s --input 'dense<-2147483648>' --input 'dense<-1>' > %t
// RUN: FileCheck %s < %t
// RUN: tosa-tv run %s --input 'dense<-2147483648>' --input 'dense<-1>' --engine=eval | diff - %t
// CHECK: = [0, 0]

func.func @f(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.remsi %x, %y : tensor<2xi32>
  return %r : tensor<2xi32>
}
