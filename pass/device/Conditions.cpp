//===- Conditions.cpp - The user's conditions that lost their branches ----===//

#include "device/Conditions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace warptally;

/// Each operand is a tuple of file, line and column.
static constexpr StringLiteral ConditionsNote = "warptally.conditions";
/// How many `&&`, `||` and `!` to look through for a place.
static constexpr unsigned MaxDepth = 4;

/// A `&&` or `||` whose result is a value chooses no code of the user's.
static bool yieldsTruthValue(const BasicBlock *Join) {
  return any_of(Join->phis(), [](const PHINode &Phi) { return Phi.getType()->isIntegerTy(1); });
}

/// The condition, if \p I is what clang makes of an `if` or a `?:`.
static const Value *writtenCondition(const Instruction &I, const LoopInfo &Loops) {
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return Select->getCondition();
  const auto *Branch = dyn_cast<BranchInst>(&I);
  if (!Branch || !Branch->isConditional() || any_of(successors(&I), yieldsTruthValue))
    return nullptr;
  const Loop *Around = Loops.getLoopFor(I.getParent());
  return Around && Around->isLoopExiting(I.getParent()) ? nullptr : Branch->getCondition();
}

static const DILocation *locationOf(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return I ? I->getDebugLoc().get() : nullptr;
}

PreservedAnalyses NoteConditionsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isNVPTX() || M.getNamedMetadata(ConditionsNote))
    return PreservedAnalyses::all();
  Sources Files(M);
  auto IsUsers = [&](const DIFile *File) { return File && Files.get(*File).IsUsers; };
  auto Number = [&](unsigned N) {
    return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(M.getContext()), N));
  };
  SetVector<MDNode *> Places;
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getSubprogram() || !IsUsers(F.getSubprogram()->getFile()))
      continue;
    LoopInfo Loops((DominatorTree(F)));
    for (const Instruction &I : instructions(F))
      if (const Value *Condition = writtenCondition(I, Loops))
        for (const DILocation *Loc : {locationOf(&I), locationOf(Condition)})
          if (Loc && Loc->getLine() && IsUsers(Loc->getFile()))
            Places.insert(MDNode::get(M.getContext(), {Loc->getFile(), Number(Loc->getLine()),
                                                       Number(Loc->getColumn())}));
  }
  for (MDNode *Place : Places)
    M.getOrInsertNamedMetadata(ConditionsNote)->addOperand(Place);
  return PreservedAnalyses::all();
}

UserConditions::UserConditions(const Module &M) {
  const NamedMDNode *Note = M.getNamedMetadata(ConditionsNote);
  if (!Note)
    return;
  for (const MDNode *Place : Note->operands()) {
    auto Number = [Place](unsigned At) {
      return unsigned(mdconst::extract<ConstantInt>(Place->getOperand(At))->getZExtValue());
    };
    Places.insert({cast<DIFile>(Place->getOperand(0)), Number(1), Number(2)});
  }
}

bool UserConditions::isNoted(const DILocation *Loc) const {
  return Loc && Places.contains({Loc->getFile(), Loc->getLine(), Loc->getColumn()});
}

/// Minimum, maximum, clamp and absolute value are arithmetic, however they were spelt.
static bool isArithmetic(const SelectInst &Select) {
  const Value *IfTrue = Select.getTrueValue();
  const Value *IfFalse = Select.getFalseValue();
  const Value *Left = nullptr;
  const Value *Right = nullptr;
  if (matchSelectPattern(&Select, Left, Right).Flavor != SPF_UNKNOWN)
    return true;
  // That leaves out floating-point values that may be NaN.
  const auto *Compare = dyn_cast<FCmpInst>(Select.getCondition());
  if (!Compare)
    return false;
  auto IsCompared = [Compare](const Value *V) {
    return is_contained(Compare->operand_values(), V);
  };
  auto IsAbsolute = [&](const Value *Plain, const Value *Negated) {
    return IsCompared(Plain) && match(Negated, m_FNeg(m_Specific(Plain)));
  };
  return (IsCompared(IfTrue) && IsCompared(IfFalse)) || IsAbsolute(IfTrue, IfFalse) ||
         IsAbsolute(IfFalse, IfTrue);
}

/// Whether \p U is what became of a condition that is not predicated.
static bool explainsCondition(const User *U) {
  const auto *Select = dyn_cast<SelectInst>(U);
  return isa<BranchInst>(U) || (Select && isArithmetic(*Select));
}

const DILocation *UserConditions::placeOf(const Value &Condition, unsigned Depth) const {
  // Other code, a library's too, may have come to share such a condition.
  if (any_of(Condition.users(), explainsCondition))
    return nullptr;
  if (isNoted(locationOf(&Condition)))
    return locationOf(&Condition);
  if (Depth == MaxDepth || !isa<BinaryOperator, SelectInst, FreezeInst>(Condition))
    return nullptr;
  for (const Value *Part : cast<Instruction>(Condition).operand_values())
    if (const DILocation *Loc = isa<Instruction>(Part) ? placeOf(*Part, Depth + 1) : nullptr)
      return Loc;
  return nullptr;
}

/// The condition by which \p I chooses a value; `if (c) n++` widens it and adds that.
static const Value *choosingCondition(const Instruction &I) {
  if (I.getType()->isIntOrIntVectorTy(1))
    return nullptr;
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return isArithmetic(*Select) ? nullptr : Select->getCondition();
  return isa<ZExtInst, SExtInst>(I) && I.getOperand(0)->getType()->isIntegerTy(1) ? I.getOperand(0)
                                                                                  : nullptr;
}

SmallVector<UserConditions::Predicated>
UserConditions::predicatedIn(const BasicBlock &Block) const {
  SmallVector<Predicated> Found;
  DenseSet<std::pair<const Value *, const DILocation *>> Seen;
  for (const Instruction &I : Block) {
    const Value *Condition = choosingCondition(I);
    if (!Condition || isa<Constant>(Condition))
      continue;
    // A select often loses its place, but two lines may share one condition.
    const DILocation *Loc = placeOf(*Condition);
    if (const DILocation *Own = locationOf(&I);
        isNoted(Own) && (!Loc || Loc->getLine() != Own->getLine()))
      Loc = Own;
    if (Loc && Seen.insert({Condition, Loc}).second)
      Found.emplace_back(&I, Loc);
  }
  return Found;
}
