//===- CheckingAllocator.cpp - Finds misuse of buffers in test runs -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Lowered programs allocate through these functions. Each buffer is poisoned,
// follows a canary, and ends at a page that cannot be accessed. A freed buffer
// cannot be accessed either, and its address is never used again.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace {
constexpr unsigned char kPoison = 0xa5;
constexpr size_t kMinCanarySize = 64;
/// A larger size is negative or was never meant to be allocated, and poisoning
/// it would exhaust the machine's memory.
constexpr size_t kMaxAllocationSize = size_t{1} << 32;

struct Allocation {
  unsigned char *mapping;
  size_t mappingSize;
  bool isFreed;
};

struct Heap {
  ~Heap() { checkAndReset(); }
  void checkAndReset();
  std::map<unsigned char *, Allocation> allocations;
};
} // namespace

static Heap heap;

[[noreturn]] static void die(const char *problem) {
  std::fflush(stdout);
  std::fprintf(stderr, "checking allocator: %s\n", problem);
  std::_Exit(EXIT_FAILURE);
}

static void checkCanary(unsigned char *buffer, const Allocation &allocation) {
  if (std::any_of(allocation.mapping, buffer,
                  [](unsigned char byte) { return byte != kPoison; }))
    die("overrun before the start of a buffer");
}

void Heap::checkAndReset() {
  for (auto &[buffer, allocation] : allocations)
    if (!allocation.isFreed)
      checkCanary(buffer, allocation);
  for (auto &[buffer, allocation] : allocations) {
    if (!allocation.isFreed && !std::getenv("HONE_ALLOW_LEAKS"))
      die("leak");
    munmap(allocation.mapping, allocation.mappingSize);
  }
  allocations.clear();
}

void checkAndResetHeap() { heap.checkAndReset(); }

static void reportFault(int, siginfo_t *info, void *) {
  auto *address = static_cast<unsigned char *>(info->si_addr);
  for (auto &[buffer, allocation] : heap.allocations)
    if (address >= allocation.mapping &&
        address < allocation.mapping + allocation.mappingSize)
      die(allocation.isFreed ? "use after free"
                             : "overrun past the end of a buffer");
  die("access to memory that is read-only or not allocated");
}

// NOLINTBEGIN(readability-identifier-naming): MLIR's lowering names these.
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size) {
  if (heap.allocations.empty()) {
    struct sigaction action = {};
    action.sa_sigaction = reportFault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
  }
  if (size > kMaxAllocationSize)
    die("allocation of a negative size or of more than 4 GiB");
  if (std::getenv("HONE_PRINT_ALLOCATIONS"))
    std::printf("allocated %zu\n", size);
  static const size_t page = sysconf(_SC_PAGESIZE);
  size_t usable = (size + kMinCanarySize + page - 1) / page * page;
  void *mapped = mmap(nullptr, usable + page, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    die("out of memory");
  auto *mapping = static_cast<unsigned char *>(mapped);
  std::memset(mapping, kPoison, usable);
  mprotect(mapping + usable, page, PROT_NONE);
  unsigned char *buffer = mapping + usable - size;
  heap.allocations[buffer] = {mapping, usable + page, false};
  return buffer;
}

extern "C" void _mlir_memref_to_llvm_free(void *pointer) {
  auto found = heap.allocations.find(static_cast<unsigned char *>(pointer));
  if (found == heap.allocations.end())
    die("free of memory that was not allocated");
  auto &[buffer, allocation] = *found;
  if (allocation.isFreed)
    die("double free");
  checkCanary(buffer, allocation);
  allocation.isFreed = true;
  // Mapping anew returns the memory and keeps the address reserved.
  mmap(allocation.mapping, allocation.mappingSize, PROT_NONE,
       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
}
// NOLINTEND(readability-identifier-naming)
