//===- Callees.h - Follows a twin's calls ---------------------------------===//

#ifndef WARPTALLY_DEVICE_CALLS_CALLEES_H
#define WARPTALLY_DEVICE_CALLS_CALLEES_H

#include "abi/abi.h"
#include "device/Twin.h"

namespace warptally {

/// Begins the name of every clone but the kernel's.
inline constexpr llvm::StringLiteral CalleePrefix = WT_CALLEE_PREFIX;

/// Sends the calls of \p T, which so far is only a kernel, to clones wherever that is safe.
void cloneCallees(Twin &T, const CallTargets &Targets, Sources &Files);

/// Whether \p F, a declaration, is one of the functions that CUDA gives to device code.
bool isInDeviceLibrary(const llvm::Function &F);

/// Why a twin's call to a function, or through a pointer, does not go to a clone.
llvm::StringRef whyNotFollowed(const llvm::CallBase &Call);

} // namespace warptally

#endif
