// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s
// RUN: %mlir_opt %s --transform-interpreter=entry-point=hone_pipeline -o %t.mlir
// RUN: %python %S/../Inputs/apply_each.py %t.mlir | FileCheck %s

// Sizes, strides, offsets and their sums pass 64 bits.
// CHECK: all: works
!huge = tensor<4611686018427387904x4611686018427387904x8xf64>
!long = tensor<9223372036854775807xi8>
!half = tensor<576460752303423488xf64>
func.func @f(%x: f64, %byte: i8, %i: index, %n: index) -> (f64, i8, f64) {
  %c1 = arith.constant 1 : index
  %e0 = tensor.empty() : !huge
  %a = linalg.fill ins(%x : f64) outs(%e0 : !huge) -> !huge
  %r = scf.for %j = %i to %n step %c1 iter_args(%old = %a) -> !huge {
    %e1 = tensor.empty() : !huge
    %new = linalg.transpose ins(%old : !huge) outs(%e1 : !huge) permutation = [1, 0, 2]
    scf.yield %new : !huge
  }
  %row = tensor.extract_slice %r[4611686018427387903, 7, 0] [1, 1, 8] [1, 1, 1] : !huge to tensor<8xf64>
  %b = tensor.insert %x into %r[%i, %i, %i] : !huge
  %c = tensor.insert_slice %row into %b[3, 4611686018427387903, 0] [1, 1, 8] [1, 1, 1] : tensor<8xf64> into !huge
  %y = tensor.extract %c[%n, %n, %n] : !huge

  %long = tensor.splat %byte : !long
  %far = affine.apply affine_map<(d) -> (d * 9223372036854775807 + 9223372036854775807)>(%i)
  %farther = affine.apply affine_map<(d) -> (d * 9223372036854775807 + 9223372036854775807)>(%far)
  %e2 = tensor.empty() : tensor<2xi8>
  %pair = linalg.fill ins(%byte : i8) outs(%e2 : tensor<2xi8>) -> tensor<2xi8>
  %before = tensor.extract_slice %long[%far] [2] [4611686018427387904] : !long to tensor<2xi8>
  %d = tensor.insert_slice %pair into %long[%farther] [2] [4611686018427387904] : tensor<2xi8> into !long
  %sum = linalg.add ins(%before, %before : tensor<2xi8>, tensor<2xi8>) outs(%e2 : tensor<2xi8>) -> tensor<2xi8>
  %g = tensor.insert_slice %sum into %d[9223372036854775805] [2] [1] : tensor<2xi8> into !long
  %z = tensor.extract %g[%n] : !long

  %p = tensor.splat %x : !half
  %q = tensor.splat %y : !half
  %s = tensor.splat %y : !half
  %p0 = tensor.extract %p[%n] : !half
  %q0 = tensor.insert %p0 into %q[%i] : !half
  %s0 = tensor.insert %p0 into %s[%i] : !half
  %p1 = tensor.insert %y into %p[%i] : !half
  %pq = linalg.add ins(%p1, %q0 : !half, !half) outs(%p1 : !half) -> !half
  %all = linalg.add ins(%pq, %s0 : !half, !half) outs(%pq : !half) -> !half
  %w = tensor.extract %all[%n] : !half
  return %y, %z, %w : f64, i8, f64
}
