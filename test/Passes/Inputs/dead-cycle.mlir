func.func @f(%n: index, %m: memref<?xindex>) {
  %c1 = arith.constant 1 : index
  %unused = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %c1) -> index {
    memref.store %i, %m[%i] : memref<?xindex>
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  return
}
