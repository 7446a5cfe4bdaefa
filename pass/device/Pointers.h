//===- Pointers.h - Which buffers a kernel can reach ----------------------===//
//
// The runtime takes a launch's arguments for its uses of buffers. This says where the arguments
// are, and whether they are the whole story. It serves findings, and proves nothing for a free.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_POINTERS_H
#define WARPTALLY_DEVICE_POINTERS_H

#include "llvm/IR/Function.h"

namespace warptally {

llvm::SmallVector<uint32_t> parameterSizesOf(const llvm::Function &Kernel);

/// WT_TABLE_FOLLOWS_POINTERS and WT_TABLE_KEEPS_POINTERS, as far as they apply.
uint32_t pointerFlagsOf(const llvm::Function &Kernel);

} // namespace warptally

#endif
