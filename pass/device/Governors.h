//===- Governors.h - Which branches turn lanes away from a block ----------===//

#ifndef WARPTALLY_DEVICE_GOVERNORS_H
#define WARPTALLY_DEVICE_GOVERNORS_H

#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"

namespace warptally {

class Governors {
public:
  Governors(llvm::Function &F, const llvm::CycleInfo &Cycles);

  /// The closest dominator that may run with more lanes than \p Block: the one that decides whether
  /// it runs, or the one before its loop. Null if every lane that enters the function gets here.
  const llvm::BasicBlock *parentOf(const llvm::BasicBlock &Block) const;
  /// The blocks whose branches can turn lanes away between \p Parent and \p Block.
  llvm::SmallVector<const llvm::BasicBlock *> between(const llvm::BasicBlock &Parent,
                                                      const llvm::BasicBlock &Block) const;

private:
  const llvm::CycleInfo &Cycles;
  llvm::DominatorTree DT;
  llvm::PostDominatorTree PDT;
  /// For each block, those that it is control dependent on.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<const llvm::BasicBlock *, 2>> Deciders;
};

} // namespace warptally

#endif
