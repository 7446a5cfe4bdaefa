//===- Spells.h - Where ptxas takes memory to be unchanged ----------------===//

#ifndef WARPTALLY_DEVICE_PTXAS_SPELLS_H
#define WARPTALLY_DEVICE_PTXAS_SPELLS_H

#include "device/Stretches.h"
#include "llvm/ADT/MapVector.h"

namespace warptally {

/// The stretches of a function's blocks, which are in reverse post-order.
using BlockTraffic = llvm::MapVector<llvm::BasicBlock *, std::vector<Stretch>>;

/// The loads that all see one state of a space. ptxas tells no addresses apart here, so any store
/// to the space ends a spell, as does a barrier or a call.
struct Spell {
  /// What the instruction that began it wrote.
  llvm::SmallVector<Access *, 1> Stores;
  /// Each comes after those that dominate it.
  std::vector<Access *> Loads;
};

/// The spells of global or shared memory. They point into \p Blocks.
std::vector<Spell> findSpells(BlockTraffic &Blocks, Space Where);

/// Whether ptxas moves no access past \p I, whatever \p I itself reads or writes.
bool isBarrierToPtxas(const llvm::Instruction &I);

} // namespace warptally

#endif
