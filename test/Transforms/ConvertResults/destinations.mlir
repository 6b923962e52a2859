// RUN: %check_rewrite %s
// RUN: %check_rewrite %s convert_results_to_arguments @hone_pipeline

// Results are computed in their destinations through each kind of op, also in a nested call.
// steps: hone_static_pipeline
// at most: 0 \.copy
// at most: 0 func\.func @.*->
// at most: 0 memref\.alloc\((?=[\s\S]*func\.func @main)

!row = tensor<4xi32>

func.func @concat(%x: tensor<2xi32>) -> !row {
  %sum = arith.addi %x, %x : tensor<2xi32>
  %product = arith.muli %x, %x : tensor<2xi32>
  %both = tensor.concat dim(0) %sum, %product : (tensor<2xi32>, tensor<2xi32>) -> !row
  return %both : !row
}

func.func @branch(%x: !row, %flag: i1) -> !row {
  %y = scf.if %flag -> !row {
    %sum = arith.addi %x, %x : !row
    scf.yield %sum : !row
  } else {
    %product = arith.muli %x, %x : !row
    scf.yield %product : !row
  }
  return %y : !row
}

func.func @blocks(%x: !row, %flag: i1) -> !row {
  cf.cond_br %flag, ^add, ^multiply
^add:
  %sum = arith.addi %x, %x : !row
  return %sum : !row
^multiply:
  %product = arith.muli %x, %x : !row
  return %product : !row
}

func.func @loop(%x: !row, %count: index) -> !row {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init = arith.addi %x, %x : !row
  %y = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %init) -> !row {
    %next = arith.addi %partial, %x : !row
    scf.yield %next : !row
  }
  return %y : !row
}

func.func @twice(%x: !row) -> (!row, !row) {
  %empty = tensor.empty() : !row
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : !row) outs(%empty : !row) {
  ^bb0(%in: i32, %out: i32):
    %sum = arith.addi %in, %in : i32
    linalg.yield %sum : i32
  } -> !row
  return %y, %y : !row, !row
}

func.func @nested(%x: tensor<2xi32>) -> !row {
  %y = func.call @concat(%x) : (tensor<2xi32>) -> !row
  return %y : !row
}

func.func private @print(%x: !row) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %x[%c0], %zero : !row, vector<4xi32>
  vector.print %vector : vector<4xi32>
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %c2 = arith.constant 2 : index
  %pair = arith.constant dense<[1, 3]> : tensor<2xi32>
  // prints: ( 2, 6, 1, 9 )
  %a = func.call @nested(%pair) : (tensor<2xi32>) -> !row
  func.call @print(%a) : (!row) -> ()
  // prints: ( 4, 12, 2, 18 )
  %b = func.call @branch(%a, %true) : (!row, i1) -> !row
  func.call @print(%b) : (!row) -> ()
  // prints: ( 4, 36, 1, 81 )
  %c = func.call @blocks(%a, %false) : (!row, i1) -> !row
  func.call @print(%c) : (!row) -> ()
  // prints: ( 8, 24, 4, 36 )
  %d = func.call @loop(%a, %c2) : (!row, index) -> !row
  func.call @print(%d) : (!row) -> ()
  // prints: ( 4, 12, 2, 18 )
  // prints: ( 4, 12, 2, 18 )
  %e:2 = func.call @twice(%a) : (!row) -> (!row, !row)
  func.call @print(%e#0) : (!row) -> ()
  func.call @print(%e#1) : (!row) -> ()
  return
}
