//===- Dispatcher.h - Turns an indirect call into direct ones -------------===//

#ifndef WARPTALLY_DEVICE_CALLS_DISPATCHER_H
#define WARPTALLY_DEVICE_CALLS_DISPATCHER_H

#include "llvm/IR/Instructions.h"

namespace warptally {

/// Makes a function to stand in for the indirect call \p Call. It takes the call's arguments, the
/// pointer, and then \p Extra. With one switch it calls whichever of \p Targets the pointer points
/// to, or else the pointer, all at the call's line.
///
/// Branching at the call itself would split its block, and so change which products are fused.
llvm::Function *createDispatcher(llvm::CallInst &Call, llvm::ArrayRef<llvm::Function *> Targets,
                                 llvm::ArrayRef<llvm::Type *> Extra, const llvm::Twine &Name);

} // namespace warptally

#endif
