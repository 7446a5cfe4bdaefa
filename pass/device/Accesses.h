//===- Accesses.h - What an instruction does to memory --------------------===//

#ifndef WARPTALLY_DEVICE_ACCESSES_H
#define WARPTALLY_DEVICE_ACCESSES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"

namespace warptally {

/// Generic means that only the running twin can tell.
enum class Space : uint8_t { Global, Shared, Local, Constant, Generic };
enum class Operation : uint8_t { Load, Store, Atomic };

/// One machine instruction's worth of traffic: Size bytes a lane, at Pointer + Offset.
struct Access {
  llvm::Instruction *Inst;
  llvm::Value *Pointer;
  int64_t Offset;
  unsigned Size;
  Space Where;
  Operation What;
  /// The variable that it touches, if it can only be one.
  const llvm::GlobalVariable *Variable;
  /// For an instruction that only some of the active lanes carry out: true in those lanes.
  llvm::Value *Guard = nullptr;
};

/// Both parts are empty for an instruction that causes no memory traffic.
struct Traffic {
  llvm::SmallVector<Access, 1> Accesses;
  /// Why the traffic can't be counted.
  llvm::StringRef Unmeasured;
};

Traffic trafficOf(llvm::Instruction &I);

} // namespace warptally

#endif
