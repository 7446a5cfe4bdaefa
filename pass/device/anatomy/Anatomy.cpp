//===- Anatomy.cpp - Sorts instructions into steps -----------------------===//

#include "device/anatomy/Body.h"
#include "support/Names.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

namespace {
class Dissector {
public:
  Dissector(const Twin &T, const TableIndex &Index, Sources &Files, FunctionAnalysisManager &FAM)
      : T(T), Index(Index), Files(Files), FAM(FAM) {}
  Anatomy run();

private:
  const Clone *cloneCalledBy(const Instruction &I) const;
  void classify(const Body &B, const Instruction &I, bool IsPromoted, Step &S) const;
  unsigned find(Step New);
  unsigned stepFor(const Body &B, const Instruction &I, std::optional<unsigned> Caller,
                   bool IsPromoted);
  void addSteps(Body &B, const Clone &C);

  const Twin &T;
  const TableIndex &Index;
  Sources &Files;
  FunctionAnalysisManager &FAM;
  Anatomy Result;
  using Key =
      std::tuple<StepKind, SourceLine, SourceLine, std::optional<unsigned>, std::optional<unsigned>,
                 std::string, std::set<StringRef>, std::set<unsigned>>;
  std::map<Key, unsigned> Steps;
  DenseMap<const Function *, const Clone *> Clones;
  /// The step that first calls each clone.
  DenseMap<const Function *, unsigned> Callers;
};
} // namespace

const Clone *Dissector::cloneCalledBy(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call ? Clones.lookup(Call->getCalledFunction()) : nullptr;
}

static void classifyDivision(const Body &B, const Instruction &I, Step &S) {
  S.Kind = StepKind::Division;
  S.Name = slowDivisionType(I);
  const Value *Divisor = I.getOperand(1);
  const Loop *L = B.Loops.getLoopFor(I.getParent());
  const auto *Made = dyn_cast<Instruction>(Divisor);
  if (L && L->isLoopInvariant(Divisor))
    S.Traits.insert("same-in-loop");
  if (isa<Constant>(Divisor))
    S.Traits.insert("by-constant");
  else if (B.F.getCallingConv() == CallingConv::PTX_Kernel && !B.ByThread.contains(Made))
    S.Traits.insert("same-in-block");
}

/// Whether there is work on more than one way, and not only a way around it.
static bool hasTwoSides(const Body &B, const Instruction &Branch) {
  return count_if(successors(&Branch), [&](const BasicBlock *Way) {
           return B.Index.Blocks.contains(Way) &&
                  B.Dominators.properlyDominates(Branch.getParent(), Way) &&
                  !B.PostDominators.dominates(Way, Branch.getParent());
         }) > 1;
}

static void addTraitsOfSite(const Body &B, const Instruction &I, Step &S) {
  const Access *A = B.accessOf(I);
  const Value *Decisive = A ? A->Pointer : &I;
  // A callee's arguments may be any thread's.
  if (isa<Argument>(Decisive) ? B.F.getCallingConv() != CallingConv::PTX_Kernel
                              : B.ByThread.contains(dyn_cast<Instruction>(Decisive)))
    S.Traits.insert("by-thread");
  else if (B.ByBlock.contains(dyn_cast<Instruction>(Decisive)))
    S.Traits.insert("by-block");
  if (!A && hasTwoSides(B, I))
    S.Traits.insert("two-sided");
}

void Dissector::classify(const Body &B, const Instruction &I, bool IsPromoted, Step &S) const {
  const Clone *Callee = cloneCalledBy(I);
  if (StringRef Name = mathFunctionOf(I); !Name.empty()) {
    S.Kind = StepKind::Math;
    S.Name = Name;
  } else if (IsPromoted) {
    S.Kind = StepKind::Promotion;
  } else if (!slowDivisionType(I).empty()) {
    classifyDivision(B, I, S);
  } else if (isWaitForBlock(I)) {
    S.Kind = StepKind::Barrier;
  } else if (isExchangeOfLanes(I)) {
    S.Kind = StepKind::Shuffle;
  } else if (Callee) {
    S.Kind = StepKind::Call;
    if (Callee->Original)
      S.Name = functionNameOf(Callee->Original->getName());
    if (!Callee->Original || Callee->Original->hasFnAttribute(Attribute::NoInline))
      S.Traits.insert(Callee->Original ? "noinline" : "indirect");
  } else if (auto Found = Index.Sites.find(&I); Found != Index.Sites.end()) {
    S.Kind = I.isTerminator() ? StepKind::Branch : StepKind::Memory;
    S.Sites.insert(Found->second.begin(), Found->second.end());
    addTraitsOfSite(B, I, S);
  }
}

unsigned Dissector::find(Step New) {
  auto [Entry, IsNew] = Steps.try_emplace(Key(New.Kind, New.Shown, New.Innermost, New.Loop,
                                              New.Caller, New.Name, New.Traits, New.Sites),
                                          Result.Steps.size());
  if (IsNew)
    Result.Steps.push_back(std::move(New));
  return Entry->second;
}

static void addCosts(const Body &B, const Instruction &I, const Step &Own, unsigned MathCalls) {
  MachineCost Cost = machineCostOf(I);
  auto Accesses = B.Index.Accesses.find(&I);
  if (Accesses != B.Index.Accesses.end())
    Cost.Instructions = Accesses->second.size();
  else if (isa<LoadInst, StoreInst>(I))
    Cost.Instructions = 0; // It is a parameter's, or merged with another.
  // ptxas hoists the reciprocal, and leaves the corrections.
  if (Own.Traits.count("same-in-loop") && Own.Name == "i32")
    Cost = {8};
  B.add(I, Figure::Instructions, Cost.Instructions);
  B.add(I, Figure::Integers, Cost.Integers);
  B.add(I, Figure::Doubles, Cost.Doubles);
  B.add(I, Figure::Specials, Cost.Specials);
  if (Own.Kind == StepKind::Math)
    B.add(I, Figure::Count, MathCalls);
  else if (Own.Kind == StepKind::Promotion)
    B.add(I, Figure::Count, !isa<CastInst>(I) && Cost.Instructions);
  else if (Own.Kind != StepKind::Plain)
    B.add(I, Figure::Count, Own.Kind == StepKind::Memory ? Cost.Instructions : 1);
}

unsigned Dissector::stepFor(const Body &B, const Instruction &I, std::optional<unsigned> Caller,
                            bool IsPromoted) {
  Step New;
  Location Loc = Files.locateNear(I);
  New.Shown = shownLineOf(Loc);
  if (!Loc.Frames.empty())
    New.Innermost = {Loc.Frames.front().File, Loc.Frames.front().Line};
  if (const Loop *L = B.Loops.getLoopFor(I.getParent()))
    New.Loop = B.LoopIndex.at(L);
  New.Caller = Caller;
  classify(B, I, IsPromoted, New);
  unsigned Number = find(std::move(New));
  if (IsPromoted && Result.Steps[Number].Kind == StepKind::Math)
    Result.Steps[Number].Traits.insert("promoted");
  return Number;
}

static SmallVector<const Instruction *> workIn(const Body &B) {
  SmallVector<const Instruction *> Work;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block)
      if (B.Index.Blocks.contains(Block) &&
          (machineCostOf(I).Instructions || !mathFunctionOf(I).empty()))
        Work.push_back(&I);
  return Work;
}

/// The math library's own functions are part of the step that calls them.
void Dissector::addSteps(Body &B, const Clone &C) {
  std::optional<unsigned> Caller;
  if (auto Found = Callers.find(C.F); Found != Callers.end())
    Caller = Found->second;
  if (!C.Original && !Caller)
    return;
  bool IsInLibrary = Caller && Result.Steps[*Caller].Kind == StepKind::Math;
  SetOfInstructions Promoted = findPromotions(B);
  DenseMap<const Instruction *, unsigned> MathCalls = countMathCalls(B);
  for (const Instruction *I : workIn(B)) {
    unsigned Number = IsInLibrary || !C.Original ? Caller.value_or(0)
                                                 : stepFor(B, *I, Caller, Promoted.contains(I));
    if (const Clone *Callee = cloneCalledBy(*I))
      Callers.try_emplace(Callee->F, Number);
    if (!C.Original)
      continue; // A dispatcher is no part of the untouched kernel.
    B.StepIndex[I] = Number;
    addCosts(B, *I, Result.Steps[Number], IsInLibrary ? 0 : MathCalls.lookup(I));
  }
}

Anatomy Dissector::run() {
  const DISubprogram *Kernel = T.original().getSubprogram();
  if (!Kernel || !Kernel->getFile())
    return {};
  Result.Start = {&Files.get(*Kernel->getFile()), Kernel->getLine()};
  if (!Result.Start.first->IsUsers)
    return {};
  for (const Clone &C : T.Clones)
    Clones[C.F] = &C;
  for (const Clone &C : T.Clones) {
    Body B(T, *C.F, Index, Result);
    if (C.Original)
      addLoopShapes(B, *C.Original, Files, FAM);
    addSteps(B, C);
    addWaits(B);
    addRounds(B, FAM.getResult<AAManager>(*C.F));
    addReuse(B);
  }
  return std::move(Result);
}

Anatomy warptally::dissect(const Twin &T, const TableIndex &Index, Sources &Files,
                           FunctionAnalysisManager &FAM) {
  return Dissector(T, Index, Files, FAM).run();
}
