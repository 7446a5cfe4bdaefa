//===- Loops.h - Where lanes enter and leave a twin's loops ---------------===//

#ifndef WARPTALLY_DEVICE_PROBES_LOOPS_H
#define WARPTALLY_DEVICE_PROBES_LOOPS_H

#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include <vector>

namespace warptally {

/// Gives each loop a block before it, where its lanes are counted as they enter, and each way out
/// of an outermost loop a block of its own, for the flush.
void addLoopBorders(llvm::Function &F);

/// The last points at which a thread that leaves an outermost loop, or a function, can still flush.
std::vector<llvm::Instruction *> waysOutOf(const llvm::Cycle &Outer);
std::vector<llvm::Instruction *> waysOutOf(llvm::Function &F);

/// Keeps ptxas from unrolling the loops that have more probes than counts of their trips. It may
/// put the odd trips first, and so bring together lanes that are in different ones.
void keepProbedLoopsRolled(const llvm::DominatorTree &DT);

} // namespace warptally

#endif
