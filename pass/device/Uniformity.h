//===- Uniformity.h - Addresses that cannot differ ------------------------===//

#ifndef WARPTALLY_DEVICE_UNIFORMITY_H
#define WARPTALLY_DEVICE_UNIFORMITY_H

#include "device/Accesses.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// Whether all lanes of a request are sure to have one address.
bool hasUniformAddress(const Access &A, llvm::FunctionAnalysisManager &FAM);

/// Whether all requests of a launch are.
bool hasFixedAddress(const Access &A);

} // namespace warptally

#endif
