//===- RuntimeCalls.h - Emits the calls of runtime/abi/early.h ------------===//

#ifndef WARPTALLY_EARLY_RUNTIMECALLS_H
#define WARPTALLY_EARLY_RUNTIMECALLS_H

#include "early/Plan.h"
#include "early/proof/KnownCalls.h"
#include "llvm/IR/IRBuilder.h"

namespace warptally::early {

class RuntimeCalls {
public:
  /// \p Library is the runtime to look for if the program is linked without one.
  RuntimeCalls(llvm::Module &M, llvm::StringRef Library)
      : M(M), Library(Library), B(M.getContext()) {}

  /// \p Tickets points to those of the root.
  void emit(llvm::Instruction &At, const Action &Planned, const Plan &P, llvm::Value *Tickets);
  /// Tells other files that the root only borrows this pointer.
  void declareBorrowed(const Buffer &Parameter);
  /// Hooks the allocations, frees and waits that no action has. The runtime needs them all, to know
  /// when to release.
  void hookTheRest();

private:
  llvm::CallInst *call(llvm::StringRef Name, llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Args);
  void moveBefore(llvm::Instruction &At);
  void moveAfter(llvm::Instruction &At, unsigned Successor = 0);
  llvm::Constant *listOf(llvm::ArrayRef<unsigned> Buffers, const Plan &P);
  llvm::Value *streamOf(llvm::CallBase &Call, const KnownCall &Known);
  llvm::GlobalVariable *listOf(llvm::ArrayRef<Loan> Loans);
  llvm::Constant *textOf(llvm::StringRef Text);
  void hookAllocation(llvm::CallBase &Call, llvm::Value *Ticket, llvm::Value *Verdict);
  void hookAllocation(llvm::CallBase &Call, const Buffer &Allocated, const Verdict &Judged,
                      llvm::Value *Tickets);
  void hookFree(llvm::CallBase &Call, llvm::Value *Tickets, llvm::Value *List);

  llvm::Module &M;
  llvm::StringRef Library;
  llvm::IRBuilder<> B;
  llvm::SmallPtrSet<llvm::CallBase *, 16> Hooked;
  /// What follows an instruction goes before these, and so stays in the order of its making.
  llvm::DenseMap<std::pair<llvm::Instruction *, unsigned>, llvm::Instruction *> Anchors;
  llvm::StringMap<llvm::Constant *> Texts;
};

} // namespace warptally::early

#endif
