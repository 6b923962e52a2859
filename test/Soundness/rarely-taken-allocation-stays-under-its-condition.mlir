// RUN: %check_rewrite %s

// A large allocation under a condition inside a loop does not run when the condition never holds.
// prints: 0
// at most: 0 memref\.alloca?\(.*4294967296[\s\S]*scf\.if
func.func @sum_slow_paths(%count: index, %needs_slow_path: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %zero) -> i32 {
    %next = scf.if %needs_slow_path -> i32 {
      %workspace = memref.alloc() : memref<4294967296xi32>
      memref.store %partial, %workspace[%i] : memref<4294967296xi32>
      %element = memref.load %workspace[%i] : memref<4294967296xi32>
      %doubled = arith.addi %element, %element : i32
      scf.yield %doubled : i32
    } else {
      scf.yield %partial : i32
    }
    scf.yield %next : i32
  }
  return %sum : i32
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %false = arith.constant false
  %sum = call @sum_slow_paths(%c4, %false) : (index, i1) -> i32
  vector.print %sum : i32
  return
}
