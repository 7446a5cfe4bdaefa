//===- ProbeLibrary.h - The probes, linked into a device module -----------===//

#ifndef WARPTALLY_DEVICE_PROBES_PROBELIBRARY_H
#define WARPTALLY_DEVICE_PROBES_PROBELIBRARY_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace warptally {

/// The functions of runtime/probes/probes.c, which says what each does.
class ProbeLibrary {
public:
  /// Adds to \p M the probes for the architecture that \p Kernel is compiled for.
  static llvm::Expected<ProbeLibrary> link(llvm::Module &M, const llvm::Function &Kernel);
  /// \p F may be null.
  static bool isProbe(const llvm::Function *F);

  /// Calls `wt_probe_` \p Name.
  llvm::CallInst *call(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                       llvm::ArrayRef<llvm::Value *> Args = {});
  /// Calls a copy of it, in which a further parameter is always \p Last.
  llvm::CallInst *callCopyFor(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                              llvm::ArrayRef<llvm::Value *> Args, bool Last);
  /// Inlines the calls made so far: those of the short probes or, with \p All, every one.
  void inlineCalls(bool All);
  /// Leaves in the module only the probes that are still called.
  void dropUnused();

private:
  explicit ProbeLibrary(llvm::Module &M) : M(&M) {}

  llvm::Module *M;
  llvm::SmallVector<llvm::CallBase *, 0> Calls;
};

} // namespace warptally

#endif
