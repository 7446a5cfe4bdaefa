//===- CudartNames.h - Which of cudart's functions have hooks -------------===//

#ifndef WARPTALLY_HOST_CUDARTNAMES_H
#define WARPTALLY_HOST_CUDARTNAMES_H

#include "abi/abi.h"
#include "llvm/ADT/StringSwitch.h"
#include <optional>

namespace warptally {

/// Strips the suffix that selects the per-thread default stream; returns whether there was one.
inline bool consumePerThreadSuffix(llvm::StringRef &Name) {
  return Name.consume_back("_ptsz") || Name.consume_back("_ptds");
}

inline std::optional<wt_call> watchedCall(llvm::StringRef Name) {
#define CASE(Function, Call) .Case(#Function, Call)
  return llvm::StringSwitch<std::optional<wt_call>>(Name) WT_WATCHED_CALLS(CASE).Default(
      std::nullopt);
#undef CASE
}

} // namespace warptally

#endif
