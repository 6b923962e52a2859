// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-convert-results-to-arguments --remarks-filter-missed=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// steps: convert_results_to_arguments hone_pipeline
// at most: 0 \.copy

!row = tensor<?xi32>

// CHECK-LABEL: func.func @doubled(
// CHECK-SAME: hone.result_arguments = array<i64: 1>, hone.result_sizes = "doubled_result_sizes"
// CHECK: func.func @doubled_result_sizes(%{{.*}}: memref<?xi32>) -> index
func.func @doubled(%x: !row) -> !row {
  %sum = arith.addi %x, %x : !row
  %product = arith.muli %x, %x : !row
  %both = tensor.concat dim(0) %sum, %product : (!row, !row) -> !row
  return %both : !row
}

// CHECK-LABEL: func.func @chosen(
// CHECK-SAME: array<i64: 3>
// CHECK: func.func @chosen_result_sizes(
// CHECK: arith.select
func.func @chosen(%size: index, %flag: i1, %value: i32) -> !row {
  %y = scf.if %flag -> !row {
    %c2 = arith.constant 2 : index
    %half = arith.divui %size, %c2 : index
    %empty = tensor.empty(%half) : !row
    %short = linalg.fill ins(%value : i32) outs(%empty : !row) -> !row
    scf.yield %short : !row
  } else {
    %empty = tensor.empty(%size) : !row
    %long = linalg.fill ins(%value : i32) outs(%empty : !row) -> !row
    scf.yield %long : !row
  }
  return %y : !row
}

// The division must not run where the condition rules it out.
// CHECK-LABEL: func.func @guarded(
// CHECK-SAME: -> memref<?xi32>
// REMARK: Function=guarded {{.*}}result #0 stays a result: its sizes do not follow from the arguments
func.func @guarded(%size: index, %divisor: index) -> !row {
  %c0 = arith.constant 0 : index
  %is_zero = arith.cmpi eq, %divisor, %c0 : index
  %y = scf.if %is_zero -> !row {
    %empty = tensor.empty(%size) : !row
    scf.yield %empty : !row
  } else {
    %part = arith.divui %size, %divisor : index
    %empty = tensor.empty(%part) : !row
    scf.yield %empty : !row
  }
  return %y : !row
}

// CHECK-LABEL: func.func @growing(
// CHECK-SAME: -> memref<?xi32>
// REMARK: Function=growing {{.*}}its sizes do not follow from the arguments
func.func @growing(%count: index) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = tensor.empty(%c1) : !row
  %y = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %init) -> !row {
    %size = tensor.dim %partial, %c0 : !row
    %more = arith.addi %size, %c1 : index
    %next = tensor.empty(%more) : !row
    scf.yield %next : !row
  }
  return %y : !row
}

func.func private @print_size(%x: !row) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : !row
  vector.print %size : index
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %true = arith.constant true
  %five = arith.constant 5 : i32
  // prints: 3
  %a = func.call @chosen(%c6, %true, %five) : (index, i1, i32) -> !row
  func.call @print_size(%a) : (!row) -> ()
  // prints: 6
  // prints: 25
  %b = func.call @doubled(%a) : (!row) -> !row
  func.call @print_size(%b) : (!row) -> ()
  %element = tensor.extract %b[%c4] : !row
  vector.print %element : i32
  // prints: 6
  %c = func.call @guarded(%c6, %c0) : (index, index) -> !row
  func.call @print_size(%c) : (!row) -> ()
  // prints: 5
  %d = func.call @growing(%c4) : (index) -> !row
  func.call @print_size(%d) : (!row) -> ()
  return
}
