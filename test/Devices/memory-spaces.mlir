// Buffers move to private or workgroup memory, and the kernels still give the right results.
// RUN: split-file %s %t
// RUN: %simulate_kernel %t/private.mlir
// RUN: %simulate_kernel %t/chosen.mlir
// RUN: %simulate_kernel %t/cast.mlir
// RUN: %simulate_kernel %t/alloca.mlir
// RUN: %simulate_kernel %t/chosen-private.mlir

//--- private.mlir
// The buffer of one thread is private, and takes the bytes of its largest size.
// at least: 1 alloca.*memref<8xi8, #gpu.address_space<private>>
// at most: 0 workgroup
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    scf.forall (%i) in (64) {
      %size = affine.min affine_map<(i) -> (i + 1, 2)>(%i)
      %buffer = memref.alloc(%size) : memref<?xf32>
      %x = memref.load %input[%i] : !row
      linalg.fill ins(%x : f32) outs(%buffer : memref<?xf32>)
      linalg.square ins(%buffer : memref<?xf32>) outs(%buffer : memref<?xf32>)
      %y = memref.load %buffer[%c0] : memref<?xf32>
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- chosen.mlir
// Workgroup memory that the schedule chose for one thread stays, with a part for each.
// at least: 1 memref.global.*workgroup
// at most: 0 <private>
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    scf.forall (%i) in (64) {
      %buffer = memref.alloc() : memref<2xf32, #gpu.address_space<workgroup>>
      %x = memref.load %input[%i] : !row
      linalg.fill ins(%x : f32) outs(%buffer : memref<2xf32, #gpu.address_space<workgroup>>)
      linalg.square ins(%buffer : memref<2xf32, #gpu.address_space<workgroup>>) outs(%buffer : memref<2xf32, #gpu.address_space<workgroup>>)
      %y = memref.load %buffer[%c0] : memref<2xf32, #gpu.address_space<workgroup>>
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- cast.mlir
// A value that may be a temporary or an argument gets a generic pointer.
// max shared bytes: 256
// at least: 1 memory_space_cast
// barriers: 1
!row = memref<64xf32>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %a = memref.alloc() : !row
    %is_first = arith.cmpi eq, %block, %c0 : index
    %source = arith.select %is_first, %a, %input : !row
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %source[%j] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- alloca.mlir
// A stack buffer that threads share is in workgroup memory.
// max shared bytes: 256
// at most: 0 alloca
!row = memref<64xf32>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloca() : !row
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %a[%j] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}

//--- chosen-private.mlir
// Private memory may span several loops if each thread keeps to its own elements.
// barriers: 0
// at most: 0 workgroup
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : memref<64xf32, #gpu.address_space<private>>
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : memref<64xf32, #gpu.address_space<private>>
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %x = memref.load %a[%i] : memref<64xf32, #gpu.address_space<private>>
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
