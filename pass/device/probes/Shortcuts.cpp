//===- Shortcuts.cpp - Costs that follow from an address's stride ---------===//

#include "device/probes/Shortcuts.h"
#include "abi/abi.h"

using namespace llvm;
using namespace warptally;

static unsigned idealOfFullWarp(const Access &A) {
  switch (A.Where) {
  case Space::Shared:
    return divideCeil(A.Size, WordSize);
  case Space::Local:
    return WT_WARP_SIZE * WordSize / SectorSize;
  case Space::Constant:
    return 1;
  default:
    return A.Size * WT_WARP_SIZE / SectorSize;
  }
}

static Expectation expectationOfOneAddress(const Access &A, Shortcut When) {
  bool IsWide = A.Where == Space::Shared && A.Size > WordSize;
  When.NeedsFullWarp = IsWide || A.Where == Space::Local;
  unsigned Ideal = When.NeedsFullWarp ? idealOfFullWarp(A) / (IsWide && mayPair(A) ? 2 : 1) : 1;
  // The collisions of an atomic follow from its lanes, but only if no probe may count them too.
  if (A.Where == Space::Generic || A.Rule == CostRule::Serial ||
      (A.What == Operation::Atomic && (!When.isUnconditional() || A.Guard)))
    return {Ideal};
  return {Ideal, When};
}

Expectation warptally::expectationOf(const Access &A, bool IsUniform,
                                     std::optional<int64_t> Stride) {
  unsigned Ideal = idealOfFullWarp(A);
  if (!Stride || A.Partner)
    return {Ideal};
  Shortcut When;
  When.NeedsWholeRows = !IsUniform;
  if (*Stride == 0)
    return expectationOfOneAddress(A, When);
  if (A.Where == Space::Global && *Stride == A.Size) {
    When.NeedsFullWarp = When.NeedsAlignment = true;
    return {Ideal, When};
  }
  if (A.Where != Space::Shared)
    return {Ideal};
  // An odd number of elements goes through all banks, and less than a word stays within one row.
  int64_t Width = std::max(A.Size, WordSize);
  bool IsOdd = *Stride % Width == 0 && *Stride / Width % 2;
  bool IsShort = *Stride > -Width && *Stride < Width && A.What != Operation::Atomic;
  When.NeedsFullWarp = A.Size > WordSize;
  if (IsOdd || (IsShort && !When.NeedsFullWarp))
    return {Ideal, When};
  return {Ideal};
}
