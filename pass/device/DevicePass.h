//===- DevicePass.h - Gives every kernel a counting twin ------------------===//

#ifndef WARPTALLY_DEVICE_DEVICEPASS_H
#define WARPTALLY_DEVICE_DEVICEPASS_H

#include "llvm/IR/PassManager.h"

namespace warptally {

/// Adds a twin and a table for each kernel of a device module, and changes nothing that was there.
class DevicePass : public llvm::PassInfoMixin<DevicePass> {
public:
  explicit DevicePass(bool Optimized) : Optimized(Optimized) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM) const;
  static bool isRequired() { return true; }

private:
  bool Optimized;
};

} // namespace warptally

#endif
