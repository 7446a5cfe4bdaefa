//===- LoopShapes.cpp - How each loop was unrolled, and how else it could be ===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace warptally;

static bool mentionsRegister(const SCEV *S, StringRef Prefix) {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return Leaf && specialRegisterOf(Leaf->getValue()).starts_with(Prefix);
  });
}

namespace {
struct Counting {
  /// Tells a loop over which the threads of a block, or of the whole grid, share out the work.
  StringRef Sharing;
  uint64_t Stride = 0;
  bool HasFixedTrips = false;
};
} // namespace

static Counting countingOf(const Loop &L, ScalarEvolution &SE) {
  Counting Result;
  Result.HasFixedTrips = SE.getSmallConstantTripCount(&L);
  for (PHINode &Phi : L.getHeader()->phis()) {
    const auto *Counter =
        SE.isSCEVable(Phi.getType()) ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi)) : nullptr;
    if (!Counter || Counter->getLoop() != &L)
      continue;
    const SCEV *Increment = Counter->getStepRecurrence(SE);
    const auto *Fixed = dyn_cast<SCEVConstant>(Increment);
    if (mentionsRegister(Increment, "nctaid"))
      Result.Sharing = mentionsRegister(Increment, "ntid") ? "grid-stride" : "takes-blocks";
    else if (mentionsRegister(Increment, "ntid") && Result.Sharing.empty())
      Result.Sharing = "block-stride";
    else if (Fixed && Phi.getType()->isIntegerTy() && Fixed->getAPInt().isStrictlyPositive() &&
             mentionsRegister(Counter->getStart(), "tid"))
      Result.Stride = Fixed->getAPInt().getLimitedValue(UINT32_MAX);
  }
  return Result;
}

static SmallVector<const Instruction *> ownInstructionsOf(const Loop &L, const LoopInfo &Loops) {
  SmallVector<const Instruction *> Own;
  for (const BasicBlock *Block : L.blocks())
    if (Loops.getLoopFor(Block) == &L)
      append_range(Own, make_pointer_range(*Block));
  return Own;
}

/// Inner loops that were unrolled away have more copies still, so the fewest are the loop's own.
static unsigned copiesIn(ArrayRef<const Instruction *> Own) {
  DenseMap<std::pair<const DILocation *, unsigned>, unsigned> Copies;
  for (const Instruction *I : Own) {
    const DILocation *Loc = I->getDebugLoc();
    bool IsWork = isa<LoadInst, StoreInst>(I) ||
                  (isa<BinaryOperator>(I) &&
                   (I->getType()->isFloatingPointTy() || I->getOpcode() == Instruction::Xor));
    Type *Moved = isa<LoadInst, StoreInst>(I) ? getLoadStoreType(I) : I->getType();
    if (IsWork && Loc && Loc->getLine() && !Moved->isVectorTy())
      ++Copies[{Loc, I->getOpcode()}];
  }
  return Copies.empty() ? 1 : *min_element(make_second_range(Copies));
}

/// Strength reduction hides a twin's counters, so they are read off the untouched function. A loop
/// and its remainder have one start, and the first of them speaks for both.
static std::map<std::string, Counting> countingIn(const Function &Original, Sources &Files,
                                                  FunctionAnalysisManager &FAM) {
  auto &F = const_cast<Function &>(Original);
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  std::map<std::string, Counting> ByStart;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    Counting Own = countingOf(*L, FAM.getResult<ScalarEvolutionAnalysis>(F));
    Own.Stride /= copiesIn(ownInstructionsOf(*L, Loops));
    ByStart.try_emplace(Files.locate(L->getStartLoc()).key(), Own);
  }
  return ByStart;
}

static void addDependences(const Body &B, const Loop &L, LoopShape &Shape) {
  auto Written = B.Written.find(&L);
  SmallVector<const Instruction *> Loads;
  SmallVector<const Instruction *> Carried;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      const Access *A = B.accessOf(I);
      if (!A || A->What == Operation::Store)
        continue;
      Loads.push_back(&I);
      // The math library works in a local array now and then.
      if (mathFunctionOf(I).empty() && Written != B.Written.end() &&
          Written->second.mayHave(B.Memory.of(*A->Pointer)))
        Carried.push_back(&I);
    }
  SetOfInstructions Loaded = B.dependentsOf(Loads, &L);
  for (const PHINode &Phi : L.getHeader()->phis())
    if (Loaded.contains(&Phi))
      Carried.push_back(&Phi);
  SetOfInstructions FromLastTrip = B.dependentsOf(Carried, &L);
  if (any_of(Loads, [&](const Instruction *Load) {
        return FromLastTrip.contains(dyn_cast<Instruction>(B.accessOf(*Load)->Pointer));
      }))
    Shape.Traits.insert("chained");

  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (const BasicBlock *Block : Exiting) {
    if (Loaded.contains(Block->getTerminator()))
      Shape.Traits.insert("ends-on-data");
    if (B.ByData.contains(Block->getTerminator()))
      Shape.Traits.insert("own-bounds");
  }
}

void warptally::addLoopShapes(Body &B, const Function &Original, Sources &Files,
                              FunctionAnalysisManager &FAM) {
  if (B.Loops.empty())
    return;
  std::map<std::string, Counting> Counted = countingIn(Original, Files, FAM);
  auto IndexOf = [&](const BasicBlock *Block) -> std::optional<unsigned> {
    auto Found = B.Index.Blocks.find(Block);
    return Found == B.Index.Blocks.end() ? std::nullopt : std::optional(Found->second);
  };
  for (const Loop *L : B.Loops.getLoopsInPreorder()) {
    Location Start = Files.locate(L->getStartLoc());
    B.LoopIndex[L] = B.Result.Loops.size();
    LoopShape &Shape = B.Result.Loops.emplace_back();
    Shape.Shown = shownLineOf(Start);
    if (L->getParentLoop())
      Shape.Parent = B.LoopIndex.at(L->getParentLoop());
    Shape.Header = IndexOf(L->getHeader());
    if (!Shape.Header)
      Shape.Header = IndexOf(L->getLoopLatch());
    Shape.Entry = IndexOf(L->getLoopPreheader());
    Shape.Copies = copiesIn(ownInstructionsOf(*L, B.Loops));
    if (Start.Frames.empty() || Start.userFrame() != Start.Frames.begin())
      Shape.Traits.insert("library");
    if (getBooleanLoopAttribute(L, "llvm.loop.unroll.disable"))
      Shape.Traits.insert("settled");
    const Counting &Own = Counted[Start.key()];
    Shape.Stride = Own.Stride;
    if (!Own.Sharing.empty())
      Shape.Traits.insert(Own.Sharing);
    if (Own.HasFixedTrips)
      Shape.Traits.insert("fixed-trips");
    addDependences(B, *L, Shape);
  }
}
