// RUN: %check_rewrite %s @hone_deallocate

// Each of 40 diamonds passes its buffer on or replaces it. Work must not double with each diamond.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%c: i1, %m0: memref<1xi32>) -> i32 {
  %i = arith.constant 0 : index
  cf.cond_br %c, ^side0(%m0 : memref<1xi32>), ^join0(%m0 : memref<1xi32>)
^side0(%old0: memref<1xi32>):
  %new0 = memref.alloc() : memref<1xi32>
  memref.copy %old0, %new0 : memref<1xi32> to memref<1xi32>
  cf.br ^join0(%new0 : memref<1xi32>)
^join0(%m1: memref<1xi32>):
  cf.cond_br %c, ^side1(%m1 : memref<1xi32>), ^join1(%m1 : memref<1xi32>)
^side1(%old1: memref<1xi32>):
  %new1 = memref.alloc() : memref<1xi32>
  memref.copy %old1, %new1 : memref<1xi32> to memref<1xi32>
  cf.br ^join1(%new1 : memref<1xi32>)
^join1(%m2: memref<1xi32>):
  cf.cond_br %c, ^side2(%m2 : memref<1xi32>), ^join2(%m2 : memref<1xi32>)
^side2(%old2: memref<1xi32>):
  %new2 = memref.alloc() : memref<1xi32>
  memref.copy %old2, %new2 : memref<1xi32> to memref<1xi32>
  cf.br ^join2(%new2 : memref<1xi32>)
^join2(%m3: memref<1xi32>):
  cf.cond_br %c, ^side3(%m3 : memref<1xi32>), ^join3(%m3 : memref<1xi32>)
^side3(%old3: memref<1xi32>):
  %new3 = memref.alloc() : memref<1xi32>
  memref.copy %old3, %new3 : memref<1xi32> to memref<1xi32>
  cf.br ^join3(%new3 : memref<1xi32>)
^join3(%m4: memref<1xi32>):
  cf.cond_br %c, ^side4(%m4 : memref<1xi32>), ^join4(%m4 : memref<1xi32>)
^side4(%old4: memref<1xi32>):
  %new4 = memref.alloc() : memref<1xi32>
  memref.copy %old4, %new4 : memref<1xi32> to memref<1xi32>
  cf.br ^join4(%new4 : memref<1xi32>)
^join4(%m5: memref<1xi32>):
  cf.cond_br %c, ^side5(%m5 : memref<1xi32>), ^join5(%m5 : memref<1xi32>)
^side5(%old5: memref<1xi32>):
  %new5 = memref.alloc() : memref<1xi32>
  memref.copy %old5, %new5 : memref<1xi32> to memref<1xi32>
  cf.br ^join5(%new5 : memref<1xi32>)
^join5(%m6: memref<1xi32>):
  cf.cond_br %c, ^side6(%m6 : memref<1xi32>), ^join6(%m6 : memref<1xi32>)
^side6(%old6: memref<1xi32>):
  %new6 = memref.alloc() : memref<1xi32>
  memref.copy %old6, %new6 : memref<1xi32> to memref<1xi32>
  cf.br ^join6(%new6 : memref<1xi32>)
^join6(%m7: memref<1xi32>):
  cf.cond_br %c, ^side7(%m7 : memref<1xi32>), ^join7(%m7 : memref<1xi32>)
^side7(%old7: memref<1xi32>):
  %new7 = memref.alloc() : memref<1xi32>
  memref.copy %old7, %new7 : memref<1xi32> to memref<1xi32>
  cf.br ^join7(%new7 : memref<1xi32>)
^join7(%m8: memref<1xi32>):
  cf.cond_br %c, ^side8(%m8 : memref<1xi32>), ^join8(%m8 : memref<1xi32>)
^side8(%old8: memref<1xi32>):
  %new8 = memref.alloc() : memref<1xi32>
  memref.copy %old8, %new8 : memref<1xi32> to memref<1xi32>
  cf.br ^join8(%new8 : memref<1xi32>)
^join8(%m9: memref<1xi32>):
  cf.cond_br %c, ^side9(%m9 : memref<1xi32>), ^join9(%m9 : memref<1xi32>)
^side9(%old9: memref<1xi32>):
  %new9 = memref.alloc() : memref<1xi32>
  memref.copy %old9, %new9 : memref<1xi32> to memref<1xi32>
  cf.br ^join9(%new9 : memref<1xi32>)
^join9(%m10: memref<1xi32>):
  cf.cond_br %c, ^side10(%m10 : memref<1xi32>), ^join10(%m10 : memref<1xi32>)
^side10(%old10: memref<1xi32>):
  %new10 = memref.alloc() : memref<1xi32>
  memref.copy %old10, %new10 : memref<1xi32> to memref<1xi32>
  cf.br ^join10(%new10 : memref<1xi32>)
^join10(%m11: memref<1xi32>):
  cf.cond_br %c, ^side11(%m11 : memref<1xi32>), ^join11(%m11 : memref<1xi32>)
^side11(%old11: memref<1xi32>):
  %new11 = memref.alloc() : memref<1xi32>
  memref.copy %old11, %new11 : memref<1xi32> to memref<1xi32>
  cf.br ^join11(%new11 : memref<1xi32>)
^join11(%m12: memref<1xi32>):
  cf.cond_br %c, ^side12(%m12 : memref<1xi32>), ^join12(%m12 : memref<1xi32>)
^side12(%old12: memref<1xi32>):
  %new12 = memref.alloc() : memref<1xi32>
  memref.copy %old12, %new12 : memref<1xi32> to memref<1xi32>
  cf.br ^join12(%new12 : memref<1xi32>)
^join12(%m13: memref<1xi32>):
  cf.cond_br %c, ^side13(%m13 : memref<1xi32>), ^join13(%m13 : memref<1xi32>)
^side13(%old13: memref<1xi32>):
  %new13 = memref.alloc() : memref<1xi32>
  memref.copy %old13, %new13 : memref<1xi32> to memref<1xi32>
  cf.br ^join13(%new13 : memref<1xi32>)
^join13(%m14: memref<1xi32>):
  cf.cond_br %c, ^side14(%m14 : memref<1xi32>), ^join14(%m14 : memref<1xi32>)
^side14(%old14: memref<1xi32>):
  %new14 = memref.alloc() : memref<1xi32>
  memref.copy %old14, %new14 : memref<1xi32> to memref<1xi32>
  cf.br ^join14(%new14 : memref<1xi32>)
^join14(%m15: memref<1xi32>):
  cf.cond_br %c, ^side15(%m15 : memref<1xi32>), ^join15(%m15 : memref<1xi32>)
^side15(%old15: memref<1xi32>):
  %new15 = memref.alloc() : memref<1xi32>
  memref.copy %old15, %new15 : memref<1xi32> to memref<1xi32>
  cf.br ^join15(%new15 : memref<1xi32>)
^join15(%m16: memref<1xi32>):
  cf.cond_br %c, ^side16(%m16 : memref<1xi32>), ^join16(%m16 : memref<1xi32>)
^side16(%old16: memref<1xi32>):
  %new16 = memref.alloc() : memref<1xi32>
  memref.copy %old16, %new16 : memref<1xi32> to memref<1xi32>
  cf.br ^join16(%new16 : memref<1xi32>)
^join16(%m17: memref<1xi32>):
  cf.cond_br %c, ^side17(%m17 : memref<1xi32>), ^join17(%m17 : memref<1xi32>)
^side17(%old17: memref<1xi32>):
  %new17 = memref.alloc() : memref<1xi32>
  memref.copy %old17, %new17 : memref<1xi32> to memref<1xi32>
  cf.br ^join17(%new17 : memref<1xi32>)
^join17(%m18: memref<1xi32>):
  cf.cond_br %c, ^side18(%m18 : memref<1xi32>), ^join18(%m18 : memref<1xi32>)
^side18(%old18: memref<1xi32>):
  %new18 = memref.alloc() : memref<1xi32>
  memref.copy %old18, %new18 : memref<1xi32> to memref<1xi32>
  cf.br ^join18(%new18 : memref<1xi32>)
^join18(%m19: memref<1xi32>):
  cf.cond_br %c, ^side19(%m19 : memref<1xi32>), ^join19(%m19 : memref<1xi32>)
^side19(%old19: memref<1xi32>):
  %new19 = memref.alloc() : memref<1xi32>
  memref.copy %old19, %new19 : memref<1xi32> to memref<1xi32>
  cf.br ^join19(%new19 : memref<1xi32>)
^join19(%m20: memref<1xi32>):
  cf.cond_br %c, ^side20(%m20 : memref<1xi32>), ^join20(%m20 : memref<1xi32>)
^side20(%old20: memref<1xi32>):
  %new20 = memref.alloc() : memref<1xi32>
  memref.copy %old20, %new20 : memref<1xi32> to memref<1xi32>
  cf.br ^join20(%new20 : memref<1xi32>)
^join20(%m21: memref<1xi32>):
  cf.cond_br %c, ^side21(%m21 : memref<1xi32>), ^join21(%m21 : memref<1xi32>)
^side21(%old21: memref<1xi32>):
  %new21 = memref.alloc() : memref<1xi32>
  memref.copy %old21, %new21 : memref<1xi32> to memref<1xi32>
  cf.br ^join21(%new21 : memref<1xi32>)
^join21(%m22: memref<1xi32>):
  cf.cond_br %c, ^side22(%m22 : memref<1xi32>), ^join22(%m22 : memref<1xi32>)
^side22(%old22: memref<1xi32>):
  %new22 = memref.alloc() : memref<1xi32>
  memref.copy %old22, %new22 : memref<1xi32> to memref<1xi32>
  cf.br ^join22(%new22 : memref<1xi32>)
^join22(%m23: memref<1xi32>):
  cf.cond_br %c, ^side23(%m23 : memref<1xi32>), ^join23(%m23 : memref<1xi32>)
^side23(%old23: memref<1xi32>):
  %new23 = memref.alloc() : memref<1xi32>
  memref.copy %old23, %new23 : memref<1xi32> to memref<1xi32>
  cf.br ^join23(%new23 : memref<1xi32>)
^join23(%m24: memref<1xi32>):
  cf.cond_br %c, ^side24(%m24 : memref<1xi32>), ^join24(%m24 : memref<1xi32>)
^side24(%old24: memref<1xi32>):
  %new24 = memref.alloc() : memref<1xi32>
  memref.copy %old24, %new24 : memref<1xi32> to memref<1xi32>
  cf.br ^join24(%new24 : memref<1xi32>)
^join24(%m25: memref<1xi32>):
  cf.cond_br %c, ^side25(%m25 : memref<1xi32>), ^join25(%m25 : memref<1xi32>)
^side25(%old25: memref<1xi32>):
  %new25 = memref.alloc() : memref<1xi32>
  memref.copy %old25, %new25 : memref<1xi32> to memref<1xi32>
  cf.br ^join25(%new25 : memref<1xi32>)
^join25(%m26: memref<1xi32>):
  cf.cond_br %c, ^side26(%m26 : memref<1xi32>), ^join26(%m26 : memref<1xi32>)
^side26(%old26: memref<1xi32>):
  %new26 = memref.alloc() : memref<1xi32>
  memref.copy %old26, %new26 : memref<1xi32> to memref<1xi32>
  cf.br ^join26(%new26 : memref<1xi32>)
^join26(%m27: memref<1xi32>):
  cf.cond_br %c, ^side27(%m27 : memref<1xi32>), ^join27(%m27 : memref<1xi32>)
^side27(%old27: memref<1xi32>):
  %new27 = memref.alloc() : memref<1xi32>
  memref.copy %old27, %new27 : memref<1xi32> to memref<1xi32>
  cf.br ^join27(%new27 : memref<1xi32>)
^join27(%m28: memref<1xi32>):
  cf.cond_br %c, ^side28(%m28 : memref<1xi32>), ^join28(%m28 : memref<1xi32>)
^side28(%old28: memref<1xi32>):
  %new28 = memref.alloc() : memref<1xi32>
  memref.copy %old28, %new28 : memref<1xi32> to memref<1xi32>
  cf.br ^join28(%new28 : memref<1xi32>)
^join28(%m29: memref<1xi32>):
  cf.cond_br %c, ^side29(%m29 : memref<1xi32>), ^join29(%m29 : memref<1xi32>)
^side29(%old29: memref<1xi32>):
  %new29 = memref.alloc() : memref<1xi32>
  memref.copy %old29, %new29 : memref<1xi32> to memref<1xi32>
  cf.br ^join29(%new29 : memref<1xi32>)
^join29(%m30: memref<1xi32>):
  cf.cond_br %c, ^side30(%m30 : memref<1xi32>), ^join30(%m30 : memref<1xi32>)
^side30(%old30: memref<1xi32>):
  %new30 = memref.alloc() : memref<1xi32>
  memref.copy %old30, %new30 : memref<1xi32> to memref<1xi32>
  cf.br ^join30(%new30 : memref<1xi32>)
^join30(%m31: memref<1xi32>):
  cf.cond_br %c, ^side31(%m31 : memref<1xi32>), ^join31(%m31 : memref<1xi32>)
^side31(%old31: memref<1xi32>):
  %new31 = memref.alloc() : memref<1xi32>
  memref.copy %old31, %new31 : memref<1xi32> to memref<1xi32>
  cf.br ^join31(%new31 : memref<1xi32>)
^join31(%m32: memref<1xi32>):
  cf.cond_br %c, ^side32(%m32 : memref<1xi32>), ^join32(%m32 : memref<1xi32>)
^side32(%old32: memref<1xi32>):
  %new32 = memref.alloc() : memref<1xi32>
  memref.copy %old32, %new32 : memref<1xi32> to memref<1xi32>
  cf.br ^join32(%new32 : memref<1xi32>)
^join32(%m33: memref<1xi32>):
  cf.cond_br %c, ^side33(%m33 : memref<1xi32>), ^join33(%m33 : memref<1xi32>)
^side33(%old33: memref<1xi32>):
  %new33 = memref.alloc() : memref<1xi32>
  memref.copy %old33, %new33 : memref<1xi32> to memref<1xi32>
  cf.br ^join33(%new33 : memref<1xi32>)
^join33(%m34: memref<1xi32>):
  cf.cond_br %c, ^side34(%m34 : memref<1xi32>), ^join34(%m34 : memref<1xi32>)
^side34(%old34: memref<1xi32>):
  %new34 = memref.alloc() : memref<1xi32>
  memref.copy %old34, %new34 : memref<1xi32> to memref<1xi32>
  cf.br ^join34(%new34 : memref<1xi32>)
^join34(%m35: memref<1xi32>):
  cf.cond_br %c, ^side35(%m35 : memref<1xi32>), ^join35(%m35 : memref<1xi32>)
^side35(%old35: memref<1xi32>):
  %new35 = memref.alloc() : memref<1xi32>
  memref.copy %old35, %new35 : memref<1xi32> to memref<1xi32>
  cf.br ^join35(%new35 : memref<1xi32>)
^join35(%m36: memref<1xi32>):
  cf.cond_br %c, ^side36(%m36 : memref<1xi32>), ^join36(%m36 : memref<1xi32>)
^side36(%old36: memref<1xi32>):
  %new36 = memref.alloc() : memref<1xi32>
  memref.copy %old36, %new36 : memref<1xi32> to memref<1xi32>
  cf.br ^join36(%new36 : memref<1xi32>)
^join36(%m37: memref<1xi32>):
  cf.cond_br %c, ^side37(%m37 : memref<1xi32>), ^join37(%m37 : memref<1xi32>)
^side37(%old37: memref<1xi32>):
  %new37 = memref.alloc() : memref<1xi32>
  memref.copy %old37, %new37 : memref<1xi32> to memref<1xi32>
  cf.br ^join37(%new37 : memref<1xi32>)
^join37(%m38: memref<1xi32>):
  cf.cond_br %c, ^side38(%m38 : memref<1xi32>), ^join38(%m38 : memref<1xi32>)
^side38(%old38: memref<1xi32>):
  %new38 = memref.alloc() : memref<1xi32>
  memref.copy %old38, %new38 : memref<1xi32> to memref<1xi32>
  cf.br ^join38(%new38 : memref<1xi32>)
^join38(%m39: memref<1xi32>):
  cf.cond_br %c, ^side39(%m39 : memref<1xi32>), ^join39(%m39 : memref<1xi32>)
^side39(%old39: memref<1xi32>):
  %new39 = memref.alloc() : memref<1xi32>
  memref.copy %old39, %new39 : memref<1xi32> to memref<1xi32>
  cf.br ^join39(%new39 : memref<1xi32>)
^join39(%m40: memref<1xi32>):
  %r = memref.load %m40[%i] : memref<1xi32>
  return %r : i32
}

func.func @main() {
  %i = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %true = arith.constant true
  %false = arith.constant false
  %m = memref.alloca() : memref<1xi32>
  memref.store %seven, %m[%i] : memref<1xi32>
  %a = call @f(%true, %m) : (i1, memref<1xi32>) -> i32
  vector.print %a : i32
  // prints: 7
  %b = call @f(%false, %m) : (i1, memref<1xi32>) -> i32
  vector.print %b : i32
  // prints: 7
  return
}
