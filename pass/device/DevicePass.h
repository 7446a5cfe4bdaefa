//===- DevicePass.h - Gives every kernel a counting twin ------------------===//

#ifndef WARPTALLY_DEVICE_DEVICEPASS_H
#define WARPTALLY_DEVICE_DEVICEPASS_H

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace warptally {

/// Adds a twin and a table for each kernel of a device module, and changes nothing that was there.
class DevicePass : public llvm::PassInfoMixin<DevicePass> {
public:
  /// See LinkTime.h for the last two.
  enum class Stage : uint8_t { Compiling, BeforeLinking, Linking };

  DevicePass(llvm::OptimizationLevel Level, Stage When) : Level(Level), When(When) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM) const;
  static bool isRequired() { return true; }

private:
  bool needsTwin(const llvm::Function &F) const;
  void warnOfFlags(llvm::Function &Kernel) const;

  llvm::OptimizationLevel Level;
  Stage When;
};

} // namespace warptally

#endif
