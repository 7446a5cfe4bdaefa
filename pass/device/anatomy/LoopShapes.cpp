//===- LoopShapes.cpp - How each loop was unrolled, and how else it could be ===//

#include "device/anatomy/Body.h"
#include "device/facts/Variation.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace warptally;

static constexpr int64_t SmallestBlockStride = 32;

static bool mentionsRegister(const SCEV *S, StringRef Prefix) {
  return SCEVExprContains(S, [&](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    return Leaf && specialRegisterOf(Leaf->getValue()).starts_with(Prefix);
  });
}

/// Tells a loop over which the threads of a block, or of the whole grid, share out the work.
static StringRef strideOf(const Loop &L, ScalarEvolution &SE) {
  for (PHINode &Phi : L.getHeader()->phis()) {
    const auto *Counter =
        SE.isSCEVable(Phi.getType()) ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi)) : nullptr;
    if (!Counter || Counter->getLoop() != &L)
      continue;
    const SCEV *Increment = Counter->getStepRecurrence(SE);
    const auto *Fixed = dyn_cast<SCEVConstant>(Increment);
    if (mentionsRegister(Increment, "nctaid"))
      return mentionsRegister(Increment, "ntid") ? "grid-stride" : "takes-blocks";
    if (mentionsRegister(Increment, "ntid") ||
        (Fixed && Phi.getType()->isIntegerTy() && Fixed->getAPInt().sge(SmallestBlockStride) &&
         mentionsRegister(Counter->getStart(), "tid")))
      return "block-stride";
  }
  return "";
}

/// Strength reduction hides a twin's counters, so they are read off the untouched function.
static DenseMap<const DILocation *, StringRef> stridesIn(const Function &Original,
                                                         FunctionAnalysisManager &FAM) {
  auto &F = const_cast<Function &>(Original);
  DenseMap<const DILocation *, StringRef> Strides;
  for (const Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (StringRef Stride = strideOf(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)); !Stride.empty())
      Strides[L->getStartLoc()] = Stride;
  return Strides;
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

static void addDependences(const Body &B, const Loop &L, LoopShape &Shape) {
  auto Inside = [&](const Instruction &I) { return L.contains(&I); };
  SmallVector<const Instruction *> Loads;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const Access *A = B.accessOf(I); A && A->What != Operation::Store)
        Loads.push_back(&I);
  SetOfInstructions Loaded = dependentsOf(Loads, Inside);
  SmallVector<const Instruction *> Carried;
  for (const PHINode &Phi : L.getHeader()->phis())
    if (Loaded.contains(&Phi))
      Carried.push_back(&Phi);
  SetOfInstructions FromLastTrip = dependentsOf(Carried, Inside);
  if (any_of(Loads, [&](const Instruction *Load) {
        return FromLastTrip.contains(dyn_cast<Instruction>(B.accessOf(*Load)->Pointer));
      }))
    Shape.Traits.insert("chained");

  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (const BasicBlock *Block : Exiting) {
    if (Loaded.contains(Block->getTerminator()))
      Shape.Traits.insert("ends-on-data");
    if (B.ByThread.contains(Block->getTerminator()))
      Shape.Traits.insert("ends-by-thread");
  }
}

void warptally::addLoopShapes(Body &B, const Function &Original, Sources &Files,
                              FunctionAnalysisManager &FAM) {
  if (B.Loops.empty())
    return;
  std::map<std::string, StringRef> Strides;
  for (auto [Start, Stride] : stridesIn(Original, FAM))
    Strides[Files.locate(Start).key()] = Stride;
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
    if (auto Stride = Strides.find(Start.key()); Stride != Strides.end())
      Shape.Traits.insert(Stride->second);
    addDependences(B, *L, Shape);
  }
}
