// RUN: %check_rewrite %s
// RUN: hone-opt %s --hone-bufferize | hone-opt -o %t.mlir

// Copying a reversed, rank-reducing slice of dynamic size must not crash.
// The crash depends on uninitialized memory: reproduce it with `hone-opt --hone-bufferize` or valgrind.
func.func @reverse(%a: tensor<3x4x1xf32>, %size: index) -> tensor<?x1xf32> {
  %r = tensor.extract_slice %a[0, 3, 0] [1, %size, 1] [1, -1, 1] : tensor<3x4x1xf32> to tensor<?x1xf32>
  return %r : tensor<?x1xf32>
}
