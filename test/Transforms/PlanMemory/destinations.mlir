// RUN: %check_rewrite %s | FileCheck %s

// A temporary lives in a destination only while that is not written, and if it fits there.
// steps: sink_allocations 'plan_memory {storage = "argument"}'
// prints: 12
// prints: 3
!row = memref<16xi32>

// The fill of the result moves down, so that %first can live there.
// CHECK-LABEL: func.func @layers
// CHECK-SAME: memref<64xi8> {hone.arena
// CHECK: memref.reinterpret_cast %arg1
func.func @layers(%x: !row, %result: !row {hone.result = 0}) {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%result : !row)
  %first = memref.alloc() {alignment = 64} : !row
  linalg.add ins(%x, %x : !row, !row) outs(%first : !row)
  %second = memref.alloc() : !row
  linalg.add ins(%first, %first : !row, !row) outs(%second : !row)
  memref.dealloc %first : !row
  linalg.add ins(%second, %result : !row, !row) outs(%result : !row)
  memref.dealloc %second : !row
  return
}

// CHECK-NOT: memref.reinterpret_cast
// The second iteration would overwrite what the first wrote.
func.func @written_in_loop(%x: !row, %result: !row {hone.result = 0}) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 2 {
    %temporary = memref.alloc() : !row
    linalg.fill ins(%zero : i32) outs(%temporary : !row)
    %element = memref.load %temporary[%i] : !row
    memref.dealloc %temporary : !row
    %input = memref.load %x[%i] : !row
    %sum = arith.addi %element, %input : i32
    memref.store %sum, %result[%i] : !row
  }
  return
}

func.func @assumed_alignment(%result: !row {hone.result = 0}) {
  %temporary = memref.alloc() {alignment = 64} : !row
  %aligned = memref.assume_alignment %temporary, 64 : !row
  return
}

func.func @aligned_load(%i: index, %result: !row {hone.result = 0}) {
  %temporary = memref.alloc() {alignment = 64} : !row
  %vector = vector.load %temporary[%i] {alignment = 64} : !row, vector<16xi32>
  return
}

func.func @too_large(%result: !row {hone.result = 0}) {
  %temporary = memref.alloc() : memref<17xi32>
  return
}

func.func @other_element_type(%result: !row {hone.result = 0}) {
  %temporary = memref.alloc() : memref<16xf32>
  return
}

func.func @unmarked_argument(%x: !row) {
  %temporary = memref.alloc() : !row
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %x = memref.alloca() : !row
  %result = memref.alloca() : !row
  linalg.fill ins(%three : i32) outs(%x : !row)
  call @layers(%x, %result) : (!row, !row) -> ()
  %a = memref.load %result[%c0] : !row
  vector.print %a : i32
  call @written_in_loop(%x, %result) : (!row, !row) -> ()
  %b = memref.load %result[%c0] : !row
  vector.print %b : i32
  return
}
