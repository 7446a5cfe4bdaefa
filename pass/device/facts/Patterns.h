//===- Patterns.h - What about an address decides its cost ----------------===//

#ifndef WARPTALLY_DEVICE_FACTS_PATTERNS_H
#define WARPTALLY_DEVICE_FACTS_PATTERNS_H

#include "device/Accesses.h"
#include "device/facts/Forms.h"

namespace warptally {

/// Requests of the same lanes, kind and pattern cost the same.
struct Pattern {
  /// The part of the address that may differ between lanes.
  Form Spread;
  /// The rest, but for what can't change the cost: whole sectors, or whole elements and words where
  /// they only rotate the banks, or pick other rows or constants.
  Form Shift;

  bool operator<(const Pattern &Other) const {
    return std::tie(Spread, Shift) < std::tie(Other.Spread, Other.Shift);
  }
};

class Patterns {
public:
  explicit Patterns(Forms &Values, const Flow &Lanes) : Values(Values), Lanes(Lanes) {}

  /// Of \p A's own address or, with \p OfPartner, its other one.
  Pattern of(const Access &A, bool OfPartner = false);
  /// The constant by which \p F grows from one lane to the next, provided that the block's width is
  /// a multiple of 32.
  std::optional<int64_t> laneStrideOf(const Form &F, const llvm::BasicBlock &Block,
                                      unsigned Depth = 0);
  /// The width of a block at which \p F has that stride from the end of one row to the start of the
  /// next too, or else zero.
  unsigned seamlessWidthOf(const Form &F) const;
  /// How far the shift moves with each trip of \p L, if that is all that changes in the loop.
  std::optional<Form> stepOf(const Pattern &P, const llvm::Loop &L) const;

private:
  std::optional<int64_t> laneStrideOf(unsigned Number, const llvm::BasicBlock &Block,
                                      unsigned Depth);
  bool countsLanesFromZero(llvm::Value *V, const llvm::BasicBlock &Block, unsigned Depth);

  Forms &Values;
  const Flow &Lanes;
};

} // namespace warptally

#endif
