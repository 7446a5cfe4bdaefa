//===- MathCalls.cpp - Counts calls that were inlined ---------------------===//

#include "device/anatomy/Body.h"

using namespace llvm;
using namespace warptally;

/// Merging instructions can leave a phi, or what follows it, without a line. A value is followed
/// through no more of those than this.
static constexpr unsigned LostLineReach = 3;

namespace {
struct Destinations {
  bool Inside = false, Outside = false;
};
} // namespace

/// Where \p I is used with regard to \p Call. What a call stores, or leaves to the next trip, is
/// used outside it. The caller's narrowing may have moved into the call.
static void findDestinations(const Body &B, const Instruction &I, const DILocation *Call,
                             unsigned Reach, Destinations &Found) {
  for (const User *Each : I.users()) {
    const auto &Next = cast<Instruction>(*Each);
    const DILocation *Loc = Next.getDebugLoc();
    bool Leaves =
        isa<StoreInst>(Next) || (isa<PHINode>(Next) && B.Loops.isLoopHeader(Next.getParent()));
    bool HasLine = Loc && Loc->getLine();
    if (!Leaves && HasLine && Loc->getInlinedAt() == Call)
      Found.Inside = true;
    else if (Leaves || (HasLine && !isa<FPTruncInst>(Next)) || !Reach)
      Found.Outside = true;
    else
      findDestinations(B, Next, Call, Reach - 1, Found);
  }
}

/// Two calls may share their first operations, and those are not results.
static bool isResultOfCall(const Body &B, const Instruction &I) {
  Destinations Found;
  findDestinations(B, I, I.getDebugLoc().getInlinedAt(), LostLineReach, Found);
  return Found.Outside && !Found.Inside;
}

namespace {
/// All that one call in the source has become in one loop.
struct InlinedCall {
  SmallVector<const Instruction *, 1> Results;
  /// By opcode, and by coefficient or callee.
  SmallDenseMap<std::pair<unsigned, const Value *>, unsigned> Operations;
};
} // namespace

/// Unrolled copies of `x = sinf(x)` have one location, so only the last seems to have a result. But
/// they have even their rarest operation once each.
DenseMap<const Instruction *, unsigned> warptally::countMathCalls(const Body &B) {
  DenseMap<std::pair<const DILocation *, const Loop *>, InlinedCall> Calls;
  for (const BasicBlock *Block : B.Blocks)
    for (const Instruction &I : *Block) {
      if (!I.getType()->isFloatingPointTy() || mathFunctionOf(I).empty())
        continue;
      InlinedCall &Call = Calls[{I.getDebugLoc().getInlinedAt(), B.Loops.getLoopFor(Block)}];
      if (isResultOfCall(B, I))
        Call.Results.push_back(&I);
      const auto *Fixed = find_if(I.operands(), IsaPred<Constant>);
      if (!isa<PHINode>(I))
        ++Call.Operations[{I.getOpcode(), Fixed == I.op_end() ? nullptr : Fixed->get()}];
    }
  DenseMap<const Instruction *, unsigned> Counts;
  for (const InlinedCall &Call : make_second_range(Calls)) {
    unsigned Copies =
        Call.Operations.empty() ? 1 : *min_element(make_second_range(Call.Operations));
    for (const Instruction *Result : Call.Results)
      Counts[Result] = std::max<unsigned>(1, Copies / Call.Results.size());
  }
  return Counts;
}
