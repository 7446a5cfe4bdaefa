//===- Assembly.h - The traffic of inline assembly ------------------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_ASSEMBLY_H
#define WARPTALLY_DEVICE_TRAFFIC_ASSEMBLY_H

#include "device/Accesses.h"
#include "llvm/IR/InstrTypes.h"

namespace warptally {

/// An access whose address or predicate is not certain is left unmeasured.
Traffic trafficOfAssembly(llvm::CallBase &Call);

} // namespace warptally

#endif
