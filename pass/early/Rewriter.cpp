//===- Rewriter.cpp - Gives callees a copy for the actions of their context ===//

#include "early/Rewriter.h"
#include "device/calls/Cloning.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <map>

using namespace llvm;

namespace warptally::early {

namespace {

class Rewriter {
public:
  Rewriter(const Plan &P, RuntimeCalls &Calls) : P(P), Calls(Calls) {}
  void copyCallees();
  void rewriteRoot();

private:
  using Lookup = function_ref<Instruction *(Instruction *)>;
  [[nodiscard]] std::optional<std::vector<uintptr_t>> fingerprintOf(const Context &In) const;
  Function *copyFor(const Context &In);
  void rewrite(const Context &In, Value *Tickets, Lookup Counterpart);

  const Plan &P;
  RuntimeCalls &Calls;
  /// The calls of each context that go to a copy.
  DenseMap<const Context *, MapVector<CallBase *, Function *>> Redirected;
  /// Contexts with the same actions share a copy, as most launches of a kernel do.
  std::map<std::vector<uintptr_t>, Function *> Copies;
};

} // namespace

/// Takes back the promises that calls to the runtime break.
template <typename T> static void allowRuntimeCalls(T &Target) {
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoSync, Attribute::NoFree})
    Target.removeFnAttr(Kind);
}

static void redirectCall(CallBase &Call, Function &Copy, Value *Tickets) {
  SmallVector<Value *> Args(Call.args());
  Args.push_back(Tickets);
  IRBuilder<> B(&Call);
  CallBase *New = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    New = B.CreateInvoke(&Copy, Invoke->getNormalDest(), Invoke->getUnwindDest(), Args);
  else
    New = B.CreateCall(&Copy, Args);
  New->setAttributes(Call.getAttributes());
  New->setCallingConv(Call.getCallingConv());
  allowRuntimeCalls(*New);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

/// Equal for two contexts whose copies would be; nothing for one that needs a copy of its own.
std::optional<std::vector<uintptr_t>> Rewriter::fingerprintOf(const Context &In) const {
  std::vector<uintptr_t> Words;
  auto Add = [&](const void *Pointer) { Words.push_back(reinterpret_cast<uintptr_t>(Pointer)); };
  Add(In.F);
  for (const auto &[At, Planned] : P.Actions.lookup(&In)) {
    if (Planned.Allocates || !Planned.MayFree.empty() || !Planned.Hints.empty())
      return std::nullopt;
    Add(At);
    Add(Planned.Callee);
    Words.push_back(Planned.Work.value_or(UINT32_MAX));
    Words.push_back(Planned.Settles);
    Words.push_back(Planned.Lends);
  }
  for (auto [Call, Copy] : Redirected.lookup(&In)) {
    Add(Call);
    Add(Copy);
  }
  return Words;
}

void Rewriter::rewrite(const Context &In, Value *Tickets, Lookup Counterpart) {
  for (const auto &[At, Planned] : P.Actions.lookup(&In))
    Calls.emit(*Counterpart(At), Planned, P, Tickets);
  for (auto [Call, Copy] : Redirected.lookup(&In))
    redirectCall(*cast<CallBase>(Counterpart(Call)), *Copy, Tickets);
}

Function *Rewriter::copyFor(const Context &In) {
  Function &F = *In.F;
  Function *Copy =
      Function::Create(withParameters(*F.getFunctionType(), PointerType::getUnqual(F.getContext())),
                       GlobalValue::ExternalLinkage, F.getName() + ".early", F.getParent());
  ValueToValueMapTy Map;
  for (Argument &Arg : F.args())
    Map[&Arg] = Copy->getArg(Arg.getArgNo());
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::LocalChangesOnly, Returns);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  allowRuntimeCalls(*Copy);
  rewrite(In, Copy->getArg(F.arg_size()),
          [&](Instruction *At) { return cast<Instruction>(Map[At]); });
  return Copy;
}

void Rewriter::copyCallees() {
  // A callee's context is made after its caller's.
  for (const Context &In : reverse(drop_begin(P.Found.Contexts))) {
    if (!P.Actions.contains(&In) && !Redirected.contains(&In))
      continue;
    Function *Own = nullptr;
    std::optional<std::vector<uintptr_t>> Fingerprint = fingerprintOf(In);
    Function *&Copy = Fingerprint ? Copies[*Fingerprint] : Own;
    if (!Copy)
      Copy = copyFor(In);
    Redirected[In.Caller][In.Call] = Copy;
  }
}

void Rewriter::rewriteRoot() {
  const Context &Root = P.Found.Contexts.front();
  IRBuilder<> B(&*Root.F->getEntryBlock().begin());
  Value *Tickets = ConstantPointerNull::get(B.getPtrTy());
  if (P.Tickets) {
    Tickets = B.CreateAlloca(ArrayType::get(B.getInt64Ty(), P.Tickets), nullptr, "tickets");
    B.SetInsertPointPastAllocas(Root.F);
    B.CreateMemSet(Tickets, B.getInt8(0), P.Tickets * sizeof(uint64_t), Align(alignof(uint64_t)));
  }
  rewrite(Root, Tickets, [](Instruction *At) { return At; });
  for (const Buffer &Each : make_filter_range(P.Found.Buffers, isOnlyBorrowed))
    Calls.declareBorrowed(Each);
}

void carryOut(ArrayRef<const Plan *> Plans, RuntimeCalls &Calls) {
  std::deque<Rewriter> Rewriters;
  // One plan's root may be another's callee, so all copies are made first.
  for (const Plan *P : Plans)
    Rewriters.emplace_back(*P, Calls).copyCallees();
  for (Rewriter &Each : Rewriters)
    Each.rewriteRoot();
}

} // namespace warptally::early
