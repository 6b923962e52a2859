// RUN: %check_rewrite %s -O3 > %t.mlir
// RUN: mlir-opt %t.mlir --convert-linalg-to-loops --scf-forall-to-parallel --convert-scf-to-openmp \
// RUN:   --expand-strided-metadata --lower-affine --finalize-memref-to-llvm \
// RUN:   | FileCheck %s --implicit-check-not=memrefCopy --implicit-check-not=@malloc

// Triton's masked loads and stores: each thread stages a partial tile through reinterpret_cast.
// The result calls neither malloc nor the runtime library, and lowers to OpenMP.
// steps: hone_cpu_pipeline

!row = memref<4xi32>
!tensor = tensor<4xi32>

// CHECK: omp.loop_nest
// CHECK: llvm.alloca
!tile = memref<4xi32, strided<[1], offset: ?>>
!part = memref<?xi32, strided<[1], offset: ?>>
func.func @double(%in: memref<*xi32>, %out: memref<*xi32>, %count: index) {
  %i0 = arith.constant 0 : i32
  scf.forall (%i) = (0) to (%count) step (4) {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%count]
    %source = memref.reinterpret_cast %in to offset: [%i], sizes: [4], strides: [1] : memref<*xi32> to !tile
    %staging = memref.alloc() : !row
    linalg.fill ins(%i0 : i32) outs(%staging : !row)
    %from = memref.subview %source[0] [%size] [1] : !tile to !part
    %to = memref.subview %staging[0] [%size] [1] : !row to memref<?xi32, strided<[1]>>
    memref.copy %from, %to : !part to memref<?xi32, strided<[1]>>
    %tile = bufferization.to_tensor %staging restrict writable : !row to !tensor
    %sum = arith.addi %tile, %tile : !tensor
    %destination = memref.reinterpret_cast %out to offset: [%i], sizes: [4], strides: [1] : memref<*xi32> to !tile
    %valid = tensor.extract_slice %sum[0] [%size] [1] : !tensor to tensor<?xi32>
    %part = memref.subview %destination[0] [%size] [1] : !tile to !part
    bufferization.materialize_in_destination %valid in writable %part : (tensor<?xi32>, !part) -> ()
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %i0 = arith.constant 0 : i32
  %buffer = memref.alloca() : memref<7xi32>
  %values = arith.constant dense<[1, 2, 3, 4, 5, 6, 7]> : vector<7xi32>
  vector.store %values, %buffer[%c0] : memref<7xi32>, vector<7xi32>
  %unranked = memref.cast %buffer : memref<7xi32> to memref<*xi32>
  func.call @double(%unranked, %unranked, %c6) : (memref<*xi32>, memref<*xi32>, index) -> ()
  // prints: ( 2, 4, 6, 8, 10, 12, 7 )
  %buffer_vector = vector.transfer_read %buffer[%c0], %i0 : memref<7xi32>, vector<7xi32>
  vector.print %buffer_vector : vector<7xi32>
  return
}
