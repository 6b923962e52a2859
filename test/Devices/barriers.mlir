// Each kernel is right in all orders of threads, and wrong without any one of its barriers.
// RUN: split-file %s %t
// RUN: %simulate_kernel %t/same-thread.mlir
// RUN: %simulate_kernel %t/one-for-two.mlir
// RUN: %simulate_kernel %t/arena-reuse.mlir
// RUN: %simulate_kernel %t/loop-start.mlir
// RUN: %simulate_kernel %t/zero-trip.mlir
// RUN: %simulate_kernel %t/rotating.mlir
// RUN: %simulate_kernel %t/global.mlir
// RUN: %simulate_kernel %t/other-mapping.mlir
// RUN: %simulate_kernel %t/overlapping-tiles.mlir
// RUN: %simulate_kernel %t/warp-fission.mlir
// RUN: %simulate_kernel %t/two-splits.mlir
// RUN: %simulate_kernel %t/tree-reduction.mlir --reference %t/tree-reduction-reference.mlir
// RUN: %simulate_kernel %t/branches.mlir --reference %t/branches-reference.mlir

//--- same-thread.mlir
// Each thread reads only what it wrote, also in the next iteration.
// barriers: 0
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %a = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.for %k = %c0 to %c3 step %c1 {
      scf.forall (%i) in (64) {
        %x = memref.load %a[%i] : !shared
        %y = arith.addf %x, %x : f32
        memref.store %y, %a[%i] : !shared
      } {mapping = [#gpu.thread<linear_dim_0>]}
    }
    scf.forall (%i) in (64) {
      %x = memref.load %a[%i] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- one-for-two.mlir
// One barrier orders two conflicts.
// barriers: 1
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %b[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %a[%j] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %b[%j] : !shared
      %y = memref.load %output[%i] : !row
      %sum = arith.addf %x, %y : f32
      memref.store %sum, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- arena-reuse.mlir
// The second buffer takes the bytes of the first, which slower threads may still read.
// barriers: 3
// at least: 1 memref<256xi8
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %a[%j] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %b = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %output[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %b[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %b[%j] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- loop-start.mlir
// The barrier between iterations starts the body, where it also follows the write before the loop.
// barriers: 2
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.for %k = %c0 to %c3 step %c1 {
      scf.forall (%i) in (64) {
        %j = affine.apply #reversed(%i)
        %x = memref.load %a[%j] : !shared
        %y = arith.addf %x, %x : f32
        memref.store %y, %b[%i] : !shared
      } {mapping = [#gpu.thread<linear_dim_0>]}
      scf.forall (%i) in (64) {
        %j = affine.apply #reversed(%i)
        %x = memref.load %b[%j] : !shared
        %y = arith.addf %x, %x : f32
        memref.store %y, %a[%i] : !shared
      } {mapping = [#gpu.thread<linear_dim_0>]}
    }
    scf.forall (%i) in (64) {
      %x = memref.load %a[%i] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- zero-trip.mlir
// The barriers in a loop that may not run do not order the ops around it.
// barriers: 3
// may have spare barriers
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.for %k = %c0 to %block step %c1 {
      scf.forall (%i) in (64) {
        %x = memref.load %output[%i] : !row
        %y = arith.addf %x, %x : f32
        memref.store %y, %b[%i] : !shared
      } {mapping = [#gpu.thread<linear_dim_0>]}
      scf.forall (%i) in (64) {
        %j = affine.apply #reversed(%i)
        %x = memref.load %b[%j] : !shared
        %y = arith.addf %x, %x : f32
        memref.store %y, %output[%i] : !row
      } {mapping = [#gpu.thread<linear_dim_0>]}
    }
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %a[%j] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- rotating.mlir
// Two buffers that a loop swaps are disjoint in each iteration.
// barriers: 1
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %last:2 = scf.for %k = %c0 to %c3 step %c1 iter_args(%current = %a, %next = %b) -> (!shared, !shared) {
      scf.forall (%i) in (64) {
        %x = memref.load %output[%i] : !row
        %y = arith.addf %x, %x : f32
        memref.store %y, %next[%i] : !shared
      } {mapping = [#gpu.thread<linear_dim_0>]}
      scf.forall (%i) in (64) {
        %j = affine.apply #reversed(%i)
        %x = memref.load %current[%j] : !shared
        %y = arith.addf %x, %x : f32
        memref.store %y, %output[%i] : !row
      } {mapping = [#gpu.thread<linear_dim_0>]}
      scf.yield %next, %current : !shared, !shared
    }
  } {mapping = [#gpu.block<x>]}
  return
}

//--- global.mlir
// Threads exchange elements through an argument.
// barriers: 2
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %output[%j] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %x = memref.load %a[%i] : !shared
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- other-mapping.mlir
// Equal indices belong to other threads under another mapping.
// barriers: 1
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !shared
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%p, %q) in (8, 8) {
      %i = affine.apply affine_map<(p, q) -> (p * 8 + q)>(%p, %q)
      %x = memref.load %a[%i] : !shared
      memref.store %x, %output[%i] : !row
    } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- overlapping-tiles.mlir
// A window reaches the tile of the next thread.
// barriers: 1
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
    scf.forall (%i) in (32) {
      %first = affine.apply affine_map<(i) -> (i * 2)>(%i)
      %pair = vector.load %input[%first] : !row, vector<2xf32>
      vector.store %pair, %a[%first] : !shared, vector<2xf32>
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (32) {
      %first = affine.apply affine_map<(i) -> (i * 2)>(%i)
      %zero = arith.constant 0.0 : f32
      %window = vector.transfer_read %a[%first], %zero : !shared, vector<3xf32>
      %x = vector.extract %window[2] : f32 from vector<3xf32>
      memref.store %x, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- warp-fission.mlir
// Lanes exchange elements through a buffer of their warp, whose loop is split. The block has a spare warp.
// block size: 32 3 1
// barriers: 1
// at least: 2 #gpu.warp
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    scf.forall (%warp) in (2) {
      %buffer = memref.alloc() : memref<32xf32>
      scf.forall (%lane) in (32) {
        %i = affine.apply affine_map<(warp, lane) -> (warp * 32 + lane)>(%warp, %lane)
        %x = memref.load %input[%i] : !row
        memref.store %x, %buffer[%lane] : memref<32xf32>
      } {mapping = [#gpu.lane<linear_dim_0>]}
      scf.forall (%lane) in (32) {
        %i = affine.apply affine_map<(warp, lane) -> (warp * 32 + lane)>(%warp, %lane)
        %j = affine.apply affine_map<(lane) -> (31 - lane)>(%lane)
        %x = memref.load %buffer[%j] : memref<32xf32>
        memref.store %x, %output[%i] : !row
      } {mapping = [#gpu.lane<linear_dim_0>]}
    } {mapping = [#gpu.warp<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- two-splits.mlir
// An index that only the last part needs is computed where the first part ends.
// steps: insert_barriers
// barriers: 2
!row = memref<64xf32>
func.func @kernel(%first: !row, %second: !row) {
  %c31 = arith.constant 31 : index
  scf.forall (%block) in (1) {
    scf.forall (%warp) in (1) {
      scf.forall (%lane) in (32) {
        %i = affine.apply affine_map<(lane)[last] -> (last - lane)>(%lane)[%c31]
        %x = memref.load %first[%i] : !row
        memref.store %x, %second[%lane] : !row
      } {mapping = [#gpu.lane<linear_dim_0>]}
      %last = arith.addi %c31, %warp : index
      scf.forall (%lane) in (32) {
        %i = affine.apply affine_map<(lane)[last] -> (last - lane)>(%lane)[%c31]
        %x = memref.load %second[%i] : !row
        %y = arith.addf %x, %x : f32
        memref.store %y, %first[%lane] : !row
      } {mapping = [#gpu.lane<linear_dim_0>]}
      scf.forall (%lane) in (32) {
        %i = arith.subi %last, %lane : index
        %x = memref.load %first[%i] : !row
        memref.store %x, %second[%lane] : !row
      } {mapping = [#gpu.lane<linear_dim_0>]}
    } {mapping = [#gpu.warp<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- tree-reduction.mlir
// A kernel that is written for one thread gets its barrier outside the divergent conditional.
// barriers: 2
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row, %output: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %a = memref.alloc() : !shared
    %element = memref.load %input[%x] : !row
    memref.store %element, %a[%x] : !shared
    %c6 = arith.constant 6 : index
    %c32 = arith.constant 32 : index
    scf.for %round = %c0 to %c6 step %c1 {
      %distance = arith.shrui %c32, %round : index
      %is_active = arith.cmpi ult, %x, %distance : index
      scf.if %is_active {
        %other = arith.addi %x, %distance : index
        %lhs = memref.load %a[%x] : !shared
        %rhs = memref.load %a[%other] : !shared
        %sum = arith.addf %lhs, %rhs : f32
        memref.store %sum, %a[%x] : !shared
      }
    }
    %total = memref.load %a[%c0] : !shared
    memref.store %total, %output[%x] : !row
    gpu.terminator
  }
  return
}

//--- tree-reduction-reference.mlir
!row = memref<64xf32>
func.func @reference(%input: !row, %output: !row) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %elements = vector.transfer_read %input[%c0], %zero : !row, vector<64xf32>
  %total = vector.reduction <add>, %elements : vector<64xf32> into f32
  linalg.fill ins(%total : f32) outs(%output : !row)
  return
}

//--- branches.mlir
// A loop of blocks gets its barriers too.
// barriers: 2
!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
#reversed = affine_map<(i) -> (63 - i)>
memref.global "private" @buffer : !shared = uninitialized
func.func @kernel(%input: !row, %output: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %a = memref.get_global @buffer : !shared
    %j = affine.apply #reversed(%x)
    %first = memref.load %input[%x] : !row
    cf.br ^loop(%c0, %first : index, f32)
  ^loop(%k: index, %value: f32):
    memref.store %value, %a[%x] : !shared
    %other = memref.load %a[%j] : !shared
    %next = arith.addf %other, %other : f32
    %is_first = arith.cmpi eq, %k, %c0 : index
    cf.cond_br %is_first, ^loop(%c1, %next : index, f32), ^exit
  ^exit:
    memref.store %next, %output[%x] : !row
    gpu.terminator
  }
  return
}

//--- branches-reference.mlir
!row = memref<64xf32>
func.func @reference(%input: !row, %output: !row) {
  linalg.add ins(%input, %input : !row, !row) outs(%output : !row)
  linalg.add ins(%output, %output : !row, !row) outs(%output : !row)
  return
}
