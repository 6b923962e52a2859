// RUN: %check_rewrite %s -O3 | FileCheck %s

// @hone_cpu_pipeline states only what the ABI guarantees about the arguments of public functions.
// steps: hone_cpu_pipeline

!row = memref<4xi32>
!tensor = tensor<4xi32>

// Two read-only tensors may be one buffer, so each is paired only with the destination.
// CHECK-LABEL: func.func @read_only(
func.func @read_only(%a: !tensor, %b: !tensor, %out: !tensor {bufferization.writable = true}) -> !tensor {
  // CHECK-NEXT: %[[FIRST:.*]]:2 = memref.distinct_objects %arg0, %arg2
  // CHECK-NEXT: memref.distinct_objects %arg1, %[[FIRST]]#1
  // CHECK-NOT: memref.distinct_objects
  %sum = linalg.add ins(%a, %b : !tensor, !tensor) outs(%out : !tensor) -> !tensor
  return %sum : !tensor
}

// CHECK-LABEL: func.func @plain(
func.func @plain(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func @restricted(
func.func @restricted(%in: !row, %out: !row) {
  // CHECK: memref.distinct_objects %arg0, %arg1
  // CHECK-NOT: {{memref.alloc|memref.copy}}
  %a = bufferization.to_tensor %in restrict : !row to !tensor
  %init = tensor.empty() : !tensor
  %sum = linalg.add ins(%a, %a : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  bufferization.materialize_in_destination %sum in restrict writable %out : (!tensor, !row) -> ()
  return
}

// The restrict on %in says nothing about %out, which is the same buffer.
// CHECK-LABEL: func.func @one_restricted(
func.func @one_restricted(%in: !row, %out: !row) -> i32 {
  %c1 = arith.constant 1 : index
  %i9 = arith.constant 9 : i32
  // CHECK-NOT: memref.distinct_objects
  %a = bufferization.to_tensor %in restrict : !row to !tensor
  %x = tensor.extract %a[%c1] : !tensor
  memref.store %i9, %out[%c1] : !row
  return %x : i32
}

// The caller passes one tensor as the input and as the destination.
// CHECK-LABEL: func.func @reverse(
func.func @reverse(%in: !tensor, %out: !tensor {bufferization.writable = true}) -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %reversed = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %out) -> !tensor {
    %j = arith.subi %c3, %i : index
    %x = tensor.extract %in[%j] : !tensor
    %next = tensor.insert %x into %partial[%i] : !tensor
    scf.yield %next : !tensor
  }
  return %reversed : !tensor
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %a = tensor.from_elements %i1, %i2, %i3, %i4 : !tensor
  %init = tensor.empty() : !tensor
  %sum = func.call @read_only(%a, %a, %init) : (!tensor, !tensor, !tensor) -> !tensor
  // prints: ( 2, 4, 6, 8 )
  %sum_vector = vector.transfer_read %sum[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %sum_vector : vector<4xi32>
  %reversed = func.call @reverse(%sum, %sum) : (!tensor, !tensor) -> !tensor
  // prints: ( 8, 6, 4, 2 )
  %reversed_vector = vector.transfer_read %reversed[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %reversed_vector : vector<4xi32>
  %in = memref.alloca() : !row
  %out = memref.alloca() : !row
  linalg.fill ins(%i3 : i32) outs(%in : !row)
  func.call @plain(%in, %in) : (!row, !row) -> ()
  func.call @restricted(%in, %out) : (!row, !row) -> ()
  // prints: ( 22, 16, 6, 6 )
  %out_vector = vector.transfer_read %out[%c0], %i0 : !row, vector<4xi32>
  vector.print %out_vector : vector<4xi32>
  %old = func.call @one_restricted(%out, %out) : (!row, !row) -> i32
  // prints: 16
  vector.print %old : i32
  return
}
