// RUN: %check_rewrite %s merge_blocks | FileCheck %s --implicit-check-not='{{(%[0-9]+: index, ){8}}}'

// CHECK-COUNT-25: memref.store
// CHECK-NOT: memref.store

// Two versions of 20 predicated stores. However they merge, no block may gain more than 8 arguments.
func.func @f(%arg0: memref<?xf32>, %arg1: f32, %arg2: i1, %arg3: i1, %arg4: index, %arg5: index, %arg6: index, %arg7: index) {
  cf.cond_br %arg3, ^bb1, ^bb41
^bb1:
  cf.cond_br %arg2, ^bb2, ^bb3
^bb2:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb3
^bb3:
  cf.cond_br %arg2, ^bb4, ^bb5
^bb4:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb5
^bb5:
  cf.cond_br %arg2, ^bb6, ^bb7
^bb6:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb7
^bb7:
  cf.cond_br %arg2, ^bb8, ^bb9
^bb8:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb9
^bb9:
  cf.cond_br %arg2, ^bb10, ^bb11
^bb10:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb11
^bb11:
  cf.cond_br %arg2, ^bb12, ^bb13
^bb12:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb13
^bb13:
  cf.cond_br %arg2, ^bb14, ^bb15
^bb14:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb15
^bb15:
  cf.cond_br %arg2, ^bb16, ^bb17
^bb16:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb17
^bb17:
  cf.cond_br %arg2, ^bb18, ^bb19
^bb18:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb19
^bb19:
  cf.cond_br %arg2, ^bb20, ^bb21
^bb20:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb21
^bb21:
  cf.cond_br %arg2, ^bb22, ^bb23
^bb22:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb23
^bb23:
  cf.cond_br %arg2, ^bb24, ^bb25
^bb24:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb25
^bb25:
  cf.cond_br %arg2, ^bb26, ^bb27
^bb26:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb27
^bb27:
  cf.cond_br %arg2, ^bb28, ^bb29
^bb28:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb29
^bb29:
  cf.cond_br %arg2, ^bb30, ^bb31
^bb30:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb31
^bb31:
  cf.cond_br %arg2, ^bb32, ^bb33
^bb32:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb33
^bb33:
  cf.cond_br %arg2, ^bb34, ^bb35
^bb34:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb35
^bb35:
  cf.cond_br %arg2, ^bb36, ^bb37
^bb36:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb37
^bb37:
  cf.cond_br %arg2, ^bb38, ^bb39
^bb38:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb39
^bb39:
  cf.cond_br %arg2, ^bb40, ^bb81
^bb40:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb81
^bb41:
  cf.cond_br %arg2, ^bb42, ^bb43
^bb42:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb43
^bb43:
  cf.cond_br %arg2, ^bb44, ^bb45
^bb44:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb45
^bb45:
  cf.cond_br %arg2, ^bb46, ^bb47
^bb46:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb47
^bb47:
  cf.cond_br %arg2, ^bb48, ^bb49
^bb48:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb49
^bb49:
  cf.cond_br %arg2, ^bb50, ^bb51
^bb50:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb51
^bb51:
  cf.cond_br %arg2, ^bb52, ^bb53
^bb52:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb53
^bb53:
  cf.cond_br %arg2, ^bb54, ^bb55
^bb54:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb55
^bb55:
  cf.cond_br %arg2, ^bb56, ^bb57
^bb56:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb57
^bb57:
  cf.cond_br %arg2, ^bb58, ^bb59
^bb58:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb59
^bb59:
  cf.cond_br %arg2, ^bb60, ^bb61
^bb60:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb61
^bb61:
  cf.cond_br %arg2, ^bb62, ^bb63
^bb62:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb63
^bb63:
  cf.cond_br %arg2, ^bb64, ^bb65
^bb64:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb65
^bb65:
  cf.cond_br %arg2, ^bb66, ^bb67
^bb66:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb67
^bb67:
  cf.cond_br %arg2, ^bb68, ^bb69
^bb68:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb69
^bb69:
  cf.cond_br %arg2, ^bb70, ^bb71
^bb70:
  memref.store %arg1, %arg0[%arg7] : memref<?xf32>
  cf.br ^bb71
^bb71:
  cf.cond_br %arg2, ^bb72, ^bb73
^bb72:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb73
^bb73:
  cf.cond_br %arg2, ^bb74, ^bb75
^bb74:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb75
^bb75:
  cf.cond_br %arg2, ^bb76, ^bb77
^bb76:
  memref.store %arg1, %arg0[%arg6] : memref<?xf32>
  cf.br ^bb77
^bb77:
  cf.cond_br %arg2, ^bb78, ^bb79
^bb78:
  memref.store %arg1, %arg0[%arg4] : memref<?xf32>
  cf.br ^bb79
^bb79:
  cf.cond_br %arg2, ^bb80, ^bb81
^bb80:
  memref.store %arg1, %arg0[%arg5] : memref<?xf32>
  cf.br ^bb81
^bb81:
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %true = arith.constant true
  %false = arith.constant false
  %m = memref.alloca(%c4) : memref<?xf32>
  linalg.fill ins(%zero : f32) outs(%m : memref<?xf32>)
  call @f(%m, %one, %true, %false, %c0, %c1, %c3, %c3) : (memref<?xf32>, f32, i1, i1, index, index, index, index) -> ()
  %row = vector.transfer_read %m[%c0], %zero : memref<?xf32>, vector<4xf32>
  vector.print %row : vector<4xf32>
  // prints: ( 1, 1, 0, 1 )
  return
}
