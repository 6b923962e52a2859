// RUN: hone-opt %s --hone-bufferize --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=late_read | Op=tensor.insert, Remark="moved a later read above this write"
func.func @late_read(%t: tensor<4xi32>, %x: i32, %i: index, %j: index) -> (tensor<4xi32>, i32) {
  %updated = tensor.insert %x into %t[%i] : tensor<4xi32>
  %old = tensor.extract %t[%j] : tensor<4xi32>
  return %updated, %old : tensor<4xi32>, i32
}

ml_program.global private mutable @state(dense<0> : tensor<4xi32>) : tensor<4xi32>

// CHECK-DAG: Function=read_only_source | Op=memref.copy, Reason="'tensor.insert' would overwrite a tensor of 'ml_program.global_load' that is read-only or still in use; {{.*}}the source of that tensor at {{.*}}:[[@LINE+2]]:
func.func @read_only_source(%x: i32, %i: index) -> tensor<4xi32> {
  %t = ml_program.global_load @state : tensor<4xi32>
  %updated = tensor.insert %x into %t[%i] : tensor<4xi32>
  return %updated : tensor<4xi32>
}

// CHECK-DAG: Function=loop_carried | Op=memref.alloc, Reason="the next iteration would change the result of 'linalg.fill' while the loop still carries it; {{.*}}Suggestion="write to the carried tensor"
func.func @loop_carried(%init: tensor<4xi32>, %outer: tensor<4xi32>, %count: index) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c1 to %count step %c1 iter_args(%t = %init) -> tensor<4xi32> {
    %x = tensor.extract %t[%i] : tensor<4xi32>
    %filled = linalg.fill ins(%x : i32) outs(%outer : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %filled : tensor<4xi32>
  }
  return %result : tensor<4xi32>
}

#identity = affine_map<(i) -> (i)>

// CHECK-DAG: Function=repeated_init | Op=memref.alloc, Reason="'linalg.generic' would write a buffer that 'linalg.generic' holds as well; {{.*}}Suggestion="give each its own destination"
func.func @repeated_init(%t: tensor<4xi32>, %x: i32, %y: i32) -> (tensor<4xi32>, tensor<4xi32>) {
  %result:2 = linalg.generic {indexing_maps = [#identity, #identity], iterator_types = ["parallel"]}
      outs(%t, %t : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %x, %y : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  return %result#0, %result#1 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-DAG: Function=clobbered_view | Op=memref.copy, {{.*}}Suggestion="finish with the tensor before the memory changes"
func.func @clobbered_view(%buffer: memref<i32>, %x: i32) -> i32 {
  %t = bufferization.to_tensor %buffer : memref<i32> to tensor<i32>
  memref.store %x, %buffer[] : memref<i32>
  %old = tensor.extract %t[] : tensor<i32>
  return %old : i32
}

// CHECK-DAG: Function=escaping_buffer | Op=memref.copy, Reason="the buffer that 'bufferization.to_buffer' gets may be accessed at any later time, through a pointer, a result or an asynchronous op; {{.*}}Suggestion="keep such references in their block, and wait there"
func.func @escaping_buffer(%t: tensor<i32>, %table: memref<memref<i32>>) {
  %buffer = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  memref.store %buffer, %table[] : memref<memref<i32>>
  return
}

// CHECK-DAG: Function=inserted_temporary | Op=memref.copy, Reason="'tensor.insert_slice' copies a tensor that has a buffer of its own; {{.*}}Suggestion="eliminate_empty_tensors saves it, or names the blocking op"
// CHECK-DAG: Function=inserted_temporary | Op=memref.alloc, Reason="'tensor.empty' has no destination", Suggestion="eliminate_empty_tensors finds one, or names the blocking op"
func.func @inserted_temporary(%destination: tensor<4xi32>, %input: tensor<2xi32>) -> tensor<4xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %tile = linalg.mul ins(%input, %input : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %result : tensor<4xi32>
}

// CHECK-DAG: Function=collapsed_slice | Op=memref.copy, Reason="'tensor.collapse_shape' needs another layout or memory space than its operand has", Suggestion="pass a whole tensor rather than a slice"
func.func @collapsed_slice(%t: tensor<4x4xi32>, %i: index) -> i32 {
  %slice = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %slice [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %result = tensor.extract %flat[%i] : tensor<4xi32>
  return %result : i32
}

// CHECK-DAG: Function=explicit_copy | Op=memref.copy, Reason="'bufferization.alloc_tensor' asks for a buffer of its own", Suggestion="if it copies an argument for use as a loop init, mark the argument bufferization.writable = true"
func.func @explicit_copy(%t: tensor<4xi32>) -> tensor<4xi32> {
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<4xi32>
  return %copy : tensor<4xi32>
}
