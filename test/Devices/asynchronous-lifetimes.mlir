// RUN: %check_rewrite %s insert_deallocs --no-run | FileCheck %s

!buffer = memref<64xf32>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @read(%buffer: !buffer) kernel {
      %x = gpu.thread_id x
      %element = memref.load %buffer[%x] : !buffer
      gpu.return
    }
    gpu.func @keep(%buffer: !buffer, %table: memref<!buffer>) kernel {
      memref.store %buffer, %table[] : memref<!buffer>
      gpu.return
    }
  }

  // CHECK-LABEL: @asynchronous_launch
  // CHECK:       gpu.wait [
  // CHECK-NEXT:  gpu.wait async
  // CHECK-NEXT:  gpu.dealloc async
  // CHECK-NEXT:  gpu.wait [
  func.func @asynchronous_launch(%n: index) {
    %stream = gpu.wait async
    %buffer, %allocated = gpu.alloc async [%stream] () : !buffer
    %launched = gpu.launch_func async [%allocated] @kernels::@read blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%buffer : !buffer)
    gpu.wait [%launched]
    return
  }

  // CHECK-LABEL: @kernel_keeps_argument
  // CHECK-NOT:   dealloc
  func.func @kernel_keeps_argument(%n: index, %table: memref<!buffer>) {
    %buffer = gpu.alloc () : !buffer
    gpu.launch_func @kernels::@keep blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%buffer : !buffer, %table : memref<!buffer>)
    return
  }

  // CHECK-LABEL: @launch_on_stream
  // CHECK-NOT:   dealloc
  func.func @launch_on_stream(%n: index, %stream: !llvm.ptr) {
    %buffer = gpu.alloc () : !buffer
    gpu.launch_func <%stream : !llvm.ptr> @kernels::@read blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%buffer : !buffer)
    return
  }

  // CHECK-LABEL: @token_chain_in_loop
  // CHECK:       gpu.wait [
  // CHECK-NEXT:  memref.dealloc
  func.func @token_chain_in_loop(%n: index, %step: index, %input: !buffer) {
    %buffer = memref.alloc() : !buffer
    %stream = gpu.wait async
    %last = scf.for %i = %step to %n step %step iter_args(%token = %stream) -> !gpu.async.token {
      %next = gpu.memcpy async [%token] %buffer, %input : !buffer, !buffer
      scf.yield %next : !gpu.async.token
    }
    gpu.wait [%last]
    return
  }

  // CHECK-LABEL: @task
  // CHECK:       omp.taskwait
  // CHECK-NEXT:  memref.dealloc
  func.func @task(%input: !buffer) {
    %buffer = memref.alloc() : !buffer
    omp.task {
      memref.copy %input, %buffer : !buffer to !buffer
      omp.terminator
    }
    omp.taskwait
    return
  }

  // A wait does not cover the children of child tasks.
  // CHECK-LABEL: @nested_task
  // CHECK-NOT:   dealloc
  func.func @nested_task(%input: !buffer) {
    %buffer = memref.alloc() : !buffer
    omp.task {
      omp.task {
        memref.copy %input, %buffer : !buffer to !buffer
        omp.terminator
      }
      omp.terminator
    }
    omp.taskwait
    return
  }

  // The wait covers only the copy of the last iteration.
  // CHECK-LABEL: @dropped_tokens
  // CHECK-NOT:   dealloc
  func.func @dropped_tokens(%n: index, %step: index, %input: !buffer) {
    %buffer = memref.alloc() : !buffer
    %stream = gpu.wait async
    %last = scf.for %i = %step to %n step %step iter_args(%token = %stream) -> !gpu.async.token {
      %other_stream = gpu.wait async
      %next = gpu.memcpy async [%other_stream] %buffer, %input : !buffer, !buffer
      scf.yield %next : !gpu.async.token
    }
    gpu.wait [%last]
    return
  }

  // The buffer of an iteration is still in use when that iteration ends.
  // CHECK-LABEL: @buffer_in_loop
  // CHECK-NOT:   dealloc
  func.func @buffer_in_loop(%n: index, %step: index, %input: !buffer) {
    %stream = gpu.wait async
    %last = scf.for %i = %step to %n step %step iter_args(%token = %stream) -> !gpu.async.token {
      %buffer = memref.alloc() : !buffer
      %next = gpu.memcpy async [%token] %buffer, %input : !buffer, !buffer
      scf.yield %next : !gpu.async.token
    }
    gpu.wait [%last]
    return
  }
}
