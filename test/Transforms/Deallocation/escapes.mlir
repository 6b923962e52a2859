// RUN: %mlir_opt %s --allow-unregistered-dialect --verify-diagnostics \
// RUN:   --transform-interpreter=entry-point=hone_deallocate | FileCheck %s

// CHECK-LABEL: @left_alone
// CHECK-NOT: memref.dealloc
func.func @left_alone(%box: memref<memref<4xi32>>) -> index {
  // expected-warning @below {{never freed}}
  %stored = memref.alloc() : memref<4xi32>
  // expected-note @below {{'memref.store' may keep a reference}}
  memref.store %stored, %box[] : memref<memref<4xi32>>
  // expected-warning @below {{never freed}}
  %given = memref.alloc() : memref<4xi32>
  // expected-note @below {{'other.op' may keep a reference}}
  "other.op"(%given) : (memref<4xi32>) -> ()
  // expected-warning @below {{never freed}}
  %exposed = memref.alloc() : memref<4xi32>
  %pointer = memref.extract_aligned_pointer_as_index %exposed : memref<4xi32> -> index
  %manual = memref.alloc() {bufferization.manual_deallocation} : memref<4xi32>
  // expected-note @below {{'func.return' may keep a reference}}
  return %pointer : index
}

func.func private @keeps_result(%box: memref<memref<4xi32>>) -> memref<4xi32> {
  %a = memref.alloc() : memref<4xi32>
  memref.store %a, %box[] : memref<memref<4xi32>>
  return %a : memref<4xi32>
}

// CHECK-LABEL: @through_others
// CHECK: tensor.extract
// CHECK-NEXT: memref.dealloc
// CHECK-NOT: memref.dealloc
func.func @through_others(%box: memref<memref<4xi32>>) -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : memref<4xi32>
  %tensor = bufferization.to_tensor %a restrict : memref<4xi32> to tensor<4xi32>
  "other.op"() : () -> ()
  %x = tensor.extract %tensor[%c0] : tensor<4xi32>
  // expected-warning @below {{never freed}}
  // expected-note @below {{the callee may keep a reference}}
  %kept = call @keeps_result(%box) : (memref<memref<4xi32>>) -> memref<4xi32>
  return %x : i32
}
