//===- Trace.h - What a function and its callees do with buffers ----------===//

#ifndef WARPTALLY_EARLY_PROOF_TRACE_H
#define WARPTALLY_EARLY_PROOF_TRACE_H

#include "llvm/IR/InstrTypes.h"
#include <deque>
#include <optional>

namespace warptally::early {

/// A function as one chain of calls reaches it.
struct Context {
  llvm::Function *F;
  const Context *Caller; ///< Null for the root.
  llvm::CallBase *Call;
};

struct Point {
  const Context *In = nullptr;
  llvm::Instruction *At = nullptr;
};

/// How a pointer gets out of the proof's sight. Tests can break the first few on purpose.
enum class Escape : uint8_t {
  Kernel,
  Copy,
  Call,
  Integer,
  Global,
  Capture,
  UnknownKernel,
  Store,
  Outlives,
  None
};

struct Refusal {
  Escape Way = Escape::None;
  Point Where;
  /// The symbol of the kernel or the function, if one is to blame.
  std::string Culprit;
};

/// A pointer among the arguments of another file's function. If that file is proved to only
/// *borrow* it, which is to use it and neither keep nor free it, it defines a symbol that says so.
struct Loan {
  const llvm::Function *To;
  unsigned Argument;
  uint32_t Offset;

  bool operator==(const Loan &Other) const {
    return To == Other.To && Argument == Other.Argument && Offset == Other.Offset;
  }
};

/// All that one allocation gives in one context, or one pointer among the root's arguments.
struct Buffer {
  Point Origin;
  std::optional<Refusal> Refused;
  /// Where the proof's view ends while other code can still reach it. That counts as a use.
  std::optional<Refusal> Outlived;
  /// What is proved of it holds only if all these are borrowed.
  llvm::SmallVector<Loan, 0> Loans;
  /// Set for a pointer among the root's arguments.
  std::optional<Loan> Borrowed;
};

/// Each buffer has two bits in a set of uses: for the newest instance, and for all earlier ones.
inline unsigned newestBit(unsigned Buffer) {
  return 2 * Buffer;
}
inline unsigned earlierBit(unsigned Buffer) {
  return 2 * Buffer + 1;
}

struct Stretch;

/// What one instruction does that matters to a buffer's life.
struct Event {
  llvm::Instruction *At = nullptr;
  llvm::Function *Callee = nullptr;         ///< If it is one of CUDA's.
  llvm::SmallVector<unsigned, 2> Uses;      ///< Bits.
  llvm::SmallVector<unsigned, 0> UsesFreed; ///< The buffers among those that may be gone.
  llvm::SmallVector<unsigned, 1> MayFree;
  std::optional<unsigned> Allocates;
  /// It gives a stream work, which is then what uses the buffers.
  bool Queues = false;
  /// It lends them to another file, which tells the runtime of their streams.
  bool Lends = false;
  /// The streams that were used so far may be destroyed or captured from here on.
  bool LosesStreams = false;
  /// Holding a buffer across it may cost something.
  bool TakesTime = false;
  bool BeginsCapture = false;
  bool EndsCapture = false;
  /// Where an exception from it is caught.
  Stretch *Handler = nullptr;
};

struct Edge {
  Stretch *To = nullptr;
  /// The branch that takes it, and its successor's number; null for a call or a return.
  llvm::Instruction *Branch = nullptr;
  unsigned Successor = 0;
  /// Buffers that are taken for null on it.
  llvm::SmallVector<unsigned, 1> Absent;
};

/// Instructions that run one after another: a block, cut at the calls that are followed.
struct Stretch {
  Point Start;
  /// Its place in the program's order. Only a loop leads to a lower rank.
  llvm::SmallVector<unsigned, 8> Rank;
  unsigned Index = 0;
  std::vector<Event> Events;
  llvm::SmallVector<Edge, 2> Edges;
  bool Returns = false; ///< From the root.
  /// The functions of this module that it calls, and that were not followed.
  llvm::SmallVector<llvm::Function *, 0> Unfollowed;
};

struct Trace {
  std::deque<Context> Contexts;
  std::deque<Stretch> Stretches;
  /// Those that can run, by rank.
  std::vector<Stretch *> Order;
  std::vector<Buffer> Buffers;
  /// Of device code: it may access memory through a pointer that is not among its arguments.
  bool FollowsPointers = false;
};

} // namespace warptally::early

#endif
