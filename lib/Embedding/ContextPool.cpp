//===- ContextPool.cpp - Contexts to reuse --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A context takes longer to create than a kernel to compile, so it is reused.
// It never frees a type, a constant or a location, so it is not reused forever.

#include "Embedding/ContextPool.h"
#include "Embedding/HostIsolation.h"
#include "hone/Passes.h"
#include "hone/Registration.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/InitAllPasses.h"

#include <mutex>

using namespace mlir;
using namespace mlir::hone;

static constexpr size_t kMaxRetainedBytes = 4 << 20;
/// What even the shortest input may leave behind.
static constexpr size_t kBytesPerPayload = 2 << 10;
static constexpr size_t kBytesPerSchedule = 32 << 10;

struct PooledContext::Pool {
  Pool() {
    registerAll(registry);
    // For `transform.apply_registered_pass`. The host may link Hone too.
    registerAllPasses();
    if (!PassInfo::lookup("hone-pipeline"))
      registerHonePasses();
  }

  std::unique_ptr<PooledContext> create() {
    return std::unique_ptr<PooledContext>(new PooledContext(registry));
  }

  std::unique_ptr<PooledContext> acquireContext() {
    std::unique_lock lock(mutex);
    if (!idle.empty())
      return idle.pop_back_val();
    lock.unlock();
    return create();
  }

  void releaseContext(std::unique_ptr<PooledContext> context) {
    if (context->shouldDiscard())
      return;
    std::scoped_lock lock(mutex);
    idle.push_back(std::move(context));
  }

  DialectRegistry registry;
  std::mutex mutex;
  SmallVector<std::unique_ptr<PooledContext>> idle;
};

PooledContext::PooledContext(const DialectRegistry &registry)
    : context(registry, MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(false);
  context.loadDialect<transform::TransformDialect>();
}

void PooledContext::withContext(function_ref<void(PooledContext &)> callback) {
  runOnLargeStack([&] {
    // Never destroyed: other threads may still compile while the process exits.
    static Pool *pool = new Pool();
    std::unique_ptr<PooledContext> pooled = pool->acquireContext();
    callback(*pooled);
    pooled->context.allowUnregisteredDialects(false);
    pool->releaseContext(std::move(pooled));
  });
}

bool PooledContext::shouldDiscard() {
  // The resources of the next payload would be renamed to avoid these.
  bool hasResources = false;
  DenseResourceElementsHandle::getManagerInterface(&context)
      .getBlobManager()
      .getBlobMap([&](const auto &blobs) { hasResources = !blobs.empty(); });
  return hasResources || retainedBytes > kMaxRetainedBytes;
}

const Schedule &PooledContext::getSchedule(std::optional<Source> script,
                                           StringRef entryPoint) {
  Source source = script.value_or(Source(""));
  std::tuple key(script.has_value(), source.contents.str(), source.name.str(),
                 entryPoint.str());
  if (auto found = schedules.find(key); found != schedules.end())
    return found->second;
  retainedBytes += kBytesPerSchedule + source.contents.size();
  return schedules
      .emplace(std::move(key),
               script ? Schedule::parse(&context, source, entryPoint)
                      : Schedule::getShipped(&context, entryPoint))
      .first->second;
}

OwningOpRef<ModuleOp> PooledContext::parsePayload(Source payload) {
  retainedBytes += kBytesPerPayload + payload.contents.size();
  return parseSource(payload, &context);
}
