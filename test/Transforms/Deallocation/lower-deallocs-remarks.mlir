// RUN: hone-opt %s --hone-lower-deallocs --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=unknown_aliasing | Op=memref.extract_aligned_pointer_as_index, Reason="whether the buffers of a 'bufferization.dealloc' alias is known only at run time", Suggestion="apply simplify_deallocs to the whole function first"
func.func @unknown_aliasing(%a: memref<i32>, %b: memref<i32>, %condition: i1) {
  bufferization.dealloc (%a, %b : memref<i32>, memref<i32>) if (%condition, %condition)
  return
}

#layout = affine_map<(i)[s] -> (i floordiv s, i mod s)>

// CHECK-DAG: Function=layout_with_symbol | Op=bufferization.clone, Reason="no 'memref.alloc' has the type of this clone", Suggestion="give the buffer a strided layout"
func.func @layout_with_symbol(%buffer: memref<4xi32, #layout>) -> memref<4xi32, #layout> {
  %clone = bufferization.clone %buffer : memref<4xi32, #layout> to memref<4xi32, #layout>
  return %clone : memref<4xi32, #layout>
}
