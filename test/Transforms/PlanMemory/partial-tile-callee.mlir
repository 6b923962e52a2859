// RUN: %check_rewrite %s | FileCheck %s

// The caller knows that a tile has at most 16 elements, so the callee's dynamic arena fits a capacity.
// steps: 'plan_memory {storage = "global", capacity = 64}'
// at most: 0 memref\.alloc\(
// prints: 6
// CHECK: func.func private @double({{.*}}: memref<?xi8> {hone.arena = 16 : i64})
// CHECK: memref.global "private" @main_arena : memref<64xi8>
!tile = memref<?xi32, strided<[1], offset: ?>>
func.func private @double(%tile: !tile) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %tile, %c0 : !tile
  %copy = memref.alloc(%size) : memref<?xi32>
  linalg.copy ins(%tile : !tile) outs(%copy : memref<?xi32>)
  linalg.add ins(%copy, %copy : memref<?xi32>, memref<?xi32>) outs(%tile : !tile)
  memref.dealloc %copy : memref<?xi32>
  return
}

func.func @main() {
  %c39 = arith.constant 39 : index
  %three = arith.constant 3 : i32
  %all = memref.alloca() : memref<40xi32>
  linalg.fill ins(%three : i32) outs(%all : memref<40xi32>)
  affine.for %i = 0 to 40 step 16 {
    %size = affine.min affine_map<(i) -> (40 - i, 16)>(%i)
    %tile = memref.subview %all[%i] [%size] [1] : memref<40xi32> to !tile
    func.call @double(%tile) : (!tile) -> ()
  }
  %last = memref.load %all[%c39] : memref<40xi32>
  vector.print %last : i32
  return
}
