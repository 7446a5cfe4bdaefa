//===- Prediction.h - The accesses that ptxas will leave ------------------===//
//
// The rules in this folder are read off the machine code of ptxas 13.0. They change what is
// counted; the twin's own accesses stay as they are.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_PTXAS_PREDICTION_H
#define WARPTALLY_DEVICE_PTXAS_PREDICTION_H

#include "device/ptxas/SharedLayout.h"
#include "device/ptxas/Spells.h"
#include "llvm/IR/Dominators.h"

namespace warptally {

/// Takes out of \p Blocks the accesses that ptxas drops, and widens those that it merges.
void predictPtxas(BlockTraffic &Blocks, const SharedLayout &Layout, const llvm::DominatorTree &DT,
                  llvm::ScalarEvolution &SE);

} // namespace warptally

#endif
