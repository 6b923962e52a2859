// RUN: %check_rewrite %s 'convert_results_to_arguments {donated_arguments = [0]}' @hone_pipeline \
// RUN:   | FileCheck %s
// RUN: hone-opt %s --hone-convert-results-to-arguments=donated-arguments=0 --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

!row = tensor<2xi32>

// CHECK-LABEL: func.func @update(
// CHECK-SAME: array<i64: 0>
// CHECK-NOT: {{alloc|copy}}
// CHECK: return
func.func @update(%weights: !row, %gradient: !row) -> !row {
  %product = arith.muli %weights, %gradient : !row
  %new = arith.subi %gradient, %product : !row
  return %new : !row
}

// The result reads other elements than it writes, and another result needs the old ones.
// CHECK-LABEL: func.func @reverse(
// CHECK-SAME: array<i64: 0, 1>
func.func @reverse(%x: !row) -> (!row, !row) {
  %empty = tensor.empty() : !row
  %reversed = linalg.generic {indexing_maps = [affine_map<(i) -> (1 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : !row) outs(%empty : !row) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> !row
  %sum = arith.addi %x, %x : !row
  return %reversed, %sum : !row, !row
}

// REMARK-DAG: Function=other_type {{.*}}donated argument #0 is unused: no other result has its type and sizes
// REMARK-DAG: Function=other_type {{.*}}writes its results to arguments
func.func @other_type(%x: !row) -> tensor<2xi64> {
  %wide = arith.extsi %x : !row to tensor<2xi64>
  return %wide : tensor<2xi64>
}

func.func private @print(%x: !row) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %x[%c0], %zero : !row, vector<2xi32>
  vector.print %vector : vector<2xi32>
  return
}

func.func @main() {
  %x = arith.constant dense<[2, 3]> : !row
  // prints: ( -2, -6 )
  %a = func.call @update(%x, %x) : (!row, !row) -> !row
  func.call @print(%a) : (!row) -> ()
  // prints: ( -6, -2 )
  // prints: ( -4, -12 )
  %b:2 = func.call @reverse(%a) : (!row) -> (!row, !row)
  func.call @print(%b#0) : (!row) -> ()
  func.call @print(%b#1) : (!row) -> ()
  // The callers in the module still see values.
  // prints: ( -2, -6 )
  func.call @print(%a) : (!row) -> ()
  // prints: ( -6, -42 )
  %c = func.call @update(%a, %a) : (!row, !row) -> !row
  func.call @print(%c) : (!row) -> ()
  return
}
