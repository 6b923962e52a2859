//===- ThreadSimulator.cpp - The threads of a GPU, on a CPU ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// simulate_kernel.py turns a kernel into calls of these functions. Each thread
// is a coroutine with its own stack, and so with its own private buffers. It
// runs until it has to wait, which gives the most extreme interleavings.

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace {
constexpr size_t kStackBytes = 256 << 10, kWarpSize = 32;
constexpr int kOrderCount = 4;
constexpr int64_t kNoBarrier = -1;

struct PendingCopy {
  void *destination;
  const void *source;
  int64_t byteCount, tag;
};

struct Thread {
  enum State { Ready, AtBarrier, AtShuffle, Finished };

  ucontext_t context;
  std::unique_ptr<char[]> stack =
      std::make_unique_for_overwrite<char[]>(kStackBytes);
  State state = Ready;
  int64_t barrier = kNoBarrier;
  float sentValue = 0, receivedValue = 0;
  size_t sourceLane = 0;
  std::vector<PendingCopy> pendingCopies;
};

struct Simulation {
  std::vector<std::span<float>> arguments;
  std::vector<std::span<char>> workgroupBuffers;
  std::vector<Thread> threads;
  ucontext_t scheduler;
  void (*kernel)() = nullptr;
  int64_t blockIndex = 0, threadIndex = 0, removedBarrier = kNoBarrier;
  /// An asynchronous copy happens at its wait, or else at its start.
  bool defersCopies = false;
};

Simulation simulation;
} // namespace

static Thread &getCurrentThread() {
  return simulation.threads[simulation.threadIndex];
}

static void suspendThread(Thread::State state) {
  getCurrentThread().state = state;
  swapcontext(&getCurrentThread().context, &simulation.scheduler);
}

static void runThread() {
  simulation.kernel();
  suspendThread(Thread::Finished);
}

/// Exchanges the values of the warp of `index` if all its lanes have sent one.
static bool completeShuffle(size_t index) {
  std::span<Thread> warp =
      std::span(simulation.threads).subspan(index / kWarpSize * kWarpSize);
  warp = warp.first(std::min(warp.size(), kWarpSize));
  if (!std::ranges::all_of(warp, [](const Thread &lane) {
        return lane.state == Thread::AtShuffle;
      }))
    return false;
  for (Thread &lane : warp) {
    lane.receivedValue = warp[lane.sourceLane % warp.size()].sentValue;
    lane.state = Thread::Ready;
  }
  return true;
}

/// Runs the first ready thread of `order` until none is. Fails if the threads
/// do not all reach the same barriers.
static bool runBlock(std::span<const size_t> order) {
  // Each float becomes a NaN.
  for (std::span<char> buffer : simulation.workgroupBuffers)
    std::ranges::fill(buffer, char(-1));
  for (Thread &thread : simulation.threads) {
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack.get(), 0, kStackBytes};
    makecontext(&thread.context, runThread, 0);
    thread.state = Thread::Ready;
    thread.pendingCopies.clear();
  }
  while (true) {
    for (size_t position = 0; position < order.size();) {
      simulation.threadIndex = order[position++];
      if (getCurrentThread().state != Thread::Ready)
        continue;
      swapcontext(&simulation.scheduler, &getCurrentThread().context);
      if (completeShuffle(simulation.threadIndex))
        position = 0;
    }
    const Thread &first = simulation.threads.front();
    if (first.state == Thread::AtShuffle ||
        !std::ranges::all_of(simulation.threads, [&](const Thread &thread) {
          return thread.state == first.state &&
                 (first.state == Thread::Finished ||
                  thread.barrier == first.barrier);
        }))
      return false;
    if (first.state == Thread::Finished)
      return true;
    for (Thread &thread : simulation.threads)
      thread.state = Thread::Ready;
  }
}

static void initializeArguments() {
  std::minstd_rand generator(1);
  for (std::span<float> argument : simulation.arguments)
    for (float &element : argument)
      element = float(int(generator() % 33) - 16) / 8;
}

static std::vector<float> readArguments() {
  std::vector<float> elements;
  for (std::span<float> argument : simulation.arguments)
    elements.insert(elements.end(), argument.begin(), argument.end());
  return elements;
}

/// Runs the grid in each order of threads: ascending, descending, and random.
/// Describes the first failure.
static const char *runInAllOrders(int64_t blockCount,
                                  std::span<const float> expected) {
  std::vector<size_t> order(simulation.threads.size());
  std::ranges::iota(order, 0);
  std::minstd_rand generator(2);
  for (int index = 0; index < kOrderCount; ++index) {
    if (index == 1)
      std::ranges::reverse(order);
    else if (index > 1)
      std::ranges::shuffle(order, generator);
    simulation.defersCopies = index % 2;
    initializeArguments();
    for (simulation.blockIndex = 0; simulation.blockIndex < blockCount;
         ++simulation.blockIndex)
      if (!runBlock(order))
        return "threads diverge at a barrier or shuffle";
    if (!std::ranges::equal(
            readArguments(), expected, [](float lhs, float rhs) {
              return std::abs(lhs - rhs) <= 1e-4f * std::abs(rhs) + 1e-7f;
            }))
      return "wrong result";
  }
  return "right result";
}

extern "C" {
void honeAddArgument(float *elements, int64_t count) {
  simulation.arguments.emplace_back(elements, count);
}

void honeAddWorkgroupBuffer(char *bytes, int64_t count) {
  simulation.workgroupBuffers.emplace_back(bytes, count);
}

int64_t honeGetBlockIndex() { return simulation.blockIndex; }
int64_t honeGetThreadIndex() { return simulation.threadIndex; }

void honeWaitAtBarrier(int64_t barrier) {
  if (barrier == simulation.removedBarrier)
    return;
  getCurrentThread().barrier = barrier;
  suspendThread(Thread::AtBarrier);
}

float honeShuffleXor(float value, int32_t mask) {
  getCurrentThread().sentValue = value;
  getCurrentThread().sourceLane = (simulation.threadIndex % kWarpSize) ^ mask;
  suspendThread(Thread::AtShuffle);
  return getCurrentThread().receivedValue;
}

void honeStartCopy(void *destination, const void *source, int64_t byteCount,
                   int64_t tag) {
  if (simulation.defersCopies)
    getCurrentThread().pendingCopies.emplace_back(destination, source,
                                                  byteCount, tag);
  else
    std::memcpy(destination, source, byteCount);
}

void honeWaitForCopies(int64_t tag) {
  std::erase_if(getCurrentThread().pendingCopies, [&](const PendingCopy &copy) {
    if (copy.tag == tag)
      std::memcpy(copy.destination, copy.source, copy.byteCount);
    return copy.tag == tag;
  });
}

/// Prints a line for the kernel, and one for the kernel without each barrier.
void honeSimulate(void (*kernel)(), void (*reference)(), int64_t blockCount,
                  int64_t threadCount, int64_t barrierCount) {
  initializeArguments();
  reference();
  std::vector<float> expected = readArguments();
  simulation.kernel = kernel;
  simulation.threads.resize(threadCount);
  for (simulation.removedBarrier = kNoBarrier;
       simulation.removedBarrier < barrierCount; ++simulation.removedBarrier)
    std::puts(runInAllOrders(blockCount, expected));
}
}
