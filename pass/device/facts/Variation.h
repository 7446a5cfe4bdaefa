//===- Variation.h - Which values may differ between threads --------------===//

#ifndef WARPTALLY_DEVICE_FACTS_VARIATION_H
#define WARPTALLY_DEVICE_FACTS_VARIATION_H

#include "device/Twin.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace warptally {

/// The name of the special register that \p V reads, such as tid.x, or else an empty one.
llvm::StringRef specialRegisterOf(const llvm::Value *V);

/// LLVM's uniformity analysis, told more than NVPTX tells it: that takes blockIdx, the fields of
/// parameters and the result of every call to differ.
class Variation {
public:
  /// Between a warp's lanes, or between the threads that have one index in different blocks.
  enum class Among : uint8_t { Lanes, Blocks };
  Variation(const Twin &T, llvm::Function &F, Among Who);

  /// Whether those that compute \p V together get the same.
  bool isUniform(const llvm::Value *V) const;
  bool mayDiverge(const llvm::BasicBlock &Block) { return Info->hasDivergentTerminator(Block); }

private:
  llvm::FunctionAnalysisManager Analyses;
  llvm::UniformityInfo *Info;
};

} // namespace warptally

#endif
