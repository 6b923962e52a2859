// RUN: %check_rewrite %s

// The number of address comparisons for 36 conditional layers must be linear in the layer count.
// at most: 80 extract_aligned_pointer_as_index
func.func @step(%mask: memref<?xi1>, %x: tensor<4xi32>) -> tensor<4xi32> {
  %a0 = arith.addi %x, %x : tensor<4xi32>
  %c0 = affine.load %mask[0] : memref<?xi1>
  %a1 = scf.if %c0 -> tensor<4xi32> { %b = arith.muli %a0, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a0 : tensor<4xi32> }
  %c1 = affine.load %mask[1] : memref<?xi1>
  %a2 = scf.if %c1 -> tensor<4xi32> { %b = arith.muli %a1, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a1 : tensor<4xi32> }
  %c2 = affine.load %mask[2] : memref<?xi1>
  %a3 = scf.if %c2 -> tensor<4xi32> { %b = arith.muli %a2, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a2 : tensor<4xi32> }
  %c3 = affine.load %mask[3] : memref<?xi1>
  %a4 = scf.if %c3 -> tensor<4xi32> { %b = arith.muli %a3, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a3 : tensor<4xi32> }
  %c4 = affine.load %mask[4] : memref<?xi1>
  %a5 = scf.if %c4 -> tensor<4xi32> { %b = arith.muli %a4, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a4 : tensor<4xi32> }
  %c5 = affine.load %mask[5] : memref<?xi1>
  %a6 = scf.if %c5 -> tensor<4xi32> { %b = arith.muli %a5, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a5 : tensor<4xi32> }
  %c6 = affine.load %mask[6] : memref<?xi1>
  %a7 = scf.if %c6 -> tensor<4xi32> { %b = arith.muli %a6, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a6 : tensor<4xi32> }
  %c7 = affine.load %mask[7] : memref<?xi1>
  %a8 = scf.if %c7 -> tensor<4xi32> { %b = arith.muli %a7, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a7 : tensor<4xi32> }
  %c8 = affine.load %mask[8] : memref<?xi1>
  %a9 = scf.if %c8 -> tensor<4xi32> { %b = arith.muli %a8, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a8 : tensor<4xi32> }
  %c9 = affine.load %mask[9] : memref<?xi1>
  %a10 = scf.if %c9 -> tensor<4xi32> { %b = arith.muli %a9, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a9 : tensor<4xi32> }
  %c10 = affine.load %mask[10] : memref<?xi1>
  %a11 = scf.if %c10 -> tensor<4xi32> { %b = arith.muli %a10, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a10 : tensor<4xi32> }
  %c11 = affine.load %mask[11] : memref<?xi1>
  %a12 = scf.if %c11 -> tensor<4xi32> { %b = arith.muli %a11, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a11 : tensor<4xi32> }
  %c12 = affine.load %mask[12] : memref<?xi1>
  %a13 = scf.if %c12 -> tensor<4xi32> { %b = arith.muli %a12, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a12 : tensor<4xi32> }
  %c13 = affine.load %mask[13] : memref<?xi1>
  %a14 = scf.if %c13 -> tensor<4xi32> { %b = arith.muli %a13, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a13 : tensor<4xi32> }
  %c14 = affine.load %mask[14] : memref<?xi1>
  %a15 = scf.if %c14 -> tensor<4xi32> { %b = arith.muli %a14, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a14 : tensor<4xi32> }
  %c15 = affine.load %mask[15] : memref<?xi1>
  %a16 = scf.if %c15 -> tensor<4xi32> { %b = arith.muli %a15, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a15 : tensor<4xi32> }
  %c16 = affine.load %mask[16] : memref<?xi1>
  %a17 = scf.if %c16 -> tensor<4xi32> { %b = arith.muli %a16, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a16 : tensor<4xi32> }
  %c17 = affine.load %mask[17] : memref<?xi1>
  %a18 = scf.if %c17 -> tensor<4xi32> { %b = arith.muli %a17, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a17 : tensor<4xi32> }
  %c18 = affine.load %mask[18] : memref<?xi1>
  %a19 = scf.if %c18 -> tensor<4xi32> { %b = arith.muli %a18, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a18 : tensor<4xi32> }
  %c19 = affine.load %mask[19] : memref<?xi1>
  %a20 = scf.if %c19 -> tensor<4xi32> { %b = arith.muli %a19, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a19 : tensor<4xi32> }
  %c20 = affine.load %mask[20] : memref<?xi1>
  %a21 = scf.if %c20 -> tensor<4xi32> { %b = arith.muli %a20, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a20 : tensor<4xi32> }
  %c21 = affine.load %mask[21] : memref<?xi1>
  %a22 = scf.if %c21 -> tensor<4xi32> { %b = arith.muli %a21, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a21 : tensor<4xi32> }
  %c22 = affine.load %mask[22] : memref<?xi1>
  %a23 = scf.if %c22 -> tensor<4xi32> { %b = arith.muli %a22, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a22 : tensor<4xi32> }
  %c23 = affine.load %mask[23] : memref<?xi1>
  %a24 = scf.if %c23 -> tensor<4xi32> { %b = arith.muli %a23, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a23 : tensor<4xi32> }
  %c24 = affine.load %mask[24] : memref<?xi1>
  %a25 = scf.if %c24 -> tensor<4xi32> { %b = arith.muli %a24, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a24 : tensor<4xi32> }
  %c25 = affine.load %mask[25] : memref<?xi1>
  %a26 = scf.if %c25 -> tensor<4xi32> { %b = arith.muli %a25, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a25 : tensor<4xi32> }
  %c26 = affine.load %mask[26] : memref<?xi1>
  %a27 = scf.if %c26 -> tensor<4xi32> { %b = arith.muli %a26, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a26 : tensor<4xi32> }
  %c27 = affine.load %mask[27] : memref<?xi1>
  %a28 = scf.if %c27 -> tensor<4xi32> { %b = arith.muli %a27, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a27 : tensor<4xi32> }
  %c28 = affine.load %mask[28] : memref<?xi1>
  %a29 = scf.if %c28 -> tensor<4xi32> { %b = arith.muli %a28, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a28 : tensor<4xi32> }
  %c29 = affine.load %mask[29] : memref<?xi1>
  %a30 = scf.if %c29 -> tensor<4xi32> { %b = arith.muli %a29, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a29 : tensor<4xi32> }
  %c30 = affine.load %mask[30] : memref<?xi1>
  %a31 = scf.if %c30 -> tensor<4xi32> { %b = arith.muli %a30, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a30 : tensor<4xi32> }
  %c31 = affine.load %mask[31] : memref<?xi1>
  %a32 = scf.if %c31 -> tensor<4xi32> { %b = arith.muli %a31, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a31 : tensor<4xi32> }
  %c32 = affine.load %mask[32] : memref<?xi1>
  %a33 = scf.if %c32 -> tensor<4xi32> { %b = arith.muli %a32, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a32 : tensor<4xi32> }
  %c33 = affine.load %mask[33] : memref<?xi1>
  %a34 = scf.if %c33 -> tensor<4xi32> { %b = arith.muli %a33, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a33 : tensor<4xi32> }
  %c34 = affine.load %mask[34] : memref<?xi1>
  %a35 = scf.if %c34 -> tensor<4xi32> { %b = arith.muli %a34, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a34 : tensor<4xi32> }
  %c35 = affine.load %mask[35] : memref<?xi1>
  %a36 = scf.if %c35 -> tensor<4xi32> { %b = arith.muli %a35, %x : tensor<4xi32> scf.yield %b : tensor<4xi32> } else { scf.yield %a35 : tensor<4xi32> }
  %g36 = arith.addi %a36, %x : tensor<4xi32>
  %g35 = arith.muli %g36, %a35 : tensor<4xi32>
  %g34 = arith.muli %g35, %a34 : tensor<4xi32>
  %g33 = arith.muli %g34, %a33 : tensor<4xi32>
  %g32 = arith.muli %g33, %a32 : tensor<4xi32>
  %g31 = arith.muli %g32, %a31 : tensor<4xi32>
  %g30 = arith.muli %g31, %a30 : tensor<4xi32>
  %g29 = arith.muli %g30, %a29 : tensor<4xi32>
  %g28 = arith.muli %g29, %a28 : tensor<4xi32>
  %g27 = arith.muli %g28, %a27 : tensor<4xi32>
  %g26 = arith.muli %g27, %a26 : tensor<4xi32>
  %g25 = arith.muli %g26, %a25 : tensor<4xi32>
  %g24 = arith.muli %g25, %a24 : tensor<4xi32>
  %g23 = arith.muli %g24, %a23 : tensor<4xi32>
  %g22 = arith.muli %g23, %a22 : tensor<4xi32>
  %g21 = arith.muli %g22, %a21 : tensor<4xi32>
  %g20 = arith.muli %g21, %a20 : tensor<4xi32>
  %g19 = arith.muli %g20, %a19 : tensor<4xi32>
  %g18 = arith.muli %g19, %a18 : tensor<4xi32>
  %g17 = arith.muli %g18, %a17 : tensor<4xi32>
  %g16 = arith.muli %g17, %a16 : tensor<4xi32>
  %g15 = arith.muli %g16, %a15 : tensor<4xi32>
  %g14 = arith.muli %g15, %a14 : tensor<4xi32>
  %g13 = arith.muli %g14, %a13 : tensor<4xi32>
  %g12 = arith.muli %g13, %a12 : tensor<4xi32>
  %g11 = arith.muli %g12, %a11 : tensor<4xi32>
  %g10 = arith.muli %g11, %a10 : tensor<4xi32>
  %g9 = arith.muli %g10, %a9 : tensor<4xi32>
  %g8 = arith.muli %g9, %a8 : tensor<4xi32>
  %g7 = arith.muli %g8, %a7 : tensor<4xi32>
  %g6 = arith.muli %g7, %a6 : tensor<4xi32>
  %g5 = arith.muli %g6, %a5 : tensor<4xi32>
  %g4 = arith.muli %g5, %a4 : tensor<4xi32>
  %g3 = arith.muli %g4, %a3 : tensor<4xi32>
  %g2 = arith.muli %g3, %a2 : tensor<4xi32>
  %g1 = arith.muli %g2, %a1 : tensor<4xi32>
  %g0 = arith.muli %g1, %a0 : tensor<4xi32>
  return %g0 : tensor<4xi32>
}
