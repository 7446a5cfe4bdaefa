//===- Remarks.cpp - Says what was proved, and why a buffer was refused ---===//

#include "early/Remarks.h"
#include "host/HostPass.h"
#include "support/Names.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace warptally::early {

static constexpr const char *RemarkGroup = "warptally";
static constexpr size_t MostListed = 4;
static constexpr size_t LongestName = 60;

static std::string shortNameOf(StringRef Symbol) {
  std::string Name = functionNameOf(Symbol);
  if (size_t At = Name.find(StubPrefix); At != std::string::npos)
    Name.erase(At, StubPrefix.size());
  size_t Arguments = Name.find('<');
  return Name.size() > LongestName && Arguments != std::string::npos
             ? Name.substr(0, Arguments) + "<...>"
             : Name;
}

/// The first few of \p Words, each once.
static std::string listed(ArrayRef<std::string> Words, StringRef Joint) {
  SetVector<StringRef> Distinct(Words.begin(), Words.end());
  size_t Others = Distinct.size() - std::min(Distinct.size(), MostListed);
  return join(drop_end(Distinct, Others), Joint) +
         (Others ? (Joint + Twine(Others) + " more").str() : "");
}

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
    return "a line of " + shortNameOf(Where.In->F->getName());
  return validUTF8(Loc.Frames.front().File->Name) + ":" + std::to_string(Loc.Frames.front().Line);
}

/// The line, and that of the call in \p Owner that leads there.
std::string Remarks::lineOf(Point Where, const Context *Owner) {
  std::string Line = lineOf(Where);
  std::string Outer = lineOf(within(Owner, Where));
  return Outer == Line ? Line : Line + " (from " + Outer + ")";
}

std::string Remarks::placeOfHint(Point Where, const Context *Owner) {
  if (!Where.At->isTerminator() || isa<InvokeInst>(Where.At) || usersPoint(Where).At != Where.At)
    return lineOf(Where, Owner);
  auto [Entry, IsNew] = LoopsOf.try_emplace(Where.In->F);
  LoopInfo &Loops = Entry->second;
  if (IsNew)
    Loops.analyze(DominatorTree(*Where.In->F));
  const Loop *Around = Loops.getLoopFor(Where.At->getParent());
  bool EndsLoop =
      Around && Around->isLoopExiting(Where.At->getParent()) &&
      (Around->getHeader() == Where.At->getParent() || Around->isLoopLatch(Where.At->getParent()));
  return (EndsLoop ? "the loop at " : "the branch at ") + lineOf(Where, Owner);
}

std::string Remarks::reasonFor(const Refusal &Why, const Context *Owner) {
  std::string Name = Why.Culprit.empty() ? "" : shortNameOf(Why.Culprit);
  std::string Line = lineOf(Why.Where, Owner);
  switch (Why.Way) {
  case Escape::Kernel:
    return "kernel " + Name + " may keep its address, at " + Line;
  case Escape::UnknownKernel:
    return "it is given to " + (Name.empty() ? "a kernel" : "kernel " + Name + ",") +
           " whose code the compiler cannot follow, at " + Line;
  case Escape::Copy:
    return "memory that holds its address is copied by " + Name + ", at " + Line;
  case Escape::Call:
    return "it, or what holds it, is handed to " + (Name.empty() ? "code" : Name + ",") +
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
    if (Each.Borrowed)
      continue;
    if (!Judged.Ticket) {
      const std::optional<Refusal> &Why = Each.Refused ? Each.Refused : Each.Outlived;
      Judged.Text = Why ? "not freed early: " + reasonFor(*Why, Judged.Owner)
                        : "needs no early free: nothing that takes time follows its last use";
      continue;
    }
    SmallVector<std::string> Places;
    for (Point Where : Judged.Hints)
      Places.push_back(placeOfHint(Where, Judged.Owner));
    Judged.Text = "freed early after " + listed(Places, " or ");
    SmallVector<std::string> Borrowers;
    for (const Loan &Needed : Each.Loans)
      Borrowers.push_back(shortNameOf(Needed.To->getName()));
    if (Borrowers.empty())
      continue;
    Judged.Text += ", given that another file built with --early-free only borrows it in " +
                   listed(Borrowers, " and ");
    Judged.TextIfKept = "not freed early: it is handed to " + listed(Borrowers, " and ") +
                        ", which may keep it or was built without --early-free";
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
    if (!Judged.Owner || Each.Borrowed)
      continue; // It is not allocated here.
    // Where a wrapper allocates, its caller's line tells the buffers apart.
    Point Where = usersPoint(within(Judged.Owner, Each.Origin));
    std::string Inner = lineOf(Each.Origin);
    if (isUsers(*Where.In->F))
      emit(*Where.At, Judged.Ticket.has_value(),
           "buffer " + (Inner == lineOf(Where) ? "" : "from " + Inner + " ") + Judged.Text);
  }
}

bool Remarks::isUsers(const Function &F) {
  const DISubprogram *Lines = F.getSubprogram();
  return !Lines || !Lines->getFile() || Files.get(*Lines->getFile()).IsUsers;
}

void Remarks::emitTooLarge(Function &Root) {
  Root.getContext().diagnose(
      OptimizationRemarkMissed(RemarkGroup, "EarlyFree", &Root)
      << "no buffer of " + shortNameOf(Root.getName()) +
             " is freed early: with its callees it is too large to follow, or it uses setjmp");
}

} // namespace warptally::early
