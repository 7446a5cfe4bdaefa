//===- SharedMerging.h - The shared accesses that ptxas will merge --------===//

#ifndef WARPTALLY_DEVICE_SHAREDMERGING_H
#define WARPTALLY_DEVICE_SHAREDMERGING_H

#include "device/Accesses.h"
#include "device/Twin.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include <optional>
#include <vector>

namespace warptally {

/// How many bytes \p A lies above \p B in every lane, if that is a constant.
std::optional<int64_t> distanceBetween(const Access &A, const Access &B, llvm::ScalarEvolution &SE);

/// ptxas places shared variables itself, so it knows alignments that LLVM does not, and merges
/// neighbouring accesses once more. This predicts the result; the twin's code stays as it
/// is.
class SharedMerging {
public:
  explicit SharedMerging(const Twin &T);

  /// Rewrites accesses of one basic block, which are in order and have no barrier between them.
  void merge(std::vector<Access> &Accesses, llvm::ScalarEvolution &SE) const;

private:
  std::optional<unsigned> placeIn(const Access &A, unsigned Bytes, llvm::ScalarEvolution &SE) const;
  std::optional<int64_t> distanceInLayout(const Access &A, const Access &B,
                                          llvm::ScalarEvolution &SE) const;
  void mergeTo(unsigned Bytes, llvm::MutableArrayRef<Access> Run, llvm::ScalarEvolution &SE) const;

  bool IsRelocatable;
  llvm::DenseMap<const llvm::GlobalVariable *, uint64_t> Offsets;
};

} // namespace warptally

#endif
