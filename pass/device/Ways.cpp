//===- Ways.cpp - Where a branch leads, in the user's terms ---------------===//

#include "device/Ways.h"
#include "device/Stretches.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace warptally;

/// How far ways are followed to tell them apart.
static constexpr size_t MostTrailLines = 8, MostTrailBlocks = 8, MostOfBlock = 128;

namespace {

/// What lanes do from the start of a way up to its next decision.
struct Trail {
  SmallVector<Frame, MostTrailLines> Lines;
  bool Returns = false;
};

} // namespace

static bool isOnLineOf(const Frame &First, const Frame &Second) {
  return First.File == Second.File && First.Line == Second.Line;
}

bool Way::operator==(const Way &Other) const {
  return LeavesLoop == Other.LeavesLoop && Returns == Other.Returns &&
         (First && Other.First ? isOnLineOf(*First, *Other.First) : !First && !Other.First);
}

SmallVector<const BasicBlock *, 2> warptally::sidesOf(const Instruction &Decision) {
  return SmallSetVector<const BasicBlock *, 2>(from_range, successors(&Decision)).takeVector();
}

/// A callee's return counts, since it has no other line to go on at.
static bool isWorkOnWay(const Instruction &I, const Clone &C) {
  if (I.isTerminator())
    return isDecision(I) || (isa<ReturnInst>(I) && !C.isKernel());
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return !isa<PHINode, FreezeInst, AddrSpaceCastInst, BitCastInst, ZExtInst, SExtInst, TruncInst,
              ExtractElementInst, InsertElementInst, ExtractValueInst, InsertValueInst>(I) &&
         !(Intrinsic && Intrinsic->isAssumeLikeIntrinsic());
}

/// The line of \p Work that a reader of \p Branch looks for: that of the call, if it lies in a
/// function which was inlined after the branch. Null if it has none of the user's.
static const Frame *lineNear(const Location &Work, const Location &Branch) {
  const Frame *Own = Branch.userFrame();
  if (!Own || Work.Frames.empty())
    return Work.userFrame();
  const Frame *Line = &Work.Frames.back();
  for (const Frame *Call = &Branch.Frames.back();
       Call != Own && Line != Work.Frames.begin() && isOnLineOf(*Call, *Line) &&
       Call->Column == Line->Column;
       --Call)
    --Line;
  return Line->File->IsUsers ? Line : Work.userFrame();
}

/// The user's lines of the work in \p Block. A call is followed by its callee's first.
static SmallVector<Frame> workingLinesOf(const BasicBlock &Block, const Location &Branch,
                                         const Clone &C, Sources &Files) {
  SmallVector<Frame> Lines;
  auto Add = [&](const Frame *Line) {
    if (Line && Line->File->IsUsers && (Lines.empty() || !isOnLineOf(Lines.back(), *Line)))
      Lines.push_back(*Line);
  };
  for (auto [Number, I] : enumerate(Block)) {
    if (Number == MostOfBlock || Lines.size() > MostTrailLines)
      break;
    if (!isWorkOnWay(I, C) || !I.getDebugLoc() || !I.getDebugLoc().getLine())
      continue;
    Add(lineNear(Files.locate(I.getDebugLoc()), Branch));
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (const DISubprogram *Own = Callee ? Callee->getSubprogram() : nullptr;
        Own && Own->getFile()) {
      Frame Head = {&Files.get(*Own->getFile()), Own->getLine(), 0, Own->getName()};
      Add(&Head);
    }
  }
  return Lines;
}

/// The optimiser moves work from ahead of a branch to the way that needs it. That would not tell a
/// reader which way it is.
static void dropSunkLines(SmallVectorImpl<Frame> &Lines, const Frame &Branch) {
  auto IsEarlier = [&](const Frame &Line) {
    return Line.File == Branch.File && Line.Function == Branch.Function && Line.Line < Branch.Line;
  };
  if (!all_of(Lines, IsEarlier))
    Lines.erase(Lines.begin(), find_if_not(Lines, IsEarlier));
}

static Trail followWay(const BasicBlock *Block, const Location &Branch, const Clone &C,
                       const CycleInfo &Cycles, Sources &Files) {
  Trail Found;
  bool HasWork = false;
  const Frame *Earlier = Branch.userFrame();
  for (size_t Steps = 0; Block && Steps < MostTrailBlocks && Found.Lines.size() < MostTrailLines;
       ++Steps, Block = Block->getUniqueSuccessor()) {
    SmallVector<Frame> Lines = workingLinesOf(*Block, Branch, C, Files);
    if (const Cycle *Loop = Cycles.getCycle(Block); Loop && Loop->isEntry(Block))
      Earlier = nullptr; // A loop may well go back to earlier lines.
    if (Earlier)
      dropSunkLines(Lines, *Earlier);
    for (const Frame &Line : Lines)
      if (Found.Lines.empty() || !isOnLineOf(Found.Lines.back(), Line))
        Found.Lines.push_back(Line);
    auto Work = find_if(*Block, [&](const Instruction &I) { return isWorkOnWay(I, C); });
    bool Ends = Work == Block->end()
                    ? isa<ReturnInst>(Block->getTerminator())
                    : endsThread(*Work) && isa<UnreachableInst>(Work->getNextNode());
    Found.Returns |= Ends && !HasWork;
    HasWork |= Work != Block->end();
  }
  return Found;
}

/// Where no line sets it apart, as in a `?:`, its very first.
static std::optional<Frame> firstOwnLine(const Trail &Own, ArrayRef<Trail> All) {
  for (size_t At = 0; At < Own.Lines.size(); ++At)
    if (any_of(All, [&](const Trail &Other) {
          return At >= Other.Lines.size() || !isOnLineOf(Other.Lines[At], Own.Lines[At]);
        }))
      return Own.Lines[At];
  return Own.Lines.empty() ? std::nullopt : std::optional(Own.Lines.front());
}

WayList warptally::waysOf(const Instruction &Decision, const Clone &C, const CycleInfo &Cycles,
                          Sources &Files) {
  Location Own = Files.locate(Decision.getDebugLoc());
  const Cycle *Loop = Cycles.getCycle(Decision.getParent());
  SmallVector<const BasicBlock *, 2> Sides = sidesOf(Decision);
  SmallVector<Trail, 2> Trails;
  for (const BasicBlock *Side : Sides)
    Trails.push_back(followWay(Side, Own, C, Cycles, Files));
  SmallVector<Trail, 2> WithWork;
  copy_if(Trails, std::back_inserter(WithWork), [](const Trail &T) { return !T.Lines.empty(); });
  WayList Ways;
  for (auto [Side, Followed] : zip_equal(Sides, Trails))
    Ways.push_back(
        {firstOwnLine(Followed, WithWork), Loop && !Loop->contains(Side), Followed.Returns});
  return Ways;
}
