//===- Constructors.h - When a unit's kernels become known ----------------===//

#ifndef WARPTALLY_SUPPORT_CONSTRUCTORS_H
#define WARPTALLY_SUPPORT_CONSTRUCTORS_H

#include "llvm/IR/Module.h"

namespace warptally {

/// Ahead of the program's own constructors, which may launch kernels.
constexpr int ConstructorPriority = 100;

/// clang registers a unit's kernels with cudart after its static initialisers, and nvcc before.
/// Makes it before, and returns whether \p M changed.
bool registerBeforeInitializers(llvm::Module &M);

} // namespace warptally

#endif
