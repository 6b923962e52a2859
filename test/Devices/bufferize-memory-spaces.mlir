// RUN: split-file %s %t
// The checking allocator has one memory space, so the result runs without the others.
// DEFINE: %{file} =
// DEFINE: %{check} = %check_rewrite %{file} --no-run > %t/result.mlir && FileCheck %{file} < %t/result.mlir \
// DEFINE:   && sed -E 's/(f32|>), [1-4]>/\1>/g' %t/result.mlir > %t/host.mlir && grep prints %{file} >> %t/host.mlir \
// DEFINE:   && %check_rewrite %t/host.mlir insert_deallocs
// REDEFINE: %{file} = %t/default.mlir
// RUN: %{check}
// REDEFINE: %{file} = %t/encodings.mlir
// RUN: %{check}
// REDEFINE: %{file} = %t/reuse.mlir
// RUN: %{check}
// RUN: not %check_rewrite %t/default.mlir 'bufferize {default_memory_space = unit}' 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: unit is no valid memory space

//--- default.mlir
// steps: 'bufferize {default_memory_space = 1}'
// CHECK-LABEL: memref.global
// CHECK-SAME:  memref<2xf32, 1>
// CHECK:       @f(%{{.*}}: memref<2xf32, 1>, %{{.*}}: i1) -> memref<4xf32, 1>
// CHECK:       memref.alloc() {{.*}} : memref<2xf32, 2>
func.func @f(%t: tensor<2xf32>, %flag: i1) -> tensor<4xf32> {
  %constant = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %chosen = bufferization.alloc_tensor() {memory_space = 2} : tensor<2xf32>
  %sum = linalg.add ins(%t, %constant : tensor<2xf32>, tensor<2xf32>) outs(%chosen : tensor<2xf32>) -> tensor<2xf32>
  %either = arith.select %flag, %t, %sum : tensor<2xf32>
  %both = tensor.concat dim(0) %either, %constant : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %both : tensor<4xf32>
}
// prints: 7
func.func @main() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 5.0 : f32
  %false = arith.constant false
  %t = tensor.from_elements %x, %x : tensor<2xf32>
  %result = call @f(%t, %false) : (tensor<2xf32>, i1) -> tensor<4xf32>
  %y = tensor.extract %result[%c1] : tensor<4xf32>
  vector.print %y : f32
  return
}

//--- encodings.mlir
// steps: 'bufferize {use_encoding_for_memory_space = true, default_memory_space = 1}'
// CHECK-DAG: memref.global {{.*}} memref<2xf32, 4>
// CHECK-DAG: @f(%{{.*}}: memref<2xf32, 2>, %{{.*}}: memref<2xf32, 1>) -> memref<2xf32, 3>
func.func @f(%a: tensor<2xf32, 2>, %b: tensor<2xf32>) -> tensor<2xf32, 3> {
  %constant = arith.constant dense<[1.0, 2.0]> : tensor<2xf32, 4>
  %empty = tensor.empty() : tensor<2xf32, 3>
  %sum = linalg.add ins(%a, %b : tensor<2xf32, 2>, tensor<2xf32>) outs(%empty : tensor<2xf32, 3>) -> tensor<2xf32, 3>
  %product = linalg.mul ins(%sum, %constant : tensor<2xf32, 3>, tensor<2xf32, 4>) outs(%sum : tensor<2xf32, 3>) -> tensor<2xf32, 3>
  return %product : tensor<2xf32, 3>
}
// prints: 20
func.func @main() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 5.0 : f32
  %empty = tensor.empty() : tensor<2xf32, 2>
  %a = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32, 2>) -> tensor<2xf32, 2>
  %b = tensor.splat %x : tensor<2xf32>
  %result = call @f(%a, %b) : (tensor<2xf32, 2>, tensor<2xf32>) -> tensor<2xf32, 3>
  %y = tensor.extract %result[%c1] : tensor<2xf32, 3>
  vector.print %y : f32
  return
}

//--- reuse.mlir
// An elementwise op reuses a dying input for an empty destination, or for one in the same memory space. It does not for
// another space, nor for a result whose space is part of a signature.
// CHECK-LABEL: @f(
// CHECK-SAME:  -> memref<2xf32>
// CHECK:       %[[A:.*]] = memref.alloc() {{.*}} : memref<2xf32, 1>
// CHECK-NOT:   memref.alloc
// CHECK:       linalg.square ins(%[[A]] : {{.*}}) outs(%[[A]] :
// CHECK-NEXT:  linalg.negf ins(%[[A]] : {{.*}}) outs(%[[A]] :
// CHECK-NEXT:  memref.alloc() {{.*}} : memref<2xf32, 2>
!t = tensor<2xf32>
func.func @f(%t: !t) -> !t {
  %first = bufferization.alloc_tensor() {memory_space = 1} : !t
  %a = linalg.abs ins(%t : !t) outs(%first : !t) -> !t
  %second = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = linalg.square ins(%a : !t) outs(%second : !t) -> !t
  %third = tensor.empty() : !t
  %c = linalg.negf ins(%b : !t) outs(%third : !t) -> !t
  %fourth = bufferization.alloc_tensor() {memory_space = 2} : !t
  %d = linalg.square ins(%c : !t) outs(%fourth : !t) -> !t
  %fifth = tensor.empty() : !t
  %e = linalg.negf ins(%d : !t) outs(%fifth : !t) -> !t
  return %e : !t
}
// prints: -81
func.func @main() {
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[2.0, -3.0]> : !t
  %result = call @f(%t) : (!t) -> !t
  %y = tensor.extract %result[%c1] : !t
  vector.print %y : f32
  return
}
