// RUN: %check_rewrite %s | FileCheck %s

// Upstream's pipeliner carries six values, among them two equal loads and an unused product.
// CHECK-LABEL: func @f
// CHECK: %{{.*}}:4 = scf.for
// CHECK: vector.transfer_read
// CHECK-NOT: vector.transfer_read
// CHECK: scf.yield
func.func @f(%data: memref<8xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant 1 : i32
  %result:2 = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %one, %unused = %one) -> (i32, i32) {
    %vector = vector.transfer_read %data[%i], %one {in_bounds = [true]} : memref<8xi32>, vector<1xi32>
    %again = vector.transfer_read %data[%i], %one {in_bounds = [true]} : memref<8xi32>, vector<1xi32>
    %product = arith.muli %vector, %again : vector<1xi32>
    %square = vector.extract %product[0] : i32 from vector<1xi32>
    %next = arith.addi %sum, %square : i32
    %stale = arith.muli %unused, %square : i32
    scf.yield %next, %stale : i32, i32
  }
  return %result#0 : i32
}

memref.global "private" constant @data : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>

// prints: 205
func.func @main() {
  %data = memref.get_global @data : memref<8xi32>
  %sum = call @f(%data) : (memref<8xi32>) -> i32
  vector.print %sum : i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_clean_up_pipelining(!transform.any_op {transform.readonly})

  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %module : (!transform.any_op) -> !transform.op<"scf.for">
    %pipelined = transform.loop.pipeline %loop {iteration_interval = 1, read_latency = 1} : (!transform.op<"scf.for">) -> !transform.any_op
    %before = transform.hone.measure carried_values in %module : (!transform.any_op) -> !transform.param<i64>
    %six = transform.param.constant 6 : i64 -> !transform.param<i64>
    transform.match.param.cmpi eq %before, %six : !transform.param<i64>
    transform.include @hone_clean_up_pipelining failures(propagate) (%module) : (!transform.any_op) -> ()
    transform.yield
  }
}
