//===- Cloning.h - Copies of functions that can take probes ---------------===//

#ifndef WARPTALLY_DEVICE_CALLS_CLONING_H
#define WARPTALLY_DEVICE_CALLS_CLONING_H

#include "llvm/IR/Function.h"

namespace warptally {

/// Takes back the promises that probes break, from a function or a call.
template <typename T> void allowProbes(T &Target) {
  using llvm::Attribute;
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoSync, Attribute::Speculatable})
    Target.removeFnAttr(Kind);
  Target.setConvergent();
}

/// \p Type with \p Extra after its parameters.
llvm::FunctionType *withParameters(const llvm::FunctionType &Type,
                                   llvm::ArrayRef<llvm::Type *> Extra);

/// The copy has the linkage of \p F, and all its other attributes that probes allow.
llvm::Function *cloneWithParameters(llvm::Function &F, llvm::ArrayRef<llvm::Type *> Extra,
                                    const llvm::Twine &Name);

/// Whether a call to \p Callee could go to a copy instead.
bool canClone(const llvm::Function &Callee);

} // namespace warptally

#endif
