//===- Handovers.h - Calls that are given buffers, and are not watched ----===//

#ifndef WARPTALLY_HOST_HANDOVERS_H
#define WARPTALLY_HOST_HANDOVERS_H

#include "abi/abi.h"
#include "llvm/IR/InstrTypes.h"
#include <optional>

namespace warptally {

/// What the function of this name may do with buffers; nothing if it is not known to take any.
std::optional<wt_handover> handoverOf(llvm::StringRef Name);

/// How many bytes behind an argument of such a call may hold pointers, and are safe to read.
uint64_t bytesBehind(const llvm::Use &Argument);

} // namespace warptally

#endif
