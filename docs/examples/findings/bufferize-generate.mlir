// pipeline: builtin.module(one-shot-bufferize)
// shows: undefined at 'linalg.map': parallel iterations must not race
func.func @f(%x: i32, %y: i32) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %t = tensor.from_elements %x, %y : tensor<2xi32>
  %r = tensor.generate {
  ^bb0(%i: index):
    %cleared = tensor.insert %zero into %t[%i] : tensor<2xi32>
    %v = tensor.extract %cleared[%c0] : tensor<2xi32>
    %c1 = arith.constant 1 : index
    %w = tensor.extract %cleared[%c1] : tensor<2xi32>
    %s = arith.addi %v, %w : i32
    tensor.yield %s : i32
  } : tensor<2xi32>
  return %r : tensor<2xi32>
}
