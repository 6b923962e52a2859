// REQUIRES: chromium
// RUN: hone-opt %s --hone-report=file=%t.html -o %t.mlir
// RUN: %python %S/Inputs/view_report.py %t.html | FileCheck %s

// Names, types, locations and source lines stay text.
// CHECK: elements: a b body br code div h1 h2 h3 head html input label meta p path rect section small style svg table tbody td th title tr{{$}}
// CHECK-NEXT: handlers: 0
// CHECK-NEXT: requests: 0
// CHECK-NEXT: overflows: false
// CHECK: @</a><script>alert(1)</script>
// CHECK-DAG: memref<4xi8, "</title></svg><img src=x onerror=alert(2)>">
// CHECK-DAG: " onmouseover="alert(3)'><i>.mlir:1
// CHECK-DAG: <u>name&amp;
// CHECK-DAG: %d = memref.alloc() : memref<1xi8> // <iframe src=x>
func.func @"</a><script>alert(1)</script>"() {
  %a = memref.alloc() : memref<4xi8, "</title></svg><img src=x onerror=alert(2)>">
  %b = memref.alloc() : memref<3xi8> loc("\" onmouseover=\"alert(3)'><i>.mlir":1:1)
  %c = memref.alloc() : memref<2xi8> loc("<u>name&amp;")
  %d = memref.alloc() : memref<1xi8> // <iframe src=x>
  %e = memref.alloc() : memref<1xi8> loc(".":99999:99999)
  return
}
