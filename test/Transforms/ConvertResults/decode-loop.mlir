// RUN: %check_rewrite %s
// RUN: %check_rewrite %s convert_results_to_arguments @hone_pipeline

// A caller that carries the caches through a loop passes their buffers on.
// steps: hone_static_pipeline
// at most: 0 copy .* to memref<16x4xi32>
// at most: 0 func\.func @step.*->
// at least: 1 hone\.result_arguments = array<i64: 4, 0, 1>

!cache = tensor<16x4xi32>
!row = tensor<4xi32>

func.func @step(%keys: !cache, %values: !cache, %x: !row, %position: index) -> (!row, !cache, !cache) {
  %square = arith.muli %x, %x : !row
  %new_keys = tensor.insert_slice %x into %keys[%position, 0] [1, 4] [1, 1] : !row into !cache
  %new_values = tensor.insert_slice %square into %values[%position, 0] [1, 4] [1, 1] : !row into !cache
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : !row
  %init = linalg.fill ins(%zero : i32) outs(%empty : !row) -> !row
  %key_sum = linalg.reduce { arith.addi } ins(%new_keys : !cache) outs(%init : !row) dimensions = [0]
  %sum = linalg.reduce { arith.addi } ins(%new_values : !cache) outs(%key_sum : !row) dimensions = [0]
  return %sum, %new_keys, %new_values : !row, !cache, !cache
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %first = arith.constant dense<[0, 1, 2, 3]> : !row
  %empty = tensor.empty() : !cache
  %no_keys = linalg.fill ins(%zero : i32) outs(%empty : !cache) -> !cache
  %no_values = linalg.fill ins(%zero : i32) outs(%empty : !cache) -> !cache
  %last:3 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %first, %keys = %no_keys, %values = %no_values) -> (!row, !cache, !cache) {
    %next:3 = func.call @step(%keys, %values, %x, %i) : (!cache, !cache, !row, index) -> (!row, !cache, !cache)
    scf.yield %next#0, %next#1, %next#2 : !row, !cache, !cache
  }
  // prints: ( 0, 8, 48, 168 )
  %output = vector.transfer_read %last#0[%c0], %zero : !row, vector<4xi32>
  vector.print %output : vector<4xi32>
  // prints: 36
  %value = tensor.extract %last#2[%c1, %c2] : !cache
  vector.print %value : i32
  return
}
