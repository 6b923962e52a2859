// RUN: hone-opt %s --hone-eliminate-empty-tensors --remarks-filter-missed=hone \
// RUN:   --mlir-print-op-on-diagnostic=false -o %t 2>&1 | FileCheck %s

!tile = tensor<2xi32>
!whole = tensor<4xi32>

// CHECK: Function=unused | Op=tensor.empty, Reason="the 'tensor.empty' has no uses"
func.func @unused() {
  %empty = tensor.empty() : !tile
  return
}

// CHECK: Function=assembled_result | {{.*}}'tensor.insert_slice' builds a result that is not inserted anywhere itself; {{.*}}Suggestion="pass a destination, or use bufferization.materialize_in_destination"
func.func @assembled_result(%input: !tile) -> !whole {
  %empty = tensor.empty() : !whole
  %result = tensor.insert_slice %input into %empty[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=read_only_destination | {{.*}}'func.func' gives a destination that is read-only; {{.*}}Suggestion="insert into a writable tensor"
func.func @read_only_destination(%input: !tile, %destination: !whole {bufferization.writable = false}) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=invariant_destination | {{.*}}'affine.for' needs the same destination on each iteration; {{.*}}Suggestion="carry the destination in the loop"
func.func @invariant_destination(%input: !tile, %destination: !whole, %output: memref<i32>) {
  affine.for %i = 0 to 2 {
    %empty = tensor.empty() : !tile
    %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
    %result = tensor.insert_slice %tile into %destination[%i] [2] [1] : !tile into !whole
    %element = tensor.extract %result[%i] : !whole
    memref.store %element, %output[] : memref<i32>
  }
  return
}

// CHECK: Function=destination_read | {{.*}}'tensor.extract' still needs the old contents of the destination; {{.*}}Suggestion="read them before the tensor is computed"
func.func @destination_read(%input: !tile, %destination: !whole, %i: index) -> (!whole, i32) {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %old = tensor.extract %destination[%i] : !whole
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  return %result, %old : !whole, i32
}

// CHECK: Function=dependent_offset | {{.*}}'linalg.mul' precedes the definition of the destination or its offsets; {{.*}}Suggestion="compute the destination and its offsets before the tensor"
func.func @dependent_offset(%input: !tile, %destination: !whole, %i: index) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %element = tensor.extract %tile[%i] : !tile
  %offset = arith.index_cast %element : i32 to index
  %result = tensor.insert_slice %tile into %destination[%offset] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=overwritten_init | {{.*}}'tensor.extract' reads a tensor that the producer of the destination overwrites;
func.func @overwritten_init(%input: !tile, %init: !whole, %i: index, %x: i32) -> (!whole, i32) {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %old = tensor.extract %init[%i] : !whole
  %destination = tensor.insert %x into %init[%i] : !whole
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  return %result, %old : !whole, i32
}

// CHECK: Function=assertion | {{.*}}'cf.assert' may be what keeps the slice in bounds; {{.*}}Suggestion="assert before the tensor is computed"
func.func @assertion(%input: !tile, %destination: !whole, %offset: index, %is_in_bounds: i1) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  cf.assert %is_in_bounds, "out of bounds"
  %result = tensor.insert_slice %tile into %destination[%offset] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=conditional_insertion | {{.*}}'scf.if' holds the insertion but not the producer, so a slice would leave its guard; {{.*}}Suggestion="compute the tensor where it is inserted"
func.func @conditional_insertion(%input: !tile, %destination: !whole, %offset: index, %condition: i1) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %result = scf.if %condition -> !whole {
    %updated = tensor.insert_slice %tile into %destination[%offset] [2] [1] : !tile into !whole
    scf.yield %updated : !whole
  } else {
    scf.yield %destination : !whole
  }
  return %result : !whole
}

// CHECK: Function=yields_outer_tensors | {{.*}}'scf.if' chooses between tensors that were computed before it; {{.*}}Suggestion="compute each tensor in its branch"
func.func @yields_outer_tensors(%input: !tile, %destination: !whole, %condition: i1) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %selected = scf.if %condition -> !tile {
    scf.yield %tile : !tile
  } else {
    scf.yield %input : !tile
  }
  %result = tensor.insert_slice %selected into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=two_copying_branches | {{.*}}'scf.index_switch' has several branches that would each copy their tensor; {{.*}}Suggestion="compute each tensor in its branch"
func.func @two_copying_branches(%input: !tile, %destination: !whole, %case: index) -> !whole {
  %selected = scf.index_switch %case -> !tile
  case 0 {
    %empty = tensor.empty() : !tile
    %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
    scf.yield %tile : !tile
  }
  case 1 {
    scf.yield %input : !tile
  }
  default {
    scf.yield %input : !tile
  }
  %result = tensor.insert_slice %selected into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=producer_without_destination | {{.*}}'arith.select' makes the inserted tensor without a destination to replace;
func.func @producer_without_destination(%input: !tile, %destination: !whole, %condition: i1) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %selected = arith.select %condition, %tile, %input : !tile
  %result = tensor.insert_slice %selected into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK: Function=expanded_source | {{.*}}'tensor.expand_shape' has no inverse that is a view of the destination; {{.*}}Suggestion="compute the tensor in the shape that is inserted"
func.func @expanded_source(%input: !whole, %destination: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %empty = tensor.empty() : !whole
  %flat = linalg.mul ins(%input, %input : !whole, !whole) outs(%empty : !whole) -> !whole
  %tile = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : !whole into tensor<2x2xi32>
  %result = tensor.insert_slice %tile into %destination[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<4x4xi32>
  return %result : tensor<4x4xi32>
}

!square = tensor<2x2xi32>

// CHECK: Function=collapsing_user | {{.*}}'tensor.collapse_shape' would have to copy the tensor out of a slice;
func.func @collapsing_user(%input: !square, %destination: tensor<4x4xi32>) -> (tensor<4x4xi32>, !whole) {
  %empty = tensor.empty() : !square
  %tile = linalg.mul ins(%input, %input : !square, !square) outs(%empty : !square) -> !square
  %flat = tensor.collapse_shape %tile [[0, 1]] : !square into !whole
  %result = tensor.insert_slice %tile into %destination[0, 0] [2, 2] [1, 1] : !square into tensor<4x4xi32>
  return %result, %flat : tensor<4x4xi32>, !whole
}

// CHECK: Function=gathering_user | {{.*}}'vector.gather' would have to copy the tensor out of a slice;
func.func @gathering_user(%input: !tile, %destination: !whole, %i: index, %indices: vector<2xi32>,
                          %mask: vector<2xi1>) -> (!whole, vector<2xi32>) {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %gathered = vector.gather %tile[%i] [%indices], %mask, %indices
      : !tile, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %result = tensor.insert_slice %tile into %destination[0] [2] [2] : !tile into !whole
  return %result, %gathered : !whole, vector<2xi32>
}

// CHECK: Function=writing_user | {{.*}}'tensor.insert' goes on to write to the tensor;
func.func @writing_user(%input: !tile, %destination: !whole, %i: index, %x: i32) -> (!whole, !tile) {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  %updated = tensor.insert %x into %tile[%i] : !tile
  return %result, %updated : !whole, !tile
}

// CHECK: Function=missing_restrict | {{.*}}'bufferization.materialize_in_destination' does not promise that no tensor views its buffer; {{.*}}Suggestion="mark it restrict"
func.func @missing_restrict(%input: !tile, %buffer: memref<2xi32>) {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  bufferization.materialize_in_destination %tile in writable %buffer : (!tile, memref<2xi32>) -> ()
  return
}

// CHECK: Function=unrestricted_view | {{.*}}'bufferization.to_tensor' makes a tensor of memory that may be the destination; {{.*}}Suggestion="mark it restrict if it is not"
func.func @unrestricted_view(%source: memref<2xi32>, %buffer: memref<2xi32>) {
  %input = bufferization.to_tensor %source : memref<2xi32> to !tile
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  bufferization.materialize_in_destination %tile in restrict writable %buffer : (!tile, memref<2xi32>) -> ()
  return
}

// CHECK: Function=buffer_of_tensor | {{.*}}'bufferization.to_buffer' ties the destination to another tensor;
func.func @buffer_of_tensor(%input: !tile, %destination: !tile) {
  %buffer = bufferization.to_buffer %destination : !tile to memref<2xi32>
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  bufferization.materialize_in_destination %tile in restrict writable %buffer : (!tile, memref<2xi32>) -> ()
  return
}

// CHECK: Function=intervening_load | {{.*}}'memref.load' may access the destination before the materialization; {{.*}}Suggestion="move it before the producer or after the materialization"
func.func @intervening_load(%input: !tile, %buffer: memref<2xi32>, %i: index) -> i32 {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %old = memref.load %buffer[%i] : memref<2xi32>
  bufferization.materialize_in_destination %tile in restrict writable %buffer : (!tile, memref<2xi32>) -> ()
  return %old : i32
}

// CHECK: Function=read_after_materialization | {{.*}}'tensor.extract' reads the tensor after the buffer may have changed; {{.*}}Suggestion="read the tensor before it is materialized"
func.func @read_after_materialization(%input: !tile, %buffer: memref<2xi32>, %i: index, %x: i32) -> i32 {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  bufferization.materialize_in_destination %tile in restrict writable %buffer : (!tile, memref<2xi32>) -> ()
  memref.store %x, %buffer[%i] : memref<2xi32>
  %element = tensor.extract %tile[%i] : !tile
  return %element : i32
}
