// RUN: %check_rewrite %s

// A buffer that scf.condition forwards, and that no back edge carries, is allocated once outside the loop.
// prints: 32
// at most: 0 scf\.while[\s\S]*memref\.alloc\(
func.func @kernel(%limit: i32) -> i32 {
  %one = arith.constant 1 : i32
  %last = scf.while (%value = %one) : (i32) -> memref<i32> {
    %cell = memref.alloc() : memref<i32>
    memref.store %value, %cell[] : memref<i32>
    %is_below = arith.cmpi slt, %value, %limit : i32
    scf.condition(%is_below) %cell : memref<i32>
  } do {
  ^bb0(%forwarded: memref<i32>):
    %value = memref.load %forwarded[] : memref<i32>
    %doubled = arith.addi %value, %value : i32
    scf.yield %doubled : i32
  }
  %result = memref.load %last[] : memref<i32>
  return %result : i32
}
func.func @main() {
  %limit = arith.constant 20 : i32
  %result = func.call @kernel(%limit) : (i32) -> i32
  vector.print %result : i32
  return
}
