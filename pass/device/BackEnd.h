//===- BackEnd.h - What LLVM's back end will make of a kernel -------------===//

#ifndef WARPTALLY_DEVICE_BACKEND_H
#define WARPTALLY_DEVICE_BACKEND_H

#include "device/Twin.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace warptally {

/// Leaves the twin the accesses that the back end will leave its kernel, with their address spaces,
/// widths and ways of computing addresses.
void anticipateBackEnd(Twin &T, llvm::OptimizationLevel Level, llvm::FunctionAnalysisManager &FAM);

} // namespace warptally

#endif
