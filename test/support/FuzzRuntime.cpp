//===- FuzzRuntime.cpp - What random programs call ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/ExecutionEngine/CRunnerUtils.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>
#include <vector>

/// Defined with the checking allocator.
void checkAndResetHeap();
// NOLINTNEXTLINE(readability-identifier-naming): MLIR's lowering names it.
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size);

static constexpr unsigned kTimeoutSeconds = 10;
/// The exit status of a child whose program called exit_program.
static constexpr int kProgramExited = 2;

/// The number of the running program, in memory that a fork shares.
static int32_t *current;
static int32_t batchSize;

static void advance() {
  std::printf("-----\n");
  std::fflush(stdout);
  // A normal exit would wait for threads that the fork did not copy.
  if (++*current == batchSize)
    std::_Exit(EXIT_SUCCESS);
}

namespace {
/// The layout of an element type, whose lanes are packed without padding.
struct ElementLayout {
  int64_t byteSize;
  int laneBits;
  int laneCount;
};

/// The addresses of a memref's elements, in row-major order.
struct Elements {
  Elements(ElementLayout layout, const DynamicMemRefType<char> &buffer);
  void print() const;

  ElementLayout layout;
  std::vector<const char *> addresses;
};
} // namespace

Elements::Elements(ElementLayout layout, const DynamicMemRefType<char> &buffer)
    : layout(layout), addresses{buffer.data + buffer.offset * layout.byteSize} {
  for (int64_t dim = 0; dim < buffer.rank; ++dim)
    for (const char *row : std::exchange(addresses, {}))
      for (int64_t index = 0; index < buffer.sizes[dim]; ++index)
        addresses.push_back(row +
                            index * buffer.strides[dim] * layout.byteSize);
}

/// Prints the bits of each lane as an unsigned number, all on one line.
void Elements::print() const {
  int laneBytes = (layout.laneBits + 7) / 8;
  std::printf("[");
  for (const char *address : addresses) {
    for (int lane = 0; lane < layout.laneCount; ++lane, address += laneBytes) {
      uint64_t bits = 0;
      std::memcpy(&bits, address, laneBytes);
      std::printf("%c%" PRIu64, lane ? ':' : ' ',
                  bits & (UINT64_MAX >> (64 - layout.laneBits)));
    }
  }
  std::printf(" ]\n");
}

/// A stack of the buffers that capture_memref_* were given.
static std::vector<Elements> capturedBuffers;

static Elements getElements(ElementLayout layout, int64_t rank,
                            void *descriptor) {
  return {layout,
          DynamicMemRefType<char>(UnrankedMemRefType<char>{rank, descriptor})};
}

/// Returns `source` itself, or with `mustCopy` a copy that the caller owns.
template <int Rank>
static StridedMemRefType<char, Rank>
forwardBuffer(ElementLayout layout, StridedMemRefType<char, Rank> source,
              bool mustCopy) {
  if (!mustCopy)
    return source;
  Elements elements(layout, DynamicMemRefType<char>(source));
  StridedMemRefType<char, Rank> copy = source;
  char *next = static_cast<char *>(
      _mlir_memref_to_llvm_alloc(elements.addresses.size() * layout.byteSize));
  copy.basePtr = copy.data = next;
  copy.offset = 0;
  for (int64_t dim = Rank - 1, stride = 1; dim >= 0; --dim)
    copy.strides[dim] = std::exchange(stride, stride * copy.sizes[dim]);
  for (const char *address : elements.addresses)
    next = std::copy_n(address, layout.byteSize, next);
  return copy;
}

// NOLINTBEGIN(readability-identifier-naming): the programs name these.

// A symbol has one MLIR type, so each element type needs its own functions.
#define DEFINE_FORWARD(KIND, NAME, RANK, ...)                                  \
  extern "C" void _mlir_ciface_forward_##KIND##_##NAME##_##RANK##d(            \
      StridedMemRefType<char, RANK> *result,                                   \
      StridedMemRefType<char, RANK> *source, uint8_t mustCopy) {               \
    *result = forwardBuffer({__VA_ARGS__}, *source, mustCopy & 1);             \
  }
#define DEFINE_FOR_KIND(KIND, NAME, ...)                                       \
  DEFINE_FORWARD(KIND, NAME, 1, __VA_ARGS__)                                   \
  DEFINE_FORWARD(KIND, NAME, 2, __VA_ARGS__)                                   \
  extern "C" void print_##KIND##_##NAME(int64_t rank, void *descriptor) {      \
    getElements({__VA_ARGS__}, rank, descriptor).print();                      \
  }
#define DEFINE_FOR_ELEMENT(NAME, ...)                                          \
  DEFINE_FOR_KIND(tensor, NAME, __VA_ARGS__)                                   \
  DEFINE_FOR_KIND(memref, NAME, __VA_ARGS__)                                   \
  extern "C" void capture_memref_##NAME(int64_t rank, void *descriptor) {      \
    capturedBuffers.push_back(getElements({__VA_ARGS__}, rank, descriptor));   \
  }

// test/fuzz/elements.py has the same table.
DEFINE_FOR_ELEMENT(i1, 1, 1, 1)
DEFINE_FOR_ELEMENT(i8, 1, 8, 1)
DEFINE_FOR_ELEMENT(i16, 2, 16, 1)
DEFINE_FOR_ELEMENT(i24, 4, 24, 1)
DEFINE_FOR_ELEMENT(i32, 4, 32, 1)
DEFINE_FOR_ELEMENT(i64, 8, 64, 1)
DEFINE_FOR_ELEMENT(index, 8, 64, 1)
DEFINE_FOR_ELEMENT(bf16, 2, 16, 1)
DEFINE_FOR_ELEMENT(f16, 2, 16, 1)
DEFINE_FOR_ELEMENT(f32, 4, 32, 1)
DEFINE_FOR_ELEMENT(f64, 8, 64, 1)
DEFINE_FOR_ELEMENT(complexf32, 8, 32, 2)
DEFINE_FOR_ELEMENT(vectori32, 4, 32, 1)
DEFINE_FOR_ELEMENT(vector3xi16, 8, 16, 3)
DEFINE_FOR_ELEMENT(vector4xi24, 16, 24, 4)

/// Prints the buffer that was captured last, and releases it.
extern "C" void print_captured_memref() {
  capturedBuffers.back().print();
  capturedBuffers.pop_back();
}

/// Ends the running program without a check for leaks.
extern "C" [[noreturn]] void exit_program() {
  std::fflush(stdout);
  std::_Exit(current ? kProgramExited : EXIT_SUCCESS);
}

/// Runs a batch in a child process, which gets the number of the first program
/// to run. When a program kills the child, another goes on with the next.
extern "C" int32_t supervise_batch(int32_t size) {
  batchSize = size;
  current = static_cast<int32_t *>(mmap(nullptr, sizeof(int32_t),
                                        PROT_READ | PROT_WRITE,
                                        MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (pid_t child = fork()) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      std::_Exit(EXIT_FAILURE);
    if (status == 0)
      std::_Exit(EXIT_SUCCESS);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != kProgramExited)
      std::printf("ended with wait status %d\n", status);
    advance();
  }
  dup2(STDOUT_FILENO, STDERR_FILENO);
  alarm(kTimeoutSeconds);
  return *current;
}

extern "C" void end_program() {
  checkAndResetHeap();
  advance();
  alarm(kTimeoutSeconds);
}

// NOLINTEND(readability-identifier-naming)
