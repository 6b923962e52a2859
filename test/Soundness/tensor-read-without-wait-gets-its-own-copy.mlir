// RUN: %check_rewrite %s | FileCheck %s

// An asynchronous region whose token is returned reads a copy, made before it starts, that no caller can overwrite.
// steps: bufferize
// CHECK:      memref.copy %arg0, %[[COPY:.*]] :
// CHECK:      async.execute
// CHECK-NEXT: memref.load %[[COPY]]
func.func @start(%input: tensor<4xi32>, %index: index) -> !async.token {
  %done = async.execute {
    %element = tensor.extract %input[%index] : tensor<4xi32>
    vector.print %element : i32
    async.yield
  }
  return %done : !async.token
}
