//===- Stretches.h - Where in a basic block probes may go -----------------===//

#ifndef WARPTALLY_DEVICE_STRETCHES_H
#define WARPTALLY_DEVICE_STRETCHES_H

#include "device/Accesses.h"
#include "device/Twin.h"
#include <vector>

namespace warptally {

/// The traffic of a part of a basic block in which the active lanes can't change.
struct Stretch {
  llvm::Instruction *Start;
  std::vector<Access> Accesses;
  std::vector<std::pair<llvm::Instruction *, llvm::StringRef>> Unmeasured;
  /// The barrier or the like that ends it, unless the block's end does.
  llvm::Instruction *Last = nullptr;

  bool isEmpty() const { return Accesses.empty() && Unmeasured.empty(); }
};

/// Splits \p Block after each barrier and the like. Stretches with nothing to count are left out,
/// but the last is always there if the block ends in a decision, and there is at least one.
std::vector<Stretch> findStretches(llvm::BasicBlock &Block, const Twin &T);

/// Whether lanes that arrive at \p I apart may leave together, or the other way round.
bool mayRegroupLanes(const llvm::Instruction &I);

/// All lanes must carry out a matrix instruction together, so it is there that they last regroup.
bool takesWholeWarp(const llvm::Instruction &I);

/// Whether \p I is a branch or switch with more than one place to go.
bool isDecision(const llvm::Instruction &I);

/// Probes contain branches, and the back end fuses a multiplication with an addition only inside a
/// basic block. A probe between the two would change the program's rounding, so probes go only to
/// cuts: points that no such pair spans.
class Cuts {
public:
  explicit Cuts(llvm::BasicBlock &Block);
  /// The first cut after \p I.
  llvm::Instruction *after(const llvm::Instruction &I) const;
  /// The last cut ahead of \p I.
  llvm::Instruction *before(const llvm::Instruction &I) const;
  /// The last cut that a thread passes.
  llvm::Instruction *last() const { return Points.back(); }

private:
  std::vector<llvm::Instruction *> Points;
};

} // namespace warptally

#endif
