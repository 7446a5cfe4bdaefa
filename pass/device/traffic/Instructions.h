//===- Instructions.h - The traffic of PTX's instructions -----------------===//
//
// These arrive as inline assembly or as NVVM intrinsics, whose names are much the same.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_TRAFFIC_INSTRUCTIONS_H
#define WARPTALLY_DEVICE_TRAFFIC_INSTRUCTIONS_H

#include "device/traffic/Addresses.h"
#include "device/traffic/PtxText.h"

namespace warptally {

/// Why the instruction's traffic is never measured, whatever its operands. Empty for all others.
llvm::StringRef whyNeverMeasured(const Mnemonic &Name, const llvm::Function &Within);

/// Whether it is cp.async itself, and not one of the instructions that wait for it.
bool isAsyncCopy(const Mnemonic &Name);

bool movesFragment(const Mnemonic &Name);

struct AsyncCopy {
  Address To, From;
  unsigned Bytes;
  /// If set, only the lanes in which it is not zero read. The others write zeros.
  llvm::Value *Reads;
};

Traffic trafficOfAsyncCopy(llvm::Instruction &I, const Mnemonic &Name, const AsyncCopy &Copy);

} // namespace warptally

#endif
