//===- Relatives.h - Where an instruction without a line came from --------===//

#ifndef WARPTALLY_SUPPORT_RELATIVES_H
#define WARPTALLY_SUPPORT_RELATIVES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instruction.h"

namespace warptally {

/// The optimiser drops the line of what it hoists, and gives line 0 to what it merges. For such an
/// instruction, these are others that have a line, the likeliest to share its own first.
llvm::SmallVector<const llvm::Instruction *> relativesOf(const llvm::Instruction &I);

} // namespace warptally

#endif
