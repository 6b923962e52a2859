// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s '--hone-promote-to-stack=max-buffer-bytes=512 max-frame-bytes=1024' --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// The limit holds for the deepest chain of calls: siblings share their bytes.
// steps: "promote_to_stack {max_buffer_bytes = 512, max_frame_bytes = 1024}"

// CHECK-LABEL: func.func private @left(
func.func private @left() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloca(
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  %t = memref.alloc() : memref<128xi32>
  memref.store %i1, %t[%c0] : memref<128xi32>
  %x = memref.load %t[%c0] : memref<128xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<128xi32>
  return
}

// CHECK-LABEL: func.func private @right(
func.func private @right() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloca(
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  %t = memref.alloc() : memref<128xi32>
  memref.store %i1, %t[%c0] : memref<128xi32>
  %x = memref.load %t[%c0] : memref<128xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<128xi32>
  return
}

// CHECK-LABEL: func.func private @middle(
func.func private @middle() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloca(
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  %t = memref.alloc() : memref<128xi32>
  memref.store %i1, %t[%c0] : memref<128xi32>
  func.call @left() : () -> ()
  func.call @right() : () -> ()
  %x = memref.load %t[%c0] : memref<128xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<128xi32>
  return
}

// CHECK-LABEL: func.func private @above_buffer_limit(
func.func private @above_buffer_limit() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %t = memref.alloc() : memref<129xi32>
  memref.store %i1, %t[%c0] : memref<129xi32>
  %x = memref.load %t[%c0] : memref<129xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<129xi32>
  return
}

// The buffer in the loop comes first, and then the smaller one.
// CHECK-LABEL: func.func private @priority(
func.func private @priority() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  // CHECK-DAG: memref.alloca() {{.*}} : memref<128xi32>
  // CHECK-DAG: memref.alloca() {{.*}} : memref<64xi32>
  // CHECK: memref.alloc() : memref<96xi32>
  // CHECK-NOT: memref.alloc(
  %large = memref.alloc() : memref<96xi32>
  %small = memref.alloc() : memref<64xi32>
  linalg.fill ins(%i1 : i32) outs(%large : memref<96xi32>)
  linalg.fill ins(%i1 : i32) outs(%small : memref<64xi32>)
  scf.for %i = %c0 to %c2 step %c1 {
    %t = memref.alloc() : memref<128xi32>
    linalg.fill ins(%i1 : i32) outs(%t : memref<128xi32>)
    memref.dealloc %t : memref<128xi32>
  }
  memref.dealloc %small : memref<64xi32>
  memref.dealloc %large : memref<96xi32>
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=main |{{.*}}the stack would exceed max_frame_bytes
  %t = memref.alloc() : memref<4xi32>
  memref.store %i1, %t[%c0] : memref<4xi32>
  func.call @middle() : () -> ()
  func.call @above_buffer_limit() : () -> ()
  func.call @priority() : () -> ()
  %x = memref.load %t[%c0] : memref<4xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<4xi32>
  return
}
