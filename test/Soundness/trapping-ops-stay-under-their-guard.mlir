// RUN: %check_rewrite %s | FileCheck %s

// Each size computation that can trap stays in a loop that may have no iteration. One that cannot leaves it.
// steps: hoist_allocations
// CHECK-LABEL: @f
// CHECK:      arith.remsi %arg0, %c8
// CHECK:      scf.for
// CHECK-DAG:  arith.remsi %arg0, %arg1
// CHECK-DAG:  arith.remui %arg0, %arg1
// CHECK-DAG:  arith.floordivsi
// CHECK-DAG:  affine.apply
// CHECK-DAG:  affine.delinearize_index
// CHECK-DAG:  tensor.extract
func.func @f(%total: index, %count: index, %sizes: tensor<4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %count step %c1 {
    %safe = arith.remsi %total, %c8 : index
    %a = memref.alloc(%safe) : memref<?xi8>
    %signed = arith.remsi %total, %count : index
    %b = memref.alloc(%signed) : memref<?xi8>
    %unsigned = arith.remui %total, %count : index
    %c = memref.alloc(%unsigned) : memref<?xi8>
    %floor = arith.floordivsi %total, %count : index
    %d = memref.alloc(%floor) : memref<?xi8>
    %ceiling = affine.apply affine_map<()[a, b] -> (a ceildiv b)>()[%total, %count]
    %e = memref.alloc(%ceiling) : memref<?xi8>
    %digits:2 = affine.delinearize_index %total into (%count) : index, index
    %f = memref.alloc(%digits#0) : memref<?xi8>
    %loaded = tensor.extract %sizes[%count] : tensor<4xindex>
    %g = memref.alloc(%loaded) : memref<?xi8>
  }
  return
}
