//===- Inlining.h - Whether probes may be calls ---------------------------===//
//
// Probes are calls where they can be, since ptxas takes minutes over a large kernel with them
// inlined.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_INLINING_H
#define WARPTALLY_DEVICE_PROBES_INLINING_H

#include "device/facts/Flow.h"
#include "llvm/IR/CycleInfo.h"

namespace warptally {

/// Whether calls in \p C would leave the way that \p T runs unchanged. \p Lanes may be null.
bool mayCallProbes(const Twin &T, const Clone &C, const llvm::CycleInfo &Cycles, const Flow *Lanes);

} // namespace warptally

#endif
