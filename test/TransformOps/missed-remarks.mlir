// RUN: not hone-opt %s --transform-preload-library=transform-library-paths=%S/Inputs/emit-all-remarks.mlir \
// RUN:   --transform-interpreter 2>&1 | FileCheck %s --implicit-check-not="no Hone op"

// Whatever the pipeline makes has a reason.

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.copy': 'tensor.insert' would overwrite a constant; write to a tensor.empty
func.func @constant(%x: i32, %i: index) -> tensor<2xi32> {
  %c = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = tensor.insert %x into %c[%i] : tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}} 'memref.copy': 'tensor.insert' would overwrite an argument that is read-only; write to a tensor.empty, or drop bufferization.writable = false
func.func @read_only(%t: tensor<2xi32> {bufferization.writable = false}, %x: i32, %i: index) -> tensor<2xi32> {
  %r = tensor.insert %x into %t[%i] : tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.copy': 'tensor.insert' would overwrite the read-only memory of 'bufferization.to_tensor'; write to a tensor.empty, or mark that op 'writable'
func.func @memory(%m: memref<2xi32>, %x: i32, %i: index) -> tensor<2xi32> {
  %t = bufferization.to_tensor %m restrict : memref<2xi32> to tensor<2xi32>
  %r = tensor.insert %x into %t[%i] : tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-DAG: :[[@LINE+4]]:{{.*}} 'memref.copy': 'tensor.insert_slice' copies a tensor that comes from outside; let its producer write to the destination
// CHECK-DAG: :[[@LINE+4]]:{{.*}} 'memref.copy': 'tensor.insert_slice' copies a constant, which no op computes
func.func @insertions(%t: tensor<2xi32>, %d: tensor<4xi32>, %i: index) -> i32 {
  %c = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = tensor.insert_slice %t into %d[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %b = tensor.insert_slice %c into %a[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.extract %b[%i] : tensor<4xi32>
  return %r : i32
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.copy': 'tensor.insert_slice' moves data within one buffer
func.func @within(%d: tensor<4xi32>, %i: index) -> i32 {
  %low = tensor.extract_slice %d[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %a = tensor.insert_slice %low into %d[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.extract %a[%i] : tensor<4xi32>
  return %r : i32
}

// CHECK-DAG: :[[@LINE+5]]:{{.*}} 'memref.copy': 'tensor.insert_slice' copies a part of another tensor; compute that part on its own
func.func @part(%t: tensor<4xi32>, %d: tensor<4xi32>, %i: index) -> i32 {
  %empty = tensor.empty() : tensor<4xi32>
  %twice = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %low = tensor.extract_slice %twice[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %a = tensor.insert_slice %low into %d[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.extract %a[%i] : tensor<4xi32>
  return %r : i32
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.copy': 'tensor.insert' would write one buffer from all iterations of 'scf.forall'; write to a slice of a shared output
func.func @parallel(%t: tensor<2xi32>, %x: i32, %j: index, %m: memref<2xi32>) {
  scf.forall (%i) in (2) {
    %u = tensor.insert %x into %t[%i] : tensor<2xi32>
    %y = tensor.extract %u[%j] : tensor<2xi32>
    memref.store %y, %m[%i] : memref<2xi32>
  }
  return
}

// CHECK-DAG: :[[@LINE+4]]:{{.*}} 'memref.copy': 'tensor.insert' would overwrite a tensor that the same op reads at other indices or in a later iteration
func.func @next_trip(%t: tensor<2xi32>, %x: i32, %n: index, %m: memref<2xi32>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %u = tensor.insert %x into %t[%i] : tensor<2xi32>
    %y = tensor.extract %u[%c1] : tensor<2xi32>
    memref.store %y, %m[%i] : memref<2xi32>
  }
  return
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.copy': 'func.return' needs another layout
func.func @layout(%t: tensor<4xi32>) -> tensor<2xi32> {
  %odd = tensor.extract_slice %t[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  return %odd : tensor<2xi32>
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.alloc': the caller owns result 0, which may be an argument
// CHECK-DAG: :[[@LINE+2]]:{{.*}} 'memref.copy': the caller owns result 0, which may be an argument
func.func @returns_argument(%m: memref<2xi32>) -> memref<2xi32> {
  return %m : memref<2xi32>
}

// CHECK-DAG: :[[@LINE+3]]:{{.*}} 'memref.alloc': 'bufferization.clone' asks for a copy
// CHECK-DAG: :[[@LINE+2]]:{{.*}} 'memref.copy': 'bufferization.clone' asks for a copy
func.func @clone(%m: memref<2xi32>) -> memref<2xi32> {
  %r = bufferization.clone %m : memref<2xi32> to memref<2xi32>
  return %r : memref<2xi32>
}

func.func private @maybe_new(%t: tensor<2xi32>, %x: i32, %c: i1) -> tensor<2xi32> {
  %r = scf.if %c -> tensor<2xi32> {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} 'memref.alloc': 'tensor.from_elements' makes a new tensor
    %new = tensor.from_elements %x, %x : tensor<2xi32>
    scf.yield %new : tensor<2xi32>
  } else {
    scf.yield %t : tensor<2xi32>
  }
  return %r : tensor<2xi32>
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}} 'memref.extract_aligned_pointer_as_index': the call may or may not return its operand; inline the callee
func.func @check(%t: tensor<2xi32>, %x: i32, %c: i1, %i: index) -> i32 {
  %u = call @maybe_new(%t, %x, %c) : (tensor<2xi32>, i32, i1) -> tensor<2xi32>
  %r = tensor.extract %u[%i] : tensor<2xi32>
  return %r : i32
}

// CHECK-DAG: :[[@LINE+2]]:{{.*}} 'func.func' counts 2: block argument #0 changes and is needed
// CHECK-DAG: :[[@LINE+1]]:{{.*}} a flag is carried, since whether to free a buffer depends on the path
func.func @flag(%t: tensor<2xi32>, %x: i32, %c: i1, %i: index) -> i32 {
  cf.cond_br %c, ^make, ^read(%t : tensor<2xi32>)
^make:
  %new = tensor.from_elements %x, %x : tensor<2xi32>
  cf.br ^read(%new : tensor<2xi32>)
^read(%u: tensor<2xi32>):
  %r = tensor.extract %u[%i] : tensor<2xi32>
  return %r : i32
}
