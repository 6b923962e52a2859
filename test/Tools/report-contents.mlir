// RUN: hone-opt %s --hone-report=file=- -o %t.mlir | FileCheck %s
// RUN: sed 's/$/\r/' %s > %t.crlf.mlir
// RUN: hone-opt %t.crlf.mlir --hone-report=file=- -o %t.mlir | FileCheck %s

// Copies come by size, a dynamic one first, and a strided one counts its elements alone.
// CHECK: @f</a><td>64 B plus dynamic sizes<td>2<td>3<td>1
// CHECK: Copies (3)
// CHECK: <td>dynamic<td><code>memref.copy
// CHECK: <td>64 B<td><code>memref.copy
// CHECK: <td>8 B<td><code>memref.copy {{.*}} to memref&lt;2xi32&gt;</code>
// CHECK: Alias checks (1)
func.func @f(%n: index, %gaps: memref<2xi32, strided<[100]>>, %two: memref<2xi32>, %all: memref<16xi32>, %some: memref<?xi32>) -> index {
  %static = memref.alloc() : memref<16xi32>
  %dynamic = memref.alloc(%n) : memref<?xi32>
  memref.copy %gaps, %two : memref<2xi32, strided<[100]>> to memref<2xi32>
  memref.copy %static, %all : memref<16xi32> to memref<16xi32>
  memref.copy %dynamic, %some : memref<?xi32> to memref<?xi32>
  %address = memref.extract_aligned_pointer_as_index %two : memref<2xi32> -> index
  return %address : index
}

// RUN: echo | hone-opt --hone-report=file=- | FileCheck %s --check-prefix=NOTHING
// NOTHING: No function allocates, copies or checks a buffer.

// RUN: not hone-opt %s --hone-report=file=%t.missing/report.html 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// UNWRITABLE: error: cannot write the report: '{{.*}}report.html': No such file or directory

// RUN: %python %root/test/support/stress_programs.py nested_regions 1100 > %t.deep.mlir
// RUN: not hone-opt %t.deep.mlir --hone-report=file=%t.html 2>&1 | FileCheck %s --check-prefix=DEEP
// DEEP: error: regions nest deeper than the limit of 1000
