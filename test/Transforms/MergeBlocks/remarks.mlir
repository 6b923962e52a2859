// RUN: hone-opt %s --hone-merge-blocks="exclude-ops=vector.print max-new-arguments=2" --remarks-filter=hone \
// RUN:   --mlir-print-op-on-diagnostic=false -o %t 2>&1 | FileCheck %s

func.func private @use(i32)
func.func private @use_three(i32, i32, i32)

// CHECK-DAG: Function=excluded_op | Op=vector.print, Reason="block not merged with its equivalent blocks: it holds an excluded op"
func.func @excluded_op(%condition: i1, %x: i32) {
  cf.cond_br %condition, ^left, ^right
^left:
  vector.print %x : i32
  return
^right:
  vector.print %x : i32
  return
}

// CHECK-DAG: Function=argument_limit | {{.*}}: the merged block would gain more arguments than max_new_arguments allows"
func.func @argument_limit(%condition: i1, %x: i32, %y: i32, %z: i32) {
  cf.cond_br %condition, ^left, ^right
^left:
  call @use_three(%x, %y, %z) : (i32, i32, i32) -> ()
  return
^right:
  call @use_three(%y, %z, %x) : (i32, i32, i32) -> ()
  return
}

// CHECK-DAG: Function=unprofitable | {{.*}}: the merge would add at least as many arguments as it saves ops"
func.func @unprofitable(%condition: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %condition, ^left, ^right
^left:
  return %x : i32
^right:
  return %y : i32
}

// CHECK-DAG: Function=external_use | {{.*}}: a block that does not merge uses its values"
func.func @external_use(%condition: i1, %x: i32) {
  cf.br ^first
^first:
  %a = arith.addi %x, %x : i32
  cf.cond_br %condition, ^second, ^exit
^second:
  %b = arith.addi %x, %x : i32
  cf.cond_br %condition, ^second, ^exit
^exit:
  call @use(%a) : (i32) -> ()
  return
}

// CHECK-DAG: Function=distinct_successors | {{.*}}: it leads to a block that does not merge"
func.func @distinct_successors(%condition: i1, %x: i32) {
  cf.cond_br %condition, ^left, ^right
^left:
  call @use(%x) : (i32) -> ()
  cf.cond_br %condition, ^left, ^left_exit
^right:
  call @use(%x) : (i32) -> ()
  cf.cond_br %condition, ^right, ^right_exit
^left_exit:
  vector.print %x : i32
  return
^right_exit:
  vector.print %x : i32
  return
}

// CHECK-DAG: Function=mismatched_values | {{.*}}: its successors need values that do not correspond"
func.func @mismatched_values(%condition: i1, %x: i32) -> i32 {
  cf.cond_br %condition, ^left, ^right
^left:
  %a:2 = arith.mulsi_extended %x, %x : i32
  cf.br ^left_exit
^right:
  %b:2 = arith.mulsi_extended %x, %x : i32
  cf.br ^right_exit
^left_exit:
  return %a#0 : i32
^right_exit:
  return %b#1 : i32
}

// An LLVM branch cannot forward an index.
// CHECK-DAG: Function=incompatible_type | {{.*}}: a predecessor cannot pass an operand that differs"
func.func @incompatible_type(%condition: i1, %x: index, %y: index) -> index {
  llvm.cond_br %condition, ^left, ^right
^left:
  %a = arith.addi %x, %x : index
  return %a : index
^right:
  %b = arith.addi %y, %y : index
  return %b : index
}
