//===- Globals.h - Which code can reach each of a module's variables ------===//

#ifndef WARPTALLY_EARLY_PROOF_GLOBALS_H
#define WARPTALLY_EARLY_PROOF_GLOBALS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace warptally::early {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Adds all that the functions reach by direct calls.
void addCallees(FunctionSet &Functions);
/// Adds all that reach the functions by direct calls.
void addCallers(FunctionSet &Functions);

/// Whether \p U loads or stores through its pointer, or has cudaMalloc do so, and nothing else.
bool onlyAccesses(const llvm::Use &U);

class Globals {
public:
  /// \p IsWholeProgram promises that no other file refers to what \p M defines.
  Globals(llvm::Module &M, bool IsWholeProgram);

  /// Whether code that the module does not show may call \p F.
  [[nodiscard]] bool isEntry(const llvm::Function &F) const { return Entries.contains(&F); }
  /// Whether \p F is main, and runs just once.
  [[nodiscard]] bool isMain(const llvm::Function &F) const { return &F == Main; }
  /// Whether only direct calls from main lead to the code that names \p G.
  [[nodiscard]] bool isMains(const llvm::GlobalVariable &G) const { return Mains.contains(&G); }
  /// Whether \p G is only ever accessed by its name, and in this module.
  [[nodiscard]] bool isOnlyNamed(const llvm::GlobalVariable &G) const {
    return OnlyNamed.contains(&G);
  }
  /// Those of main's that \p F or its callees name.
  llvm::ArrayRef<llvm::GlobalVariable *> namedBy(llvm::Function &F);

private:
  const llvm::Function *Main = nullptr;
  llvm::SmallPtrSet<const llvm::Function *, 16> Entries;
  llvm::SmallPtrSet<const llvm::GlobalVariable *, 16> Mains;
  llvm::SmallPtrSet<const llvm::GlobalVariable *, 16> OnlyNamed;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<llvm::GlobalVariable *>> Named;
  llvm::DenseMap<const llvm::Function *, llvm::SmallVector<llvm::GlobalVariable *>> Reached;
};

} // namespace warptally::early

#endif
