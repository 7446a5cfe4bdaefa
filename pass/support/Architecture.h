//===- Architecture.h - The GPU that a function is built for --------------===//

#ifndef WARPTALLY_SUPPORT_ARCHITECTURE_H
#define WARPTALLY_SUPPORT_ARCHITECTURE_H

#include "llvm/IR/Function.h"

namespace warptally {

/// 90 for sm_90 and sm_90a, and zero if \p F names no GPU.
inline unsigned architectureOf(const llvm::Function &F) {
  llvm::StringRef Target = F.getFnAttribute("target-cpu").getValueAsString();
  unsigned Number = 0;
  return Target.consume_front("sm_") && !Target.consumeInteger(10, Number) ? Number : 0;
}

} // namespace warptally

#endif
