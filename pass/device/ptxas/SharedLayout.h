//===- SharedLayout.h - What ptxas knows of shared addresses --------------===//

#ifndef WARPTALLY_DEVICE_PTXAS_SHAREDLAYOUT_H
#define WARPTALLY_DEVICE_PTXAS_SHAREDLAYOUT_H

#include "device/Accesses.h"
#include "device/Twin.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include <optional>

namespace warptally {

/// ptxas places shared variables itself, so it knows alignments and distances that LLVM does not.
class SharedLayout {
public:
  /// For the accesses of \p F, which is part of \p T.
  SharedLayout(const Twin &T, const llvm::Function &F);

  /// The offset of \p A from the last address that is a multiple of \p Bytes, which is at most 16.
  std::optional<unsigned> placeIn(const Access &A, unsigned Bytes) const;
  /// Like distanceBetween, but also from one static variable to another.
  std::optional<int64_t> distance(const Access &A, const Access &B,
                                  llvm::ScalarEvolution &SE) const;

private:
  void placeVariables(const Twin &T);
  llvm::KnownBits lowBitsOf(const llvm::Value &V) const;
  llvm::KnownBits compute(const llvm::Operator &Op) const;
  llvm::KnownBits computeAddress(const llvm::GEPOperator &GEP) const;
  llvm::KnownBits computeChoice(llvm::User::const_op_range Choices) const;

  const llvm::DataLayout &DL;
  /// Of the static variables that ptxas places.
  llvm::DenseMap<const llvm::Value *, uint64_t> Offsets;
  /// The four lowest bits of variables' addresses, and of instructions' values.
  llvm::DenseMap<const llvm::Value *, llvm::KnownBits> LowBits;
};

} // namespace warptally

#endif
