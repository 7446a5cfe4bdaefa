//===- Accesses.h - What an instruction does to memory --------------------===//

#ifndef WARPTALLY_DEVICE_ACCESSES_H
#define WARPTALLY_DEVICE_ACCESSES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"

namespace warptally {

constexpr unsigned WordSize = 4, SectorSize = 32, LineSize = 128;

/// Generic means that only the running twin can tell.
enum class Space : uint8_t { Global, Shared, Local, Constant, Generic };
enum class Operation : uint8_t { Load, Store, Atomic };
/// What an access is part of.
enum class Origin : uint8_t { Plain, Copy, AsyncCopy, Matrix };

/// How a request is served. Only PastCache makes a difference outside shared memory.
enum class CostRule : uint8_t {
  Plain,
  /// Groups of lanes never pair up, as for ldmatrix.
  Unpaired,
  /// Lanes with the same address take turns too, as for atomics.
  Serial,
  /// The two kinds of cp.async, whose costs depend on both addresses.
  ThroughCache,
  PastCache,
};

/// When the lanes of an atomic that have one address are served as one.
enum class Combining : uint8_t { Never, IfUniform, Always };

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
  /// The other address of cp.async, if the rule needs it. It is null in lanes that have none.
  llvm::Value *Partner = nullptr;
  Origin Via = Origin::Plain;
  CostRule Rule = CostRule::Plain;
  /// How often it goes through shared memory.
  uint8_t Passes = 1;
  /// Volatile or atomic, so that ptxas leaves it as it is.
  bool IsOrdered = false;
  /// For a piece of a copy of known length, the bytes of all of it.
  unsigned Whole = 0;
  Combining Combines = Combining::Never;

  bool mayBeGlobal() const { return Where == Space::Global || Where == Space::Generic; }
};

/// Both parts are empty for an instruction that causes no memory traffic.
struct Traffic {
  llvm::SmallVector<Access, 1> Accesses;
  /// Why the traffic can't be counted.
  llvm::StringRef Unmeasured;
};

/// May insert, before \p I, instructions that compute the addresses and guards.
Traffic trafficOf(llvm::Instruction &I);

/// How many bytes \p A lies above \p B in every lane, if that is a constant.
std::optional<int64_t> distanceBetween(const Access &A, const Access &B, llvm::ScalarEvolution &SE);

} // namespace warptally

#endif
