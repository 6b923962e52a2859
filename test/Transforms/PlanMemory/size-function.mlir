// RUN: %check_rewrite %s | FileCheck %s

// The call in @main allocates the arena, and the checking allocator finds any overrun of it.
// %a and %c share bytes. Stated bounds give @bounded a static arena.
// prints: 96
// prints: 3
// prints: 0
// CHECK:      func.func @chain({{.*}}: memref<?xi8> {hone.arena = 16 : i64, hone.arena_size = "chain_arena_size"})
// CHECK-NOT:  memref.alloc
// CHECK:      func.func @chain_arena_size(%{{.*}}: memref<?x4xi32>, %{{.*}}: i32) -> index
// CHECK:      func.func @bounded({{.*}}: memref<1360xi8> {hone.arena = 16 : i64})
// CHECK-NOT:  memref.alloc
// CHECK:      func.func @main()
!rows = memref<?x4xi32>
module attributes {transform.with_named_sequence} {
  func.func @chain(%x: !rows, %unused: i32) attributes {target} {
    %c0 = arith.constant 0 : index
    %n = memref.dim %x, %c0 : !rows
    %a = memref.alloc(%n) : !rows
    linalg.add ins(%x, %x : !rows, !rows) outs(%a : !rows)
    %m = memref.dim %a, %c0 : !rows
    %b = memref.alloc(%m) : !rows
    linalg.add ins(%a, %x : !rows, !rows) outs(%b : !rows)
    memref.dealloc %a : !rows
    %c = memref.alloc(%n) : !rows
    memref.copy %b, %c : !rows to !rows
    memref.dealloc %b : !rows
    memref.copy %c, %x : !rows to !rows
    memref.dealloc %c : !rows
    return
  }

  func.func @bounded(%x: !rows {hone.upper_bound = array<i64: 17, 4>}, %count: i32 {hone.upper_bound = 3 : i32})
      attributes {target} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %n = memref.dim %x, %c0 : !rows
    %index = arith.index_cast %count : i32 to index
    %padded = arith.addi %index, %c2 : index
    %a = memref.alloc(%padded, %n) : memref<?x?x4xi32>
    linalg.broadcast ins(%x : !rows) outs(%a : memref<?x?x4xi32>) dimensions = [0]
    memref.dealloc %a : memref<?x?x4xi32>
    return
  }

  // After planning, @main calls the size function in place of this.
  func.func private @placeholder(!rows, i32) -> index

  func.func @main() {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %one = arith.constant 1 : i32
    %static = memref.alloca() : memref<3x4xi32>
    %x = memref.cast %static : memref<3x4xi32> to !rows
    linalg.fill ins(%one : i32) outs(%x : !rows)
    %bytes = call @placeholder(%x, %one) : (!rows, i32) -> index
    vector.print %bytes : index
    call @chain(%x, %one) : (!rows, i32) -> ()
    call @bounded(%x, %one) : (!rows, i32) -> ()
    %last = memref.load %x[%c2, %c3] : !rows
    vector.print %last : i32
    %empty = memref.alloca() : memref<0x4xi32>
    %no_rows = memref.cast %empty : memref<0x4xi32> to !rows
    %no_bytes = call @placeholder(%no_rows, %one) : (!rows, i32) -> index
    vector.print %no_bytes : index
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %arenas = transform.hone.plan_memory %functions {storage = "argument"} : (!transform.any_op) -> !transform.any_op
    %calls = transform.structured.match attributes {callee = @placeholder} in %root : (!transform.any_op) -> !transform.any_op
    %callee = transform.param.constant @chain_arena_size -> !transform.any_param
    transform.annotate %calls "callee" = %callee : !transform.any_op, !transform.any_param
    transform.yield
  }
}
