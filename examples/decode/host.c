// Calls @step of step.mlir once for each token, on the same two caches.

#include <stdint.h>
#include <stdio.h>

enum { kCapacity = 4096, kWidth = 256 };

// The descriptors of memrefs of rank 1 and 2.
typedef struct {
  float *allocated, *aligned;
  intptr_t offset, size, stride;
} Row;
typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

// `hone.result_arguments` is [6, 0, 1]: the output is the last argument, and
// the caches are updated in place.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
void _mlir_ciface_step(Matrix *keys, Matrix *values, Row *x, Matrix *keyWeights,
                       Matrix *valueWeights, intptr_t position, Row *output);

static Row describeRow(float *data) { return (Row){data, data, 0, kWidth, 1}; }

static Matrix describeMatrix(float *data, intptr_t rowCount) {
  return (Matrix){data, data, 0, {rowCount, kWidth}, {kWidth, 1}};
}

int main(void) {
  static float keyData[kCapacity * kWidth], valueData[kCapacity * kWidth];
  static float identity[kWidth * kWidth], inputData[kWidth], outputData[kWidth];
  for (int i = 0; i < kWidth; ++i)
    identity[i * kWidth + i] = 1;
  Matrix keys = describeMatrix(keyData, kCapacity);
  Matrix values = describeMatrix(valueData, kCapacity);
  // Arguments that are only read may be one buffer.
  Matrix weights = describeMatrix(identity, kWidth);
  Row input = describeRow(inputData), output = describeRow(outputData);

  for (intptr_t position = 0; position < 3; ++position) {
    inputData[0] = (float)position + 1;
    _mlir_ciface_step(&keys, &values, &input, &weights, &weights, position,
                      &output);
    printf("token %d: %g\n", (int)position, outputData[0]);
  }
  return 0;
}
