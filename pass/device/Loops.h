//===- Loops.h - Where lanes enter and leave a twin's loops ---------------===//

#ifndef WARPTALLY_DEVICE_LOOPS_H
#define WARPTALLY_DEVICE_LOOPS_H

#include "llvm/IR/CycleInfo.h"
#include <vector>

namespace warptally {

/// Gives each loop a block before it, where its lanes are counted as they enter, and each way out
/// of an outermost loop a block of its own, for the flush.
void addLoopBorders(llvm::Function &F);

/// The last points at which a thread that leaves the outermost loop \p Outer can still flush.
std::vector<llvm::Instruction *> waysOutOf(const llvm::Cycle &Outer);

} // namespace warptally

#endif
