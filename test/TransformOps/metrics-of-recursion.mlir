// RUN: not %check_rewrite %s 'expect_at_most {stack_bytes = 1000, alloc_calls = 0}' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='0 alloc_calls'

// CHECK: error: expected at most 1000 stack_bytes, but stack_bytes is not known
// CHECK: note: the depth of a recursion is not known
func.func @f(%flag: i1) {
  %buffer = memref.alloca() : memref<4xf32>
  scf.if %flag {
    func.call @f(%flag) : (i1) -> ()
  }
  return
}
