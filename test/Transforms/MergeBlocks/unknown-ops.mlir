// RUN: %mlir_opt %s --allow-unregistered-dialect --transform-interpreter \
// RUN:   --remarks-filter=hone 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// REMARK-DAG: merged 2 blocks
// REMARK-DAG: it holds a convergent op or a barrier
// REMARK-DAG: an op that is no known branch leads to it
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @variables
  // CHECK: ^bb1(%{{.*}}: i32):
  func.func @variables(%c: i1, %a: i32, %b: i32) {
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    cf.cond_br %c, ^left, ^right
  ^left:
    "other.use"(%a) : (i32) -> ()
    return
  ^right:
    "other.use"(%b) : (i32) -> ()
    return
  }
  // CHECK-LABEL: func.func @constants
  // CHECK-COUNT-2: other.use
  func.func @constants(%c: i1, %a: i32, %b: i32) {
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    cf.cond_br %c, ^left, ^right
  ^left:
    "other.use"(%i1) : (i32) -> ()
    return
  ^right:
    "other.use"(%i2) : (i32) -> ()
    return
  }
  // CHECK-LABEL: func.func @barrier
  // CHECK-COUNT-2: gpu.barrier
  func.func @barrier(%c: i1, %a: i32, %b: i32) {
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    cf.cond_br %c, ^left, ^right
  ^left:
    gpu.barrier
    return
  ^right:
    gpu.barrier
    return
  }
  // CHECK-LABEL: func.func @unknown_branch
  // CHECK-COUNT-2: vector.print
  func.func @unknown_branch(%c: i1, %a: i32, %b: i32) {
    %i1 = arith.constant 1 : i32
    %i2 = arith.constant 2 : i32
    "other.jump"()[^left, ^right] : () -> ()
  ^left:
    vector.print %a : i32
    return
  ^right:
    vector.print %a : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.hone.merge_blocks %root : !transform.any_op
    transform.yield
  }
}
