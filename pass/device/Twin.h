//===- Twin.h - A kernel's clone, before it has probes --------------------===//

#ifndef WARPTALLY_DEVICE_TWIN_H
#define WARPTALLY_DEVICE_TWIN_H

#include "device/Waits.h"
#include "device/calls/Targets.h"
#include "support/Sources.h"

#include "llvm/IR/PassManager.h"
#include "llvm/IR/ValueHandle.h"
#include <vector>

namespace warptally {

/// The cloned kernel, which takes the slot as one more parameter, or a cloned callee, which takes
/// the slot and then the address of the thread's bits, which say where it saw divergence.
struct Clone {
  llvm::Function *F;
  /// Null for a dispatcher, which stands for an indirect call.
  const llvm::Function *Original;
  /// For a callee, the first call to it; null if that call turns out to be dead.
  llvm::WeakVH Call;
  /// For a callee in library code, the user's line that it works for.
  Location CalledFrom;

  bool isKernel() const { return F->getCallingConv() == llvm::CallingConv::PTX_Kernel; }
  llvm::Argument *slot() const { return F->getArg(F->arg_size() - (isKernel() ? 1 : 2)); }
  llvm::Argument *bits() const { return F->getArg(F->arg_size() - 1); }
};

struct Twin {
  /// The kernel first, and each callee after its first caller.
  std::vector<Clone> Clones;
  /// False if the parameters are already at their limit. The twin is then an empty kernel, there
  /// only because the host registers it.
  bool HasSlot = true;
  /// Whether it reaches a __device__ or __constant__ variable, or the address of a function.
  bool UsesGlobals = false;
  /// Whether it has only the stack that the program allows, and so no cloned callees.
  bool HasOpenStack = false;
  /// Whether a device link, and not ptxas, will place its shared variables.
  bool IsRelocatable = false;
  Waiting Waits = Waiting::Never;

  llvm::Function &kernel() const { return *Clones.front().F; }
  const llvm::Function &original() const { return *Clones.front().Original; }
  bool isClone(const llvm::Function *F) const;
};

/// Clones \p Kernel and what it calls. The kernel's calls pass poison for the bits.
Twin createTwin(llvm::Function &Kernel, const CallTargets &Targets, Sources &Files);

} // namespace warptally

#endif
