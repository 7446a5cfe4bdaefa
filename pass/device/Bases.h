//===- Bases.h - Which pointer an address is an offset from ---------------===//

#ifndef WARPTALLY_DEVICE_BASES_H
#define WARPTALLY_DEVICE_BASES_H

#include "llvm/IR/Value.h"
#include <optional>

namespace warptally {

/// A pointer among a kernel's arguments, by itself or \p Offset bytes into a struct.
struct ArgumentWord {
  unsigned Parameter;
  uint64_t Offset;
};

/// The one that \p Pointer always derives from, if there is one.
std::optional<ArgumentWord> argumentBehind(const llvm::Value &Pointer);

/// Whether both derive from the same pointers.
bool haveSameBases(const llvm::Value &A, const llvm::Value &B);

} // namespace warptally

#endif
