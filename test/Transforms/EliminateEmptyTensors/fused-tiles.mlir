// RUN: %check_rewrite %s -- --transform-interpreter=entry-point=sequential @hone_pipeline | FileCheck %s
// RUN: %check_rewrite %s -- --transform-interpreter=entry-point=parallel @hone_pipeline | FileCheck %s
// RUN: %check_rewrite %s -- --transform-interpreter=entry-point=parallel -canonicalize -cse @hone_pipeline | FileCheck %s
// RUN: %check_rewrite %s @hone_pipeline | FileCheck %s

// A fused chain runs in the tile of its result, with partial tiles and two levels too.
// CHECK-LABEL: func.func @f
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK-COUNT-1: linalg.matmul
// CHECK-NOT: linalg.matmul
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK-LABEL: func.func @main
!t = tensor<5x5xi32>
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  func.func @f(%a: !t, %bias: !t) -> !t {
    %zero = arith.constant 0 : i32
    %empty = tensor.empty() : !t
    %zeros = linalg.fill ins(%zero : i32) outs(%empty : !t) -> !t
    %product = linalg.matmul ins(%a, %a : !t, !t) outs(%zeros : !t) -> !t
    %sum = linalg.sub ins(%bias, %product : !t, !t) outs(%empty : !t) -> !t
    %result = linalg.mul {last} ins(%sum, %a : !t, !t) outs(%empty : !t) -> !t
    return %result : !t
  }
  func.func @main() {
    %a = tensor.generate {
    ^bb0(%i: index, %j: index):
      %k = affine.apply affine_map<(i, j) -> (i * 5 + j)>(%i, %j)
      %x = arith.index_cast %k : index to i32
      tensor.yield %x : i32
    } : !t
    %r = call @f(%a, %a) : (!t, !t) -> !t
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %all = vector.transfer_read %r[%c0, %c0], %zero : !t, vector<5x5xi32>
    vector.print %all : vector<5x5xi32>
    // prints: ( ( 0, -159, -336, -531, -744 ), ( -1975, -2574, -3241, -3976, -4779 ), ( -6400, -7689, -9096, -10621, -12264 ), ( -13275, -15504, -17901, -20466, -23199 ), ( -22600, -26019, -29656, -33511, -37584 ) )
    return
  }
  transform.named_sequence @sequential(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tile, %loops:2 = transform.structured.fuse %last tile_sizes [3, 3] : (!op) -> (!op, !op, !op)
    %inner, %inner_loop = transform.structured.fuse %tile tile_sizes [2] : (!op) -> (!op, !op)
    transform.yield
  }
  transform.named_sequence @parallel(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tile, %loop = transform.structured.fuse %last tile_sizes [3, 3] {use_forall} : (!op) -> (!op, !op)
    transform.yield
  }
}
