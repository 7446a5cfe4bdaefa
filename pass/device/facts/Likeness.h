//===- Likeness.h - What all of a launch's blocks do alike ----------------===//
//
// What depends on nothing but threadIdx and the launch needs counting in one block only.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_FACTS_LIKENESS_H
#define WARPTALLY_DEVICE_FACTS_LIKENESS_H

#include "device/facts/Patterns.h"

namespace warptally {

class Likeness {
public:
  Likeness(const Twin &T, const Clone &C, const Flow &Lanes, const Forms &Values);

  /// Whether the same lanes pass \p Block equally often.
  bool isPassedAlike(const llvm::BasicBlock &Block) const { return !Unlike.contains(&Block); }
  /// Whether they also go on in the same ways.
  bool decidesAlike(const llvm::BasicBlock &Block) {
    return isPassedAlike(Block) && !Varies.mayDiverge(Block);
  }
  /// Whether they also have the same \p P there.
  bool isAlikeAt(const Pattern &P, const llvm::BasicBlock &Block) const;

private:
  bool isAlike(const Atom &A) const;

  const Forms &Values;
  Variation Varies;
  llvm::DenseSet<const llvm::BasicBlock *> Unlike;
};

} // namespace warptally

#endif
