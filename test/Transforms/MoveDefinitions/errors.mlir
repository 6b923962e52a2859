// RUN: %mlir_opt %s --split-input-file --transform-interpreter --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    %p = arith.addi %x, %x {point} : i32
    // expected-note @below {{payload op}}
    %a = memref.load %m[] : memref<i32>
    %b = arith.addi %a, %a {moved} : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{'memref.load' has side effects}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    // expected-note @below {{payload op}}
    %p = arith.addi %x, %x {point} : i32
    %b = arith.addi %p, %p {moved} : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{is the op that they should precede}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    %p = arith.addi %x, %x {point} : i32
    scf.if %go {
      // expected-note @below {{payload op}}
      %b = arith.divsi %x, %x {moved} : i32
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{may be undefined outside its guard}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    %p = arith.addi %x, %x {point} : i32
    cf.assert %go, "zero"
    // expected-note @below {{payload op}}
    %b = arith.divsi %x, %x {moved} : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{may be undefined before the side effects that precede it}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    scf.if %go {
      %p = arith.addi %x, %x {point} : i32
    }
    // expected-note @below {{payload op}}
    %b = arith.muli %x, %x {moved} : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{is not always preceded by that op}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    %p = arith.addi %x, %x {point} : i32
    // expected-note @below {{payload op}}
    scf.for %i = %x to %x step %x : i32 {
      %b = arith.muli %i, %x {moved} : i32
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{defines a needed block argument too late}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32, %go: i1, %m: memref<i32>) {
    %b = arith.muli %x, %x {moved} : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{expected exactly one op to move the definitions before, got 0}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{payload op}}
module attributes {transform.with_named_sequence} {
  %one = arith.constant 1 : i32
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{cannot move definitions before the top-level op; name an op in a function}}
    transform.hone.move_definitions %value before %root : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f() {
    // expected-note @below {{payload op}}
    %r = scf.execute_region -> i32 {
      %one = arith.constant {point} 1 : i32
      scf.yield %one : i32
    } {moved}
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{'scf.execute_region' holds the op that they should precede}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f() {
    return {point}
  }
  func.func @g() {
    // expected-note @below {{payload op}}
    %one = arith.constant {moved} 1 : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{'arith.constant' is in another function}}
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.yield
  }
}
