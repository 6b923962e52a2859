// RUN: %check_rewrite %s plan_memory | FileCheck %s --check-prefixes=CHECK,HEAP
// RUN: %check_rewrite %s 'plan_memory {storage = "stack"}' | FileCheck %s --check-prefixes=CHECK,STACK
// RUN: %check_rewrite %s 'plan_memory {storage = "global", capacity = 192}' | FileCheck %s --check-prefixes=CHECK,GLOBAL
// RUN: %check_rewrite %s 'plan_memory {storage = "argument"}' | FileCheck %s --check-prefixes=CHECK,ARGUMENT

// Each level holds a row while it calls the next. Calls that follow each other share bytes.
// prints: 17
// prints: 10
!row = memref<16xi32>

// CHECK: func.func private @double(%{{.*}}, %{{.*}}: memref<64xi8> {hone.arena = 16 : i64})
// CHECK-NOT: memref.alloc
func.func private @double(%x: !row) {
  %copy = memref.alloc() : !row
  memref.copy %x, %copy : !row to !row
  linalg.add ins(%copy, %copy : !row, !row) outs(%x : !row)
  memref.dealloc %copy : !row
  return
}

// CHECK: func.func private @triple(%{{.*}}, %{{.*}}: memref<128xi8> {hone.arena = 16 : i64})
// CHECK-NOT: memref.alloc
func.func private @triple(%x: !row) {
  %copy = memref.alloc() : !row
  memref.copy %x, %copy : !row to !row
  call @double(%x) : (!row) -> ()
  linalg.add ins(%copy, %x : !row, !row) outs(%x : !row)
  memref.dealloc %copy : !row
  return
}

// HEAP:     func.func @entry(%arg0: memref<16xi32>) {
// HEAP:     memref.alloc() {{.*}}hone.arena} : memref<192xi8>
// STACK:    func.func @entry(%arg0: memref<16xi32>) {
// STACK:    memref.alloca() {{.*}}hone.arena} : memref<192xi8>
// GLOBAL:   func.func @entry(%arg0: memref<16xi32>) {
// GLOBAL:   memref.get_global @entry_arena : memref<192xi8> {hone.arena}
// ARGUMENT: func.func @entry(%arg0: memref<16xi32>, %arg1: memref<192xi8> {hone.arena = 16 : i64}) {
// CHECK-NOT: memref.alloc
func.func @entry(%x: !row) {
  %copy = memref.alloc() : !row
  memref.copy %x, %copy : !row to !row
  call @triple(%x) : (!row) -> ()
  call @double(%x) : (!row) -> ()
  call @triple(%x) : (!row) -> ()
  linalg.sub ins(%x, %copy : !row, !row) outs(%x : !row)
  memref.dealloc %copy : !row
  return
}

// Each level keeps its own value across the recursive call.
// CHECK: func.func private @sum_to(
func.func private @sum_to(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %n, %cell[] : memref<i32>
  %is_positive = arith.cmpi sgt, %n, %zero : i32
  %rest = scf.if %is_positive -> i32 {
    %previous = arith.subi %n, %one : i32
    %sum = func.call @sum_to(%previous) : (i32) -> i32
    scf.yield %sum : i32
  } else {
    scf.yield %zero : i32
  }
  %own = memref.load %cell[] : memref<i32>
  memref.dealloc %cell : memref<i32>
  %total = arith.addi %own, %rest : i32
  return %total : i32
}

// CHECK: func.func @main() {
// ARGUMENT-NEXT: memref.get_global @main_arena : memref<192xi8>
func.func @main() {
  %c15 = arith.constant 15 : index
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %x = memref.alloca() : !row
  linalg.fill ins(%one : i32) outs(%x : !row)
  call @entry(%x) : (!row) -> ()
  %last = memref.load %x[%c15] : !row
  vector.print %last : i32
  %sum = call @sum_to(%four) : (i32) -> i32
  vector.print %sum : i32
  return
}
