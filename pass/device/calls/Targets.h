//===- Targets.h - Where a module's calls may lead ------------------------===//

#ifndef WARPTALLY_DEVICE_CALLS_TARGETS_H
#define WARPTALLY_DEVICE_CALLS_TARGETS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace warptally {

class CallTargets {
public:
  /// Looks at \p M before it has twins.
  explicit CallTargets(llvm::Module &M);

  /// The module's functions that the indirect call \p Call is likely to reach, smallest first. It
  /// may still reach others.
  llvm::SmallVector<llvm::Function *> of(const llvm::CallBase &Call) const;
  /// Whether the thread may end inside the function that \p Call calls, as far as it is in sight.
  bool mayEndThread(const llvm::CallBase &Call) const;
  /// Whether ptxas cannot bound the stack of \p Kernel; see Stacks.h.
  bool hasOpenStack(const llvm::Function &Kernel) const { return OpenStacks.contains(&Kernel); }

private:
  llvm::DenseMap<const llvm::FunctionType *, llvm::SmallVector<llvm::Function *>> AddressTaken;
  llvm::DenseSet<const llvm::Function *> Ending, OpenStacks;
};

/// Whether \p F is a device function of this module whose address is taken here.
bool mayBeCalledIndirectly(const llvm::Function &F);

/// Marks a twin's call, for endsThread().
void markAsEnding(llvm::CallBase &Call);
/// Whether the thread may end at \p I, an instruction of a twin, without a fault.
bool endsThread(const llvm::Instruction &I);

} // namespace warptally

#endif
