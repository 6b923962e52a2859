// RUN: %check_rewrite %s --no-run | FileCheck %s

// The terminator of a parallel loop reads each buffer after the stack would be restored.
// steps: promote_to_stack

!row = memref<4xi32>
!tensor = tensor<4xi32>

// CHECK-LABEL: func.func @inserted(
func.func @inserted(%init: tensor<8xi32>) -> tensor<8xi32> {
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%out = %init) -> tensor<8xi32> {
    %t = memref.alloc() : !row
    linalg.fill ins(%i1 : i32) outs(%t : !row)
    %tile = bufferization.to_tensor %t restrict : !row to !tensor
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [4] [1] : !tensor into tensor<8xi32>
    }
  }
  return %r : tensor<8xi32>
}

// CHECK-LABEL: func.func @reduced(
func.func @reduced(%init: !row) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%init) -> !row {
    %t = memref.alloc() : !row
    linalg.fill ins(%i1 : i32) outs(%t : !row)
    scf.reduce(%t : !row) {
    ^bb0(%lhs: !row, %rhs: !row):
      linalg.add ins(%lhs, %rhs : !row, !row) outs(%lhs : !row)
      scf.reduce.return %lhs : !row
    }
  }
  %x = memref.load %r[%c0] : !row
  return %x : i32
}

// CHECK-LABEL: func.func @stored(
func.func @stored(%table: memref<!row>) {
  // CHECK: memref.alloc(
  %t = memref.alloc() : !row
  memref.store %t, %table[] : memref<!row>
  return
}
