// RUN: %check_rewrite %s | FileCheck %s

// %first has as many bytes as the result, which is allocated early to hold it. Only %second remains.
// steps: plan_memory
// prints: 12
// CHECK-LABEL: func.func @transpose_twice
// CHECK:     %[[RESULT:.*]] = memref.alloc({{.*}}) : memref<?x?xi32>
// CHECK:     memref.reinterpret_cast %[[RESULT]]
// CHECK:     memref.alloc({{.*}}hone.arena} : memref<?xi8>
// CHECK-NOT: memref.alloc
// CHECK:     return %[[RESULT]]
!matrix = memref<?x?xi32>
func.func @transpose_twice(%x: !matrix) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : !matrix
  %columns = memref.dim %x, %c1 : !matrix
  %first = memref.alloc(%columns, %rows) : !matrix
  linalg.transpose ins(%x : !matrix) outs(%first : !matrix) permutation = [1, 0]
  %second = memref.alloc(%rows, %columns) : !matrix
  linalg.transpose ins(%first : !matrix) outs(%second : !matrix) permutation = [1, 0]
  memref.dealloc %first : !matrix
  %late_rows = memref.dim %second, %c0 : !matrix
  %result = memref.alloc(%late_rows, %columns) : !matrix
  linalg.add ins(%second, %x : !matrix, !matrix) outs(%result : !matrix)
  memref.dealloc %second : !matrix
  return %result : !matrix
}

memref.global constant @input : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %input = memref.get_global @input : memref<2x3xi32>
  %x = memref.cast %input : memref<2x3xi32> to !matrix
  %result = call @transpose_twice(%x) : (!matrix) -> !matrix
  %last = memref.load %result[%c1, %c2] : !matrix
  vector.print %last : i32
  memref.dealloc %result : !matrix
  return
}
