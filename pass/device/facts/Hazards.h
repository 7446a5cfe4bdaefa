//===- Hazards.h - What may part or join a warp's lanes, besides branches -===//

#ifndef WARPTALLY_DEVICE_FACTS_HAZARDS_H
#define WARPTALLY_DEVICE_FACTS_HAZARDS_H

#include "device/Twin.h"

namespace warptally {

/// In order of doubt.
enum class Hazard : uint8_t {
  None,
  /// May see what another lane writes meanwhile. ptxas lets the lanes of a loop around it drift.
  Poll,
  /// Waits for other lanes, which may then go on together.
  Meeting,
  /// Anything may happen to the lanes, as in a call to code that is out of sight.
  Unknown,
};

class Hazards {
public:
  explicit Hazards(const Twin &T);
  Hazard of(const llvm::Instruction &I);
  /// Whether lanes may wait at \p I for others that come by another way, or in another trip.
  bool mayGatherLanes(const llvm::Instruction &I);

private:
  Hazard ofCallee(const llvm::Function &Callee);

  const Twin &T;
  bool HasCalls;
  llvm::DenseMap<const llvm::Function *, Hazard> Callees;
};

/// Whether ptxas may take \p I for a poll, once reductions are rewritten.
bool mayPoll(const llvm::Instruction &I);

/// Whether all of a warp's living lanes leave \p I together.
bool isBlockBarrier(const llvm::Instruction &I);

} // namespace warptally

#endif
