//===- Buffers.h - Which pointers lead to one parameter or variable -------===//

#ifndef WARPTALLY_DEVICE_ANATOMY_BUFFERS_H
#define WARPTALLY_DEVICE_ANATOMY_BUFFERS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/BasicBlock.h"

namespace warptally {

/// Unlike the compiler, this takes different parameters to lead to different memory, as their
/// author mostly knows that they do. Those that one pointer chooses between count as one.
class Buffers {
public:
  /// \p Blocks are in reverse post-order.
  explicit Buffers(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

  /// The same value for all pointers into one buffer, or null for one that may lead to any.
  const llvm::Value *of(const llvm::Value &Pointer) const;
  bool mayShare(const llvm::Value &A, const llvm::Value &B) const;
  /// Whether \p Pointer comes only from `const __restrict__` parameters.
  bool isUnchanging(const llvm::Value &Pointer) const;

private:
  const llvm::Value *leaderOf(const llvm::Value &Pointer) const;
  void join(const llvm::Value &Pointer, const llvm::Value &From);

  llvm::EquivalenceClasses<const llvm::Value *> Classes;
  /// All `extern __shared__` arrays begin at one address.
  const llvm::Value *DynamicShared = nullptr;
  llvm::DenseSet<const llvm::Value *> Opaque, Changing;
};

/// The buffers that something writes to.
class WrittenBuffers {
public:
  void add(const llvm::Value *Buffer) { Written.insert(Buffer); }
  bool mayHave(const llvm::Value *Buffer) const {
    return Buffer ? Written.contains(Buffer) || Written.contains(nullptr) : !Written.empty();
  }

private:
  llvm::SmallPtrSet<const llvm::Value *, 4> Written;
};

} // namespace warptally

#endif
