//===- Plan.h - Where buffers die, and what the runtime must be told ------===//

#ifndef WARPTALLY_EARLY_PLAN_H
#define WARPTALLY_EARLY_PLAN_H

#include "early/proof/Trace.h"
#include "llvm/ADT/MapVector.h"

namespace warptally::early {

/// What goes around one instruction. Buffers are named by their index in the trace.
struct Action {
  llvm::Function *Callee = nullptr; ///< If it is one of CUDA's.
  std::optional<unsigned> Allocates;
  llvm::SmallVector<unsigned, 1> MayFree;
  /// The wt_work_flags, if the runtime must know of the work that it queues.
  std::optional<uint32_t> Work;
  bool Settles = false;
  bool Lends = false;
  /// The buffers that die after it, for each successor if it ends a block.
  llvm::SmallVector<std::pair<unsigned, llvm::SmallVector<unsigned, 2>>, 1> Hints;
};

struct Verdict {
  /// Where hints go. With any, the buffer has a ticket.
  llvm::SmallVector<Point, 1> Hints;
  std::optional<unsigned> Ticket;
  /// The innermost context that spans its life.
  const Context *Owner = nullptr;
  std::string Text; ///< Of its remark.
  /// What the report says instead if a loan turns out not to be borrowed.
  std::string TextIfKept;
};

struct Plan {
  Trace Found;
  std::vector<Verdict> Verdicts; ///< By buffer.
  unsigned Tickets = 0;
  llvm::DenseMap<const Context *, llvm::MapVector<llvm::Instruction *, Action>> Actions;
};

inline bool isOnlyBorrowed(const Buffer &Each) {
  return Each.Borrowed && !Each.Refused;
}

/// Fills in all but the trace, and the verdicts' texts.
void planHints(Plan &P);

} // namespace warptally::early

#endif
