//===- Plan.cpp - Where buffers die, and what the runtime must be told ----===//

#include "early/Plan.h"
#include "abi/early.h"
#include "early/proof/KnownCalls.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace warptally::early {

/// Finds where a property may hold that events begin and end. \p Step says whether it holds after
/// an event. It sees each event again whenever more is known, and so with the truth at last.
static void flowForward(const Trace &T,
                        function_ref<bool(const Stretch &, const Event &, bool)> Step) {
  BitVector AtStart(T.Stretches.size());
  for (BitVector Before; Before != AtStart;) {
    Before = AtStart;
    for (const Stretch *S : T.Order) {
      bool Holds = AtStart[S->Index];
      for (const Event &E : S->Events) {
        Holds = Step(*S, E, Holds);
        if (Holds && E.Handler)
          AtStart.set(E.Handler->Index);
      }
      for (const Edge &Way : S->Edges)
        if (Holds)
          AtStart.set(Way.To->Index);
    }
  }
}

/// The runtime catches captures that begin out of sight.
static void refuseCaptured(Trace &T) {
  flowForward(T, [&](const Stretch &S, const Event &E, bool MayCapture) {
    for (unsigned Bit : E.Uses)
      if (Buffer &Used = T.Buffers[Bit / 2]; MayCapture && (E.Queues || E.Lends) && !Used.Refused)
        Used.Refused = {Escape::Capture, {S.Start.In, E.At}, ""};
    return E.BeginsCapture || (MayCapture && !E.EndsCapture);
  });
}

/// One that the caller gets and frees is the caller's to prove. One that it gave must come back as
/// it was.
static void refuseHandedOver(Trace &T) {
  BitVector IsFreed(T.Buffers.size());
  for (const Stretch *S : T.Order)
    for (const Event &E : S->Events)
      for (unsigned Freed : E.MayFree)
        IsFreed.set(Freed);
  for (auto [Index, Each] : enumerate(T.Buffers)) {
    if (Each.Borrowed && IsFreed[Index])
      Each.Refused = {Escape::Call, Each.Origin, ""};
    else if (!Each.Refused && !IsFreed[Index])
      Each.Refused = Each.Outlived;
  }
}

namespace {

/// What may still happen after a point.
struct Future {
  BitVector Uses;
  /// The buffers that would be held across something that takes time.
  BitVector Waste;
  /// CUDA is called again or the root returns, unlike on the way from an error to exit.
  bool GoesOn = false;

  explicit Future(size_t Buffers) : Uses(2 * Buffers), Waste(Buffers) {}
  [[nodiscard]] bool needs(unsigned Buffer) const {
    return Uses[newestBit(Buffer)] || Uses[earlierBit(Buffer)];
  }
  bool operator==(const Future &Other) const {
    return GoesOn == Other.GoesOn && Uses == Other.Uses && Waste == Other.Waste;
  }
};

/// Backward liveness. A hint belongs where a buffer stops being needed.
class Deaths {
public:
  explicit Deaths(Plan &P)
      : P(P), AtStart(P.Found.Stretches.size(), Future(P.Found.Buffers.size())) {}
  void findHints();

private:
  [[nodiscard]] Future along(const Stretch &From, const Edge &Way) const;
  void stepBack(const Event &E, Future &Then) const;
  Future walk(const Stretch &S, bool PlacesHints);
  void hint(Point Where, unsigned Successor, const Future &Before, const Future &After,
            std::optional<unsigned> Allocated);
  void findExisting();

  Plan &P;
  std::vector<Future> AtStart;
  /// The buffers that may have been allocated by the end of each stretch.
  std::vector<BitVector> Existing;
  const Stretch *Walked = nullptr;
};

} // namespace

Future Deaths::along(const Stretch &From, const Edge &Way) const {
  Future Then = AtStart[Way.To->Index];
  if (Way.To->Rank <= From.Rank && Then.GoesOn)
    Then.Waste.set();
  for (unsigned Absent : Way.Absent)
    Then.Waste.reset(Absent);
  return Then;
}

void Deaths::stepBack(const Event &E, Future &Then) const {
  if (E.Handler)
    Then.Uses |= AtStart[E.Handler->Index].Uses;
  if (E.Allocates) // What was the newest becomes one of the earlier ones.
    Then.Uses[newestBit(*E.Allocates)] = Then.Uses.test(earlierBit(*E.Allocates));
  for (unsigned Bit : E.Uses)
    Then.Uses.set(Bit);
  Then.GoesOn |= E.Allocates || E.Queues || E.Lends || !E.MayFree.empty();
  if (E.TakesTime && Then.GoesOn)
    Then.Waste.set();
  for (unsigned Freed : E.MayFree)
    Then.Waste.reset(Freed);
}

void Deaths::hint(Point Where, unsigned Successor, const Future &Before, const Future &After,
                  std::optional<unsigned> Allocated) {
  SmallVector<unsigned, 2> Dying;
  for (unsigned Buffer : After.Waste.set_bits()) {
    if ((Before.needs(Buffer) || Buffer == Allocated) && !After.needs(Buffer) &&
        Existing[Walked->Index][Buffer] && !P.Found.Buffers[Buffer].Refused) {
      Dying.push_back(Buffer);
      P.Verdicts[Buffer].Hints.push_back(Where);
    }
  }
  if (!Dying.empty())
    P.Actions[Where.In][Where.At].Hints.emplace_back(Successor, Dying);
}

/// clang skips a launch if its configuration cannot be pushed, which is not worth a hint.
static bool guardsLaunch(const Instruction &Branch) {
  const auto *Test = dyn_cast<ICmpInst>(Branch.getOperand(0));
  const auto *Push = Test ? dyn_cast<CallBase>(Test->getOperand(0)) : nullptr;
  return Push && Push->getCalledOperand()->getName() == "__cudaPushCallConfiguration";
}

Future Deaths::walk(const Stretch &S, bool PlacesHints) {
  Walked = &S;
  Future Then(P.Found.Buffers.size());
  Then.GoesOn = S.Returns;
  for (const Edge &Way : S.Edges) {
    Future There = along(S, Way);
    Then.Uses |= There.Uses;
    Then.Waste |= There.Waste;
    Then.GoesOn |= There.GoesOn;
  }
  if (PlacesHints && S.Edges.size() > 1 && !guardsLaunch(*S.Edges.front().Branch))
    for (const Edge &Way : S.Edges)
      hint({S.Start.In, Way.Branch}, Way.Successor, Then, along(S, Way), std::nullopt);
  for (const Event &E : reverse(S.Events)) {
    for (unsigned Gone : E.UsesFreed)
      Then.Waste.reset(Gone);
    std::optional<Future> After = PlacesHints ? std::optional(Then) : std::nullopt;
    stepBack(E, Then);
    // A call that is followed has an event only if it copies an argument.
    bool IsFollowed = isa<CallBase>(E.At) && &E == &S.Events.back() && S.Edges.size() == 1 &&
                      S.Edges.front().To->Start.In->Call == E.At;
    if (After && !IsFollowed && !isa<ReturnInst>(E.At) &&
        (!E.At->isTerminator() || isa<InvokeInst>(E.At)))
      hint({S.Start.In, E.At}, 0, Then, *After, E.Allocates);
  }
  return Then;
}

void Deaths::findExisting() {
  Existing.assign(AtStart.size(), BitVector(P.Found.Buffers.size()));
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Stretch *S : P.Found.Order) {
      BitVector &Here = Existing[S->Index];
      auto FlowTo = [&](const Stretch *Target) {
        if (Target && Here.test(Existing[Target->Index])) {
          Existing[Target->Index] |= Here;
          Changed = true;
        }
      };
      for (const Event &E : S->Events) {
        if (E.Allocates)
          Here.set(*E.Allocates);
        FlowTo(E.Handler);
      }
      for (const Edge &Way : S->Edges)
        FlowTo(Way.To);
    }
  }
}

void Deaths::findHints() {
  findExisting();
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Stretch *S : reverse(P.Found.Order)) {
      Future Then = walk(*S, /*PlacesHints=*/false);
      Changed |= !(Then == AtStart[S->Index]);
      AtStart[S->Index] = std::move(Then);
    }
  }
  for (const Stretch *S : P.Found.Order)
    walk(*S, /*PlacesHints=*/true);
}

static const Context *commonCaller(const Context *A, const Context *B) {
  for (; A; A = A->Caller)
    for (const Context *Other = B; Other; Other = Other->Caller)
      if (Other == A)
        return A;
  return B;
}

static void planAllocationsAndFrees(Plan &P) {
  auto Include = [&](unsigned Buffer, const Context *In) {
    P.Verdicts[Buffer].Owner = commonCaller(P.Verdicts[Buffer].Owner, In);
  };
  for (const Stretch *S : P.Found.Order) {
    for (const Event &E : S->Events) {
      auto Planned = [&]() -> Action & {
        Action &A = P.Actions[S->Start.In][E.At];
        A.Callee = E.Callee;
        return A;
      };
      if (E.Allocates) {
        Planned().Allocates = E.Allocates;
        Include(*E.Allocates, S->Start.In);
        if (const std::optional<Refusal> &Why = P.Found.Buffers[*E.Allocates].Refused)
          Include(*E.Allocates, Why->Where.In);
      }
      for (unsigned Freed : E.MayFree) {
        if (P.Verdicts[Freed].Ticket)
          Planned().MayFree.push_back(Freed);
        Include(Freed, S->Start.In);
      }
      for (unsigned Bit : E.Uses)
        Include(Bit / 2, S->Start.In);
    }
  }
}

/// A release waits only for the streams that used its buffer, so the runtime must know those.
static void planStreams(Plan &P) {
  flowForward(P.Found, [&](const Stretch &S, const Event &E, bool IsUnsettled) {
    auto Uses = [&](auto IsMeant) {
      return any_of(E.Uses, [&](unsigned Bit) { return IsMeant(Bit / 2); });
    };
    bool UsesOwn = Uses([&](unsigned Buffer) { return P.Verdicts[Buffer].Ticket.has_value(); });
    bool UsesBorrowed =
        Uses([&](unsigned Buffer) { return isOnlyBorrowed(P.Found.Buffers[Buffer]); });
    bool IsWatched = E.Queues && (UsesOwn || UsesBorrowed);
    if (IsWatched || (E.Queues && IsUnsettled)) {
      Action &A = P.Actions[S.Start.In][E.At];
      A.Callee = E.Callee;
      A.Work = IsWatched ? !UsesOwn * WT_WORK_IF_LENT : WT_WORK_OTHER;
    }
    if (E.Lends && UsesOwn)
      P.Actions[S.Start.In][E.At].Lends = true;
    if (E.LosesStreams && IsUnsettled)
      P.Actions[S.Start.In][E.At].Settles = true;
    return IsWatched || (IsUnsettled && !E.LosesStreams);
  });
}

void planHints(Plan &P) {
  P.Verdicts.resize(P.Found.Buffers.size());
  refuseCaptured(P.Found);
  refuseHandedOver(P.Found);
  Deaths(P).findHints();
  for (Verdict &Each : P.Verdicts)
    if (!Each.Hints.empty())
      Each.Ticket = P.Tickets++;
  planAllocationsAndFrees(P);
  planStreams(P);
}

} // namespace warptally::early
