// RUN: %check_rewrite %s

// Two caches are updated in place, also by a callee, and read after their stores. A constant is not copied.
// at most: 0 memref\.alloc|\.copy

!cache = tensor<4xi32>
ml_program.global private mutable @keys(dense<1> : !cache) : !cache
ml_program.global private mutable @values(dense<2> : !cache) : !cache
ml_program.global private @weights(dense<[10, 20, 30, 40]> : !cache) : !cache

func.func private @append(%cache: !cache, %value: i32, %position: index) -> !cache {
  %new = tensor.insert %value into %cache[%position] : !cache
  return %new : !cache
}

func.func private @read(%cache: !cache, %position: index) -> i32 {
  %value = tensor.extract %cache[%position] : !cache
  return %value : i32
}

func.func @step(%value: i32, %position: index) -> i32 {
  %c0 = arith.constant 0 : index
  %weights = ml_program.global_load_const @weights : !cache
  %keys = ml_program.global_load @keys : !cache
  %values = ml_program.global_load @values : !cache
  %new_keys = tensor.insert %value into %keys[%position] : !cache
  ml_program.global_store @keys = %new_keys : !cache
  %new_values = func.call @append(%values, %value, %position) : (!cache, i32, index) -> !cache
  ml_program.global_store @values = %new_values : !cache
  %key = func.call @read(%new_keys, %c0) : (!cache, index) -> i32
  %stored = tensor.extract %new_values[%position] : !cache
  %weight = tensor.extract %weights[%position] : !cache
  %partial = arith.addi %key, %stored : i32
  %sum = arith.addi %partial, %weight : i32
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  // prints: 16
  %a = func.call @step(%three, %c0) : (i32, index) -> i32
  vector.print %a : i32
  // prints: 28
  %b = func.call @step(%five, %c1) : (i32, index) -> i32
  vector.print %b : i32
  return
}
