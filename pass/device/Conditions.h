//===- Conditions.h - The user's conditions that lost their branches ------===//

#ifndef WARPTALLY_DEVICE_CONDITIONS_H
#define WARPTALLY_DEVICE_CONDITIONS_H

#include "support/Sources.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// Notes in a device module where the user wrote an `if` or a `?:`. It runs before the optimiser,
/// after which nothing tells their selects from those that it invents, and it changes no code.
class NoteConditionsPass : public llvm::PassInfoMixin<NoteConditionsPass> {
public:
  static llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

class UserConditions {
public:
  /// Reads what NoteConditionsPass left in \p M.
  explicit UserConditions(const llvm::Module &M);

  using Predicated = std::pair<const llvm::Instruction *, const llvm::DILocation *>;
  /// For each of the user's conditions that \p Block acts on without a branch, the first
  /// instruction that does so, and the condition's place.
  llvm::SmallVector<Predicated> predicatedIn(const llvm::BasicBlock &Block) const;

private:
  bool isNoted(const llvm::DILocation *Loc) const;
  const llvm::DILocation *placeOf(const llvm::Value &Condition, unsigned Depth = 0) const;

  llvm::DenseSet<std::tuple<const llvm::DIFile *, unsigned, unsigned>> Places;
};

} // namespace warptally

#endif
