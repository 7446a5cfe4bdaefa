//===- Atomics.h - What an atomic costs in shared memory ------------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_ATOMICS_H
#define WARPTALLY_DEVICE_TRAFFIC_ATOMICS_H

#include "device/Accesses.h"
#include "llvm/IR/Instructions.h"

namespace warptally {

struct AtomicUpdate {
  /// As PTX names it.
  llvm::StringRef Operator;
  bool IsFloat = false;
  /// Null if it is not known.
  const llvm::Value *Operand = nullptr;
  bool ReturnsOldValue = true;
};

AtomicUpdate updateOf(const llvm::AtomicRMWInst &I);

/// Adds \p A, which has its size, as ptxas will carry it out. A loop is taken to succeed as soon as
/// the warp's own lanes allow.
void addAtomic(Access A, const AtomicUpdate &Update, Traffic &Into);

/// Whether the atomic \p A may have no instruction of its own, and be a loop around a swap.
bool mayBeSwapLoop(const Access &A);

} // namespace warptally

#endif
