//===- Reductions.h - Atomics whose result is unused ----------------------===//
//
// LLVM writes each atomic as `atom`, which ptxas takes for a poll even if nothing reads its result.
// As `red`, one in global memory does the same and leaves the lanes of its loop together.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_REDUCTIONS_H
#define WARPTALLY_DEVICE_REDUCTIONS_H

#include "llvm/IR/Function.h"

namespace warptally {

/// Whether \p I is an atomic that can be written as `red`.
bool isReduction(const llvm::Instruction &I);

/// Does so for all in \p F.
void rewriteReductions(llvm::Function &F);

} // namespace warptally

#endif
