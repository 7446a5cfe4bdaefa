//===- Waits.h - Which kernels have blocks that wait for one another ------===//
//
// Such a kernel may rely on how many of its blocks the device holds at once, so its twin hangs if
// it fits fewer. A wait is a loop that ends on a *poll*: a read that can see what another block has
// written meanwhile. Taking a loop for a wait by mistake only makes a twin slower or, rarely,
// leaves a launch uncounted, so doubt counts as a wait.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_WAITS_H
#define WARPTALLY_DEVICE_WAITS_H

#include "device/calls/Targets.h"
#include "llvm/IR/CycleInfo.h"

namespace warptally {

/// In order of doubt. Unknown is for calls to code that is out of sight.
enum class Waiting : uint8_t { Never, Unknown, ForOtherBlocks };

class Waits {
public:
  explicit Waits(const CallTargets &Targets) : Targets(Targets) {}
  Waiting of(llvm::Function &Kernel);

private:
  /// Of a function, and of all that it calls.
  struct Summary {
    bool Polls = false;
    Waiting Waits = Waiting::Never;
  };

  Summary summarise(llvm::Function &F);
  Summary summarise(llvm::Instruction &I, const llvm::Cycle *Loop);
  Summary summariseCall(const llvm::CallBase &Call);
  bool hasWaitingLoop(llvm::Function &F);

  const CallTargets &Targets;
  llvm::DenseMap<const llvm::Function *, Summary> Known;
};

} // namespace warptally

#endif
