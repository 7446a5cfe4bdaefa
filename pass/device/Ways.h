//===- Ways.h - Where a branch leads, in the user's terms -----------------===//
//
// The optimiser inverts and merges conditions, so a way is named by its lines and never as true or
// false.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_WAYS_H
#define WARPTALLY_DEVICE_WAYS_H

#include "device/Twin.h"
#include "llvm/IR/CycleInfo.h"

namespace warptally {

struct Way {
  /// The first of the user's lines with work on it that the other ways do not begin with too.
  std::optional<Frame> First;
  bool LeavesLoop = false;
  /// Whether the thread ends with no more work.
  bool Returns = false;

  bool operator==(const Way &Other) const;
};

using WayList = llvm::SmallVector<Way, 2>;

/// The *sides* of a branch or switch: its successors in order, each once.
llvm::SmallVector<const llvm::BasicBlock *, 2> sidesOf(const llvm::Instruction &Decision);

/// One for each side.
WayList waysOf(const llvm::Instruction &Decision, const Clone &C, const llvm::CycleInfo &Cycles,
               Sources &Files);

} // namespace warptally

#endif
