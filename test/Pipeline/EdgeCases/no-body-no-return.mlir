// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s
// RUN: %check_rewrite %s @hone_pipeline

// CHECK: all: works
// prints: 7
func.func private @declared(tensor<4xi32>, memref<4xi32>) -> (tensor<4xi32>, memref<4xi32>)

func.func private @forever(%t: tensor<4xi32>, %x: i32, %i: index) -> tensor<4xi32> {
  cf.br ^loop(%t : tensor<4xi32>)
^loop(%old: tensor<4xi32>):
  %new = tensor.insert %x into %old[%i] : tensor<4xi32>
  %y = tensor.extract %old[%i] : tensor<4xi32>
  vector.print %y : i32
  cf.br ^loop(%new : tensor<4xi32>)
}

func.func private @only_recurses(%t: tensor<4xi32>) -> tensor<4xi32> {
  %r = call @only_recurses(%t) : (tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @f(%x: i32, %i: index, %hangs: i1) -> i32 {
  %t = tensor.splat %x : tensor<4xi32>
  cf.cond_br %hangs, ^hang, ^exit(%t : tensor<4xi32>)
^hang:
  %a = call @forever(%t, %x, %i) : (tensor<4xi32>, i32, index) -> tensor<4xi32>
  %b = call @only_recurses(%a) : (tensor<4xi32>) -> tensor<4xi32>
  cf.br ^exit(%b : tensor<4xi32>)
^unreachable(%never: tensor<4xi32>):
  %own = tensor.insert %x into %never[%i] : tensor<4xi32>
  %choice = arith.select %hangs, %own, %never : tensor<4xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %part = linalg.fill ins(%x : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %whole = tensor.insert_slice %part into %never[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  cf.cond_br %hangs, ^unreachable(%own : tensor<4xi32>), ^also_unreachable
^also_unreachable:
  cf.cond_br %hangs, ^exit(%choice : tensor<4xi32>), ^exit(%whole : tensor<4xi32>)
^exit(%last: tensor<4xi32>):
  %y = tensor.extract %last[%i] : tensor<4xi32>
  return %y : i32
}

func.func @main() {
  %seven = arith.constant 7 : i32
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %y = call @f(%seven, %c1, %false) : (i32, index, i1) -> i32
  vector.print %y : i32
  return
}
