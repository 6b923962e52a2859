// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s
// RUN: %mlir_opt %s --transform-interpreter=entry-point=hone_pipeline | FileCheck %s --check-prefix=IR

// Each module has its own @g and its own constants. Only the inner @g writes.
// CHECK: all: works
// IR-LABEL: module @inner
// IR: memref.global
// IR-LABEL: func.func @f
// IR: memref.copy
// IR-LABEL: module @other
// IR: memref.global
// IR-NOT: memref.copy
// IR-LABEL: module @empty
module @outer {
  module @inner {
    func.func private @g(%t: tensor<2xf32>, %x: f32, %i: index) -> f32 {
      %u = tensor.insert %x into %t[%i] : tensor<2xf32>
      %c0 = arith.constant 0 : index
      %y = tensor.extract %u[%c0] : tensor<2xf32>
      return %y : f32
    }
    func.func @f(%x: f32, %i: index) -> f32 {
      %t = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %y = call @g(%t, %x, %i) : (tensor<2xf32>, f32, index) -> f32
      return %y : f32
    }
  }
  module @other {
    func.func private @g(%t: tensor<2xf32>, %x: f32, %i: index) -> f32 {
      %y = tensor.extract %t[%i] : tensor<2xf32>
      return %y : f32
    }
    func.func @f(%x: f32, %i: index) -> f32 {
      %t = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
      %y = call @g(%t, %x, %i) : (tensor<2xf32>, f32, index) -> f32
      return %y : f32
    }
  }
  module @empty {}
}
