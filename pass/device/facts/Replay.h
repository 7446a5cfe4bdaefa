//===- Replay.h - Computes outside a loop what it computes at first -------===//

#ifndef WARPTALLY_DEVICE_FACTS_REPLAY_H
#define WARPTALLY_DEVICE_FACTS_REPLAY_H

#include "llvm/Analysis/LoopInfo.h"

namespace warptally {

/// Computes ahead of \p Before, which \p L's preheader dominates, the value that \p V has in the
/// first trip of \p L and of each loop in it. What can't be computed again, such as a load, is
/// taken to be zero.
llvm::Value *replayFirstTrip(llvm::Value *V, const llvm::Loop &L, const llvm::LoopInfo &Loops,
                             llvm::Instruction *Before);

/// Whether that needs no such guess.
bool canReplayFirstTrip(llvm::Value *V, const llvm::Loop &L, const llvm::LoopInfo &Loops);

} // namespace warptally

#endif
