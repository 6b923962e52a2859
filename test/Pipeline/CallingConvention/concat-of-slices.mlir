// RUN: %check_rewrite %s | FileCheck %s

!both = tensor<2x2xi32>
!row = tensor<2xi32>
!slab = tensor<1x2xi32>

// CHECK-LABEL: func.func private @rank_reduced(
// CHECK-NOT: {{alloc|copy}}
func.func private @rank_reduced(%x: !both {bufferization.writable = true}, %value: i32) -> !both {
  %c0 = arith.constant 0 : index
  %first = tensor.extract_slice %x[0, 0] [1, 2] [1, 1] : !both to !row
  %second = tensor.extract_slice %x[1, 0] [1, 2] [1, 1] : !both to !row
  %new_first = tensor.insert %value into %first[%c0] : !row
  %new_second = arith.addi %second, %second : !row
  %a = tensor.expand_shape %new_first [[0, 1]] output_shape [1, 2] : !row into !slab
  %b = tensor.expand_shape %new_second [[0, 1]] output_shape [1, 2] : !row into !slab
  %y = tensor.concat dim(0) %a, %b : (!slab, !slab) -> !both
  return %y : !both
}

// Nothing allows Hone to overwrite this argument.
// CHECK-LABEL: func.func @not_writable(
// CHECK: memref.alloc
// CHECK-NOT: copy
func.func @not_writable(%x: !both) -> !both {
  %first = tensor.extract_slice %x[0, 0] [1, 2] [1, 1] : !both to !slab
  %second = tensor.extract_slice %x[1, 0] [1, 2] [1, 1] : !both to !slab
  %a = arith.addi %first, %first : !slab
  %b = arith.muli %second, %second : !slab
  %y = tensor.concat dim(0) %a, %b : (!slab, !slab) -> !both
  return %y : !both
}

// CHECK-LABEL: func.func @swapped(
func.func @swapped(%x: !both, %value: i32) -> !both {
  %c0 = arith.constant 0 : index
  %first = tensor.extract_slice %x[0, 0] [1, 2] [1, 1] : !both to !slab
  %second = tensor.extract_slice %x[1, 0] [1, 2] [1, 1] : !both to !slab
  %a = tensor.insert %value into %first[%c0, %c0] : !slab
  %y = tensor.concat dim(0) %second, %a : (!slab, !slab) -> !both
  return %y : !both
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %x = arith.constant dense<[[1, 2], [3, 4]]> : !both
  %a = func.call @not_writable(%x) : (!both) -> !both
  %b = func.call @rank_reduced(%a, %nine) : (!both, i32) -> !both
  %c = func.call @swapped(%b, %nine) : (!both, i32) -> !both
  // prints: ( ( 18, 32 ), ( 9, 4 ) )
  %vector = vector.transfer_read %c[%c0, %c0], %nine : !both, vector<2x2xi32>
  vector.print %vector : vector<2x2xi32>
  return
}
