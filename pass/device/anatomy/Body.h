//===- Body.h - One function, while it is dissected -----------------------===//

#ifndef WARPTALLY_DEVICE_ANATOMY_BODY_H
#define WARPTALLY_DEVICE_ANATOMY_BODY_H

#include "device/anatomy/Anatomy.h"
#include "device/anatomy/Buffers.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

namespace warptally {

using SetOfInstructions = llvm::DenseSet<const llvm::Instruction *>;

struct Body {
  Body(const Twin &T, llvm::Function &F, const TableIndex &Index, Anatomy &Result);

  /// Null for an instruction that has none, or no block in the table.
  Step *stepOf(const llvm::Instruction &I) const;
  void add(const llvm::Instruction &I, Figure Which, double Amount) const;
  /// The first access of \p I, or null.
  const Access *accessOf(const llvm::Instruction &I) const;
  /// More than one for a copy, or for what takes several machine instructions.
  llvm::ArrayRef<Access> accessesOf(const llvm::Instruction &I) const;
  /// The pointers through which \p I may write, itself or in a function that it calls.
  llvm::SmallVector<const llvm::Value *, 2> pointersWrittenBy(const llvm::Instruction &I) const;
  /// \p Seeds and all that depend on them, through values or through the ways that branches take,
  /// as far as that stays in \p Within, if there is one.
  SetOfInstructions dependentsOf(llvm::ArrayRef<const llvm::Instruction *> Seeds,
                                 const llvm::Loop *Within = nullptr) const;

  llvm::Function &F;
  const TableIndex &Index;
  Anatomy &Result;
  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> Blocks;
  Buffers Memory;
  /// By each loop, with those within it.
  llvm::DenseMap<const llvm::Loop *, WrittenBuffers> Written;
  llvm::DenseMap<const llvm::Instruction *, unsigned> StepIndex;
  llvm::DenseMap<const llvm::Loop *, unsigned> LoopIndex;
  /// What may differ between the threads of a block, and between blocks.
  SetOfInstructions ByThread, ByBlock;
  /// What depends on a load at an address of the thread's own.
  SetOfInstructions ByData;
};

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
/// For a division that takes the long way, its type as PTX writes it; otherwise empty.
llvm::StringRef slowDivisionType(const llvm::Instruction &I);
bool isWaitForBlock(const llvm::Instruction &I);
bool isExchangeOfLanes(const llvm::Instruction &I);

// In MathCalls.cpp.

/// For each result of a function of the math library, the calls that it stands for.
llvm::DenseMap<const llvm::Instruction *, unsigned> countMathCalls(const Body &B);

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
