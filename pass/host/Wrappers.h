//===- Wrappers.h - Functions that allocate on behalf of their callers ----===//
//
// An allocation is reported at the line that a user would edit. For one in a wrapper, that is the
// line that calls the wrapper.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_HOST_WRAPPERS_H
#define WARPTALLY_HOST_WRAPPERS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstrTypes.h"

namespace warptally {

/// The direct calls to \p Callee that can be hooked.
llvm::SmallVector<llvm::CallBase *> directCallsTo(llvm::Function &Callee);

/// Whether a function of another file takes a size and gives a pointer, as a wrapper would.
bool looksLikeWrapperCall(const llvm::CallBase &Call);

struct Wrappers {
  llvm::DenseSet<const llvm::Function *> Functions;
  /// Their calls that allocate, directly or not.
  llvm::DenseSet<const llvm::CallBase *> Allocations;
};

/// Call it before hooking.
Wrappers findWrappers(llvm::Module &M);

} // namespace warptally

#endif
