// RUN: %check_rewrite %s

// An update in place must show neither too early, nor in a tensor that was loaded before.

!pair = tensor<2xi32>
ml_program.global private mutable @state(dense<0> : !pair) : !pair

func.func private @print(%x: !pair) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %x[%c0], %zero : !pair, vector<2xi32>
  vector.print %vector : vector<2xi32>
  return
}

func.func private @print_state() {
  %state = ml_program.global_load @state : !pair
  func.call @print(%state) : (!pair) -> ()
  return
}

func.func private @read_before_store(%value: i32) {
  %c0 = arith.constant 0 : index
  %state = ml_program.global_load @state : !pair
  %new = tensor.insert %value into %state[%c0] : !pair
  func.call @print_state() : () -> ()
  ml_program.global_store @state = %new : !pair
  return
}

func.func private @update_after_store(%value: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %state = ml_program.global_load @state : !pair
  %new = tensor.insert %value into %state[%c0] : !pair
  ml_program.global_store @state = %new : !pair
  %local = tensor.insert %value into %new[%c1] : !pair
  func.call @print(%local) : (!pair) -> ()
  return
}

func.func private @write_buffer_after_store(%value: i32) {
  %c1 = arith.constant 1 : index
  %state = ml_program.global_load @state : !pair
  %buffer = bufferization.to_buffer %state : !pair to memref<2xi32>
  %view = bufferization.to_tensor %buffer restrict : memref<2xi32> to !pair
  ml_program.global_store @state = %view : !pair
  memref.store %value, %buffer[%c1] : memref<2xi32>
  %element = memref.load %buffer[%c1] : memref<2xi32>
  vector.print %element : i32
  return
}

func.func private @load_twice(%value: i32) {
  %c0 = arith.constant 0 : index
  %old = ml_program.global_load @state : !pair
  %state = ml_program.global_load @state : !pair
  %new = tensor.insert %value into %state[%c0] : !pair
  func.call @print(%old) : (!pair) -> ()
  ml_program.global_store @state = %new : !pair
  return
}

func.func private @read_argument(%old: !pair, %value: i32) {
  %c0 = arith.constant 0 : index
  %state = ml_program.global_load @state : !pair
  %new = tensor.insert %value into %state[%c0] : !pair
  func.call @print(%old) : (!pair) -> ()
  ml_program.global_store @state = %new : !pair
  return
}

func.func private @store_conditionally(%value: i32, %flag: i1) {
  %c0 = arith.constant 0 : index
  %state = ml_program.global_load @state : !pair
  %new = tensor.insert %value into %state[%c0] : !pair
  scf.if %flag {
    ml_program.global_store @state = %new : !pair
  }
  return
}

func.func private @update_in_loop(%value: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %old = ml_program.global_load @state : !pair
  scf.for %i = %c0 to %c2 step %c1 {
    func.call @print(%old) : (!pair) -> ()
    %state = ml_program.global_load @state : !pair
    %new = tensor.insert %value into %state[%c0] : !pair
    ml_program.global_store @state = %new : !pair
  }
  return
}

func.func @main() {
  %false = arith.constant false
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  // prints: ( 0, 0 )
  func.call @read_before_store(%one) : (i32) -> ()
  // prints: ( 2, 2 )
  func.call @update_after_store(%two) : (i32) -> ()
  // prints: 3
  func.call @write_buffer_after_store(%three) : (i32) -> ()
  // prints: ( 2, 0 )
  func.call @load_twice(%three) : (i32) -> ()
  // prints: ( 3, 0 )
  %old = ml_program.global_load @state : !pair
  func.call @read_argument(%old, %four) : (!pair, i32) -> ()
  func.call @store_conditionally(%one, %false) : (i32, i1) -> ()
  // prints: ( 4, 0 )
  // prints: ( 4, 0 )
  func.call @update_in_loop(%two) : (i32) -> ()
  // prints: ( 2, 0 )
  func.call @print_state() : () -> ()
  return
}
