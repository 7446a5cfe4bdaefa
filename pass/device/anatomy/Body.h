//===- Body.h - One function, while it is dissected -----------------------===//

#ifndef WARPTALLY_DEVICE_ANATOMY_BODY_H
#define WARPTALLY_DEVICE_ANATOMY_BODY_H

#include "device/anatomy/Anatomy.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

namespace warptally {

using SetOfInstructions = llvm::DenseSet<const llvm::Instruction *>;

struct Body {
  Body(llvm::Function &F, const TableIndex &Index, Anatomy &Result);

  /// Null for an instruction that has none, or no block in the table.
  Step *stepOf(const llvm::Instruction &I) const;
  void add(const llvm::Instruction &I, Figure Which, double Amount) const;
  /// The first access of \p I, or null.
  const Access *accessOf(const llvm::Instruction &I) const;

  llvm::Function &F;
  const TableIndex &Index;
  Anatomy &Result;
  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::Instruction *, unsigned> StepIndex;
  llvm::DenseMap<const llvm::Loop *, unsigned> LoopIndex;
  /// What depends on threadIdx, and on blockIdx, through values.
  SetOfInstructions ByThread, ByBlock;
  /// What depends on a load at an address of the thread's own.
  SetOfInstructions ByData;
};

/// \p Seeds and all that use their values, directly or not, as far as \p Within allows.
SetOfInstructions dependentsOf(llvm::ArrayRef<const llvm::Instruction *> Seeds,
                               llvm::function_ref<bool(const llvm::Instruction &)> Within);

/// Whether two pointers may come from one parameter or variable.
bool mayShareBuffer(const llvm::Value &A, const llvm::Value &B);

/// The line that a report shows for \p Loc.
SourceLine shownLineOf(const Location &Loc);

// In Costs.cpp.

/// Machine instructions, and those among them for the double, special-function and logic units.
struct MachineCost {
  unsigned Instructions = 0, Doubles = 0, Specials = 0, Integers = 0;
};
MachineCost machineCostOf(const llvm::Instruction &I);
/// The function of the math library that \p I is part of, or an empty name.
llvm::StringRef mathFunctionOf(const llvm::Instruction &I);
/// Whether \p I is what one call of that function returns.
bool isMathResult(const llvm::Instruction &I);
/// For a division that takes the long way, its type as PTX writes it; otherwise empty.
llvm::StringRef slowDivisionType(const llvm::Instruction &I);
bool isWaitForBlock(const llvm::Instruction &I);
bool isExchangeOfLanes(const llvm::Instruction &I);

// In Promotions.cpp.

/// The double arithmetic whose inputs and results are all narrower, and that has a literal.
SetOfInstructions findPromotions(const Body &B);

// In LoopShapes.cpp.

void addLoopShapes(Body &B, const llvm::Function &Original, Sources &Files,
                   llvm::FunctionAnalysisManager &FAM);

// In Dependences.cpp.

/// Fills in what each step waits for.
void addWaits(const Body &B);

// In Rounds.cpp.

/// Fills in the rounds of loads, and what holds them back.
void addRounds(const Body &B, llvm::AAResults &Aliases);

// In Reuse.cpp.

/// Fills in the accesses that repeat an address, and says why local arrays stay in memory.
void addReuse(const Body &B);

} // namespace warptally

#endif
