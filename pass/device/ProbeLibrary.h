//===- ProbeLibrary.h - The probes, linked into a device module -----------===//

#ifndef WARPTALLY_DEVICE_PROBELIBRARY_H
#define WARPTALLY_DEVICE_PROBELIBRARY_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace warptally {

/// The functions of runtime/probes/probes.c, which says what each does.
class ProbeLibrary {
public:
  /// Adds to \p M the probes for the architecture that \p Kernel is compiled for.
  static llvm::Expected<ProbeLibrary> link(llvm::Module &M, const llvm::Function &Kernel);

  /// Calls `wt_probe_` \p Name.
  llvm::CallInst *call(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                       llvm::ArrayRef<llvm::Value *> Args = {});
  /// Inlines every call made so far.
  void inlineCalls();
  /// Removes the probes from the module again.
  void unlink();

private:
  explicit ProbeLibrary(llvm::Module &M) : M(&M) {}

  llvm::Module *M;
  std::vector<llvm::CallInst *> Calls;
};

} // namespace warptally

#endif
