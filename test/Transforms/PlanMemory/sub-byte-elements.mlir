// RUN: %check_rewrite %s | FileCheck %s

// The lowering to LLVM gives each scalar a byte, and packs the lanes of a vector: 8 + 8 + 2 * 4 bytes.
// steps: plan_memory
// prints: 5
// prints: 1
// prints: -3
// CHECK: hone.arena} : memref<24xi8>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %five = arith.constant 5 : i4
  %true = arith.constant true
  %lanes = arith.constant dense<-3> : vector<8xi4>
  %nibbles = memref.alloc() {alignment = 1} : memref<8xi4>
  %flags = memref.alloc() {alignment = 1} : memref<8xi1>
  %vectors = memref.alloc() {alignment = 1} : memref<2xvector<8xi4>>
  linalg.fill ins(%five : i4) outs(%nibbles : memref<8xi4>)
  linalg.fill ins(%true : i1) outs(%flags : memref<8xi1>)
  memref.store %lanes, %vectors[%c1] : memref<2xvector<8xi4>>
  %nibble = memref.load %nibbles[%c7] : memref<8xi4>
  %flag = memref.load %flags[%c7] : memref<8xi1>
  %vector = memref.load %vectors[%c1] : memref<2xvector<8xi4>>
  %lane = vector.extract %vector[7] : i4 from vector<8xi4>
  vector.print %nibble : i4
  vector.print %flag : i1
  vector.print %lane : i4
  memref.dealloc %nibbles : memref<8xi4>
  memref.dealloc %flags : memref<8xi1>
  memref.dealloc %vectors : memref<2xvector<8xi4>>
  return
}
