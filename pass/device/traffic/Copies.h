//===- Copies.h - memcpy, memmove and memset ------------------------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_COPIES_H
#define WARPTALLY_DEVICE_TRAFFIC_COPIES_H

#include "device/Accesses.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"

namespace warptally {

/// Turns copies that are long, or whose length is not a constant, into loops. The back end does the
/// same before anything else, so this comes before address spaces are inferred.
void expandLongCopies(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

/// If \p A is in one of those loops, says so in it.
void noteLongCopy(Access &A);

/// The loads and then the stores that instruction selection will make of a short copy.
Traffic trafficOfCopy(llvm::MemIntrinsic &Copy);

} // namespace warptally

#endif
