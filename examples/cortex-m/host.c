// Calls @classify of model.mlir. Only printf would differ on a microcontroller.

#include <stdint.h>
#include <stdio.h>

// The size and the alignment are those of the argument that is marked
// `hone.arena`.
enum {
  kPixelCount = 16 * 16,
  kClassCount = 4,
  kArenaBytes = 5120,
  kArenaAlignment = 64
};

void classify(const int8_t *image, int8_t *scores, uint8_t *arena);

int main(void) {
  static _Alignas(kArenaAlignment) uint8_t arena[kArenaBytes];
  int8_t image[kPixelCount], scores[kClassCount];
  for (int i = 0; i < kPixelCount; ++i)
    image[i] = (int8_t)(i * 37);
  classify(image, scores, arena);
  printf("scores: %d, %d, %d, %d\n", scores[0], scores[1], scores[2],
         scores[3]);
  return 0;
}
