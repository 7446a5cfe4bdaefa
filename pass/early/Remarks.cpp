//===- Remarks.cpp - Says what was proved, and why a buffer was refused ---===//

#include "early/Remarks.h"
#include "host/HostPass.h"
#include "support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace warptally::early {

static constexpr const char *RemarkGroup = "warptally";
static constexpr size_t MostHintsNamed = 4;

/// The call in \p Owner that leads to \p Where; else that point itself.
static Point within(const Context *Owner, Point Where) {
  for (Point Outer = Where; Outer.In; Outer = {Outer.In->Caller, Outer.In->Call})
    if (Outer.In == Owner)
      return Outer;
  return Where;
}

/// The innermost point of the chain of calls that is in the user's code; else the outermost.
Point Remarks::usersPoint(Point Where) {
  while (Where.In->Caller &&
         (isLaunchStub(*Where.In->F) || !Files.locate(Where.At->getDebugLoc()).userFrame()))
    Where = {Where.In->Caller, Where.In->Call};
  return Where;
}

std::string Remarks::lineOf(Point Where) {
  Where = usersPoint(Where);
  Location Loc = Files.locate(Where.At->getDebugLoc());
  if (Loc.Frames.empty())
    return "a line of " + functionNameOf(Where.In->F->getName());
  return validUTF8(Loc.Frames.front().File->Name) + ":" + std::to_string(Loc.Frames.front().Line);
}

std::string Remarks::reasonFor(const Refusal &Why) {
  std::string Name = Why.Culprit.empty() ? "" : functionNameOf(Why.Culprit);
  if (size_t At = Name.find(StubPrefix); At != std::string::npos)
    Name.erase(At, StubPrefix.size());
  std::string Line = lineOf(Why.Where);
  switch (Why.Way) {
  case Escape::Kernel:
    return "kernel " + Name + " may keep its address, at " + Line;
  case Escape::UnknownKernel:
    return "it is given to " + (Name.empty() ? "a kernel" : "kernel " + Name + ",") +
           " whose code the compiler cannot follow, at " + Line;
  case Escape::Copy:
    return "its address is copied by " + Name + ", at " + Line;
  case Escape::Call:
    return "it is handed to " + (Name.empty() ? "code" : Name + ",") +
           " which the compiler cannot follow, at " + Line;
  case Escape::Integer:
    return "its address is used as a number or as bytes, at " + Line;
  case Escape::Global:
    return "it is in a global variable that " + (Name.empty() ? "other code" : Name) +
           " may read, at " + Line;
  case Escape::Capture:
    return "a graph may capture its use at " + Line;
  case Escape::Store:
    return "its address is stored where other code can reach it, at " + Line;
  default:
    return "other code can still reach it after " + Line;
  }
}

void Remarks::describe(Plan &P) {
  for (auto [Each, Judged] : zip(P.Found.Buffers, P.Verdicts)) {
    if (!Judged.Ticket) {
      const std::optional<Refusal> &Why = Each.Refused ? Each.Refused : Each.Outlived;
      Judged.Text = "not freed early: " +
                    (Why ? reasonFor(*Why) : "nothing that takes time follows its last use");
      continue;
    }
    SmallVector<std::string> Lines;
    for (Point Where : Judged.Hints) {
      bool IsBranch = Where.At->isTerminator() && !isa<InvokeInst>(Where.At);
      std::string Line = lineOf(Where);
      std::string Outer = lineOf(within(Judged.Owner, Where));
      Line = (IsBranch ? "the branch at " : "") + Line +
             (Outer == Line ? "" : " (from " + Outer + ")");
      if (!is_contained(Lines, Line))
        Lines.push_back(Line);
    }
    size_t Others = Lines.size() - std::min(Lines.size(), MostHintsNamed);
    Judged.Text = "freed early after " + join(drop_end(Lines, Others), " or ") +
                  (Others ? " or " + std::to_string(Others) + " more" : "");
  }
}

void Remarks::emit(Instruction &At, bool IsProved, const std::string &Text) {
  if (!Said.emplace(At.getDebugLoc().get(), Text).second)
    return;
  if (IsProved)
    At.getContext().diagnose(OptimizationRemark(RemarkGroup, "EarlyFree", &At) << Text);
  else
    At.getContext().diagnose(OptimizationRemarkMissed(RemarkGroup, "EarlyFree", &At) << Text);
}

void Remarks::emit(const Plan &P) {
  for (auto [Each, Judged] : zip(P.Found.Buffers, P.Verdicts)) {
    if (!Judged.Owner)
      continue; // It is never allocated.
    // Where a wrapper allocates, its caller's line tells the buffers apart.
    emit(*usersPoint(within(Judged.Owner, Each.Origin)).At, Judged.Ticket.has_value(),
         "buffer " + Judged.Text);
  }
}

void Remarks::emitTooLarge(Function &Root) {
  Root.getContext().diagnose(
      OptimizationRemarkMissed(RemarkGroup, "EarlyFree", &Root)
      << "no buffer of " + functionNameOf(Root.getName()) +
             " is freed early: with its callees it is too large to follow, or it uses setjmp");
}

} // namespace warptally::early
