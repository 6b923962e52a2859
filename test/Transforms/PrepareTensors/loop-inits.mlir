// RUN: %check_rewrite %s | FileCheck %s
// RUN: %check_rewrite %s hone_pipeline > /dev/null
// RUN: hone-opt %s --hone-prepare-tensors --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// A loop reads its iter_arg instead of its init only if no earlier iteration has changed that tile.
// steps: prepare_tensors
// may leak
// In each case, %input is (2, 4, 6, 8).

!tensor = tensor<4xi32>

// CHECK-LABEL: func.func @own_tile(
func.func @own_tile() -> !tensor {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: iter_args(%[[PARTIAL:.*]] = %[[INPUT]])
  // CHECK: tensor.extract{{(_slice)?}} %[[PARTIAL]]
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%partial = %input) -> !tensor {
    %tile = tensor.extract_slice %input[%i] [2] [1] : !tensor to tensor<2xi32>
    %tile_init = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile_init : tensor<2xi32>) -> tensor<2xi32>
    %next = tensor.insert_slice %sum into %partial[%i] [2] [1] : tensor<2xi32> into !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @overlapping_tiles(
func.func @overlapping_tiles() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%partial = %input) -> !tensor {
    %tile = tensor.extract_slice %input[%i] [2] [1] : !tensor to tensor<2xi32>
    %tile_init = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile_init : tensor<2xi32>) -> tensor<2xi32>
    %next = tensor.insert_slice %sum into %partial[%i] [2] [1] : tensor<2xi32> into !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @other_tile(
func.func @other_tile() -> !tensor {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%partial = %input) -> !tensor {
    %j = arith.subi %c2, %i : index
    %tile = tensor.extract_slice %input[%j] [2] [1] : !tensor to tensor<2xi32>
    %tile_init = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile_init : tensor<2xi32>) -> tensor<2xi32>
    %next = tensor.insert_slice %sum into %partial[%i] [2] [1] : tensor<2xi32> into !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @invariant_tile(
func.func @invariant_tile() -> !tensor {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%partial = %input) -> !tensor {
    %tile = tensor.extract_slice %input[0] [2] [1] : !tensor to tensor<2xi32>
    %tile_init = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile_init : tensor<2xi32>) -> tensor<2xi32>
    %next = tensor.insert_slice %sum into %partial[0] [2] [1] : tensor<2xi32> into !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @offset_repeats(
func.func @offset_repeats() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %input) -> !tensor {
    %j = arith.remui %i, %c2 : index
    %x = tensor.extract %input[%j] : !tensor
    %y = arith.addi %x, %i1 : i32
    %next = tensor.insert %y into %partial[%j] : !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// The second term cancels the induction variable.
// CHECK-LABEL: func.func @variant_term(
func.func @variant_term() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %input) -> !tensor {
    %k = arith.minui %i, %c3 : index
    %j = arith.subi %i, %k : index
    %x = tensor.extract %input[%j] : !tensor
    %y = arith.addi %x, %i1 : i32
    %next = tensor.insert %y into %partial[%j] : !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @inner_loop_repeats(
func.func @inner_loop_repeats() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c2 iter_args(%partial = %input) -> !tensor {
    %next = scf.for %j = %c0 to %c2 step %c1 iter_args(%inner = %partial) -> !tensor {
      %x = tensor.extract %input[%j] : !tensor
      %y = arith.addi %x, %i1 : i32
      %updated = tensor.insert %y into %inner[%j] : !tensor
      scf.yield %updated : !tensor
    }
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @reuses_input(
func.func @reuses_input() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  %output = tensor.empty() : !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: iter_args(%[[PARTIAL:.*]] = %[[INPUT]])
  // CHECK: tensor.extract{{(_slice)?}} %[[PARTIAL]]
  // REMARK-DAG: Function=reuses_input |{{.*}}updates its input in place
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %output) -> !tensor {
    %x = tensor.extract %input[%i] : !tensor
    %y = arith.addi %x, %i1 : i32
    %next = tensor.insert %y into %partial[%i] : !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @input_is_reversed(
func.func @input_is_reversed() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  %output = tensor.empty() : !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %output) -> !tensor {
    %j = arith.subi %c3, %i : index
    %x = tensor.extract %input[%j] : !tensor
    %y = arith.addi %x, %i1 : i32
    %next = tensor.insert %y into %partial[%i] : !tensor
    scf.yield %next : !tensor
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @input_is_read_later(
func.func @input_is_read_later() -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  %output = tensor.empty() : !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: tensor.extract{{(_slice)?}} %[[INPUT]]
  %loop = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %output) -> !tensor {
    %x = tensor.extract %input[%i] : !tensor
    %y = arith.addi %x, %i1 : i32
    %next = tensor.insert %y into %partial[%i] : !tensor
    scf.yield %next : !tensor
  }
  %r = linalg.add ins(%loop, %input : !tensor, !tensor) outs(%loop : !tensor) -> !tensor
  return %r : !tensor
}

// CHECK-LABEL: func.func @shared_output(
func.func @shared_output() -> !tensor {
  %values = arith.constant dense<[1, 2, 3, 4]> : !tensor
  %init = tensor.empty() : !tensor
  %input = linalg.add ins(%values, %values : !tensor, !tensor) outs(%init : !tensor) -> !tensor
  // CHECK: %[[INPUT:.*]] = linalg.add
  // CHECK: shared_outs(%[[PARTIAL:.*]] = %[[INPUT]])
  // CHECK: tensor.extract{{(_slice)?}} %[[PARTIAL]]
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%partial = %input) -> !tensor {
    %tile = tensor.extract_slice %input[%i] [2] [1] : !tensor to tensor<2xi32>
    %tile_init = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile_init : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %partial[%i] [2] [1] : tensor<2xi32> into !tensor
    }
  }
  return %r : !tensor
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %own_tile = func.call @own_tile() : () -> !tensor
  // prints: ( 4, 8, 12, 16 )
  %own_tile_vector = vector.transfer_read %own_tile[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %own_tile_vector : vector<4xi32>
  %overlapping_tiles = func.call @overlapping_tiles() : () -> !tensor
  // prints: ( 4, 8, 12, 16 )
  %overlapping_tiles_vector = vector.transfer_read %overlapping_tiles[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %overlapping_tiles_vector : vector<4xi32>
  %other_tile = func.call @other_tile() : () -> !tensor
  // prints: ( 12, 16, 4, 8 )
  %other_tile_vector = vector.transfer_read %other_tile[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %other_tile_vector : vector<4xi32>
  %invariant_tile = func.call @invariant_tile() : () -> !tensor
  // prints: ( 4, 8, 6, 8 )
  %invariant_tile_vector = vector.transfer_read %invariant_tile[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %invariant_tile_vector : vector<4xi32>
  %offset_repeats = func.call @offset_repeats() : () -> !tensor
  // prints: ( 3, 5, 6, 8 )
  %offset_repeats_vector = vector.transfer_read %offset_repeats[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %offset_repeats_vector : vector<4xi32>
  %variant_term = func.call @variant_term() : () -> !tensor
  // prints: ( 3, 4, 6, 8 )
  %variant_term_vector = vector.transfer_read %variant_term[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %variant_term_vector : vector<4xi32>
  %inner_loop_repeats = func.call @inner_loop_repeats() : () -> !tensor
  // prints: ( 3, 5, 6, 8 )
  %inner_loop_repeats_vector = vector.transfer_read %inner_loop_repeats[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %inner_loop_repeats_vector : vector<4xi32>
  %reuses_input = func.call @reuses_input() : () -> !tensor
  // prints: ( 3, 5, 7, 9 )
  %reuses_input_vector = vector.transfer_read %reuses_input[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %reuses_input_vector : vector<4xi32>
  %input_is_reversed = func.call @input_is_reversed() : () -> !tensor
  // prints: ( 9, 7, 5, 3 )
  %input_is_reversed_vector = vector.transfer_read %input_is_reversed[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %input_is_reversed_vector : vector<4xi32>
  %input_is_read_later = func.call @input_is_read_later() : () -> !tensor
  // prints: ( 5, 9, 13, 17 )
  %input_is_read_later_vector = vector.transfer_read %input_is_read_later[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %input_is_read_later_vector : vector<4xi32>
  %shared_output = func.call @shared_output() : () -> !tensor
  // prints: ( 4, 8, 12, 16 )
  %shared_output_vector = vector.transfer_read %shared_output[%c0], %i0 : !tensor, vector<4xi32>
  vector.print %shared_output_vector : vector<4xi32>
  return
}
