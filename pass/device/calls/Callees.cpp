//===- Callees.cpp - Follows a twin's calls -------------------------------===//

#include "device/calls/Callees.h"
#include "device/calls/Cloning.h"
#include "device/calls/Dispatcher.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include <map>

using namespace llvm;
using namespace warptally;

/// An indirect call's targets are guesses, and each takes time to compile.
/// So a twin may gain only this many instructions for them, and a call tries only so many.
static constexpr size_t GuessBudget = 4000, MaxTargets = 64;
/// A comparison, a select, a call and a return.
static constexpr size_t InstructionsToDispatch = 4;
static constexpr StringLiteral OpenStackMark = "warptally-open-stack";

namespace {

class Follower {
public:
  Follower(Twin &T, const CallTargets &Targets, Sources &Files)
      : T(T), Targets(Targets), Files(Files),
        Extra({Type::getInt64Ty(T.kernel().getContext()),
               PointerType::get(T.kernel().getContext(), NVPTXAS::ADDRESS_SPACE_LOCAL)}) {}
  void run();

private:
  void follow(CallInst &Call, const Clone &Caller);
  void followDirect(CallInst &Call, const Clone &Caller);
  void followIndirect(CallInst &Call, const Clone &Caller);
  bool afford(const Function &Target);
  CallInst *redirect(CallInst &Call, Function &Callee, const Clone &Caller);
  Location lineToInherit(const Function &Callee, const CallInst &Call, const Clone &Caller);

  Twin &T;
  const CallTargets &Targets;
  Sources &Files;
  /// The types of the slot and of the bits' address.
  SmallVector<Type *, 2> Extra;

  /// Library functions are cloned for each user's line that calls them, all others once.
  std::map<std::pair<Function *, std::string>, Function *> Copies;
  /// The copies that unrolling makes of an indirect call share a dispatcher.
  std::map<std::tuple<const Function *, const DILocation *, const void *, std::vector<Function *>>,
           Function *>
      Dispatchers;
  SmallPtrSet<const Function *, 16> Afforded;
  size_t Spent = 0;
};

} // namespace

CallInst *Follower::redirect(CallInst &Call, Function &Callee, const Clone &Caller) {
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args(Call.args());
  if (Call.isIndirectCall())
    Args.push_back(Call.getCalledOperand());
  Args.push_back(Caller.slot());
  Args.push_back(Caller.isKernel() ? PoisonValue::get(Extra.back()) : cast<Value>(Caller.bits()));
  CallInst *New = B.CreateCall(&Callee, Args);
  New->setAttributes(Call.getAttributes());
  New->setCallingConv(Call.getCallingConv());
  New->copyIRFlags(&Call);
  allowProbes(*New);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
  return New;
}

/// The user's line behind a call to \p Callee, if the callee has no such line of its own.
Location Follower::lineToInherit(const Function &Callee, const CallInst &Call,
                                 const Clone &Caller) {
  const DISubprogram *Info = Callee.getSubprogram();
  if (Info && Info->getFile() && Files.get(*Info->getFile()).IsUsers)
    return {};
  Location Here = Files.locateNear(Call);
  if (const Frame *User = Here.userFrame())
    return {{*User}, Here.IsApproximate};
  return Caller.CalledFrom;
}

void Follower::followDirect(CallInst &Call, const Clone &Caller) {
  Function *Callee = Call.getCalledFunction();
  Location From = lineToInherit(*Callee, Call, Caller);
  Function *&Copy = Copies[{Callee, From.key()}];
  if (Copy) {
    redirect(Call, *Copy, Caller);
    return;
  }
  Copy = cloneWithParameters(*Callee, Extra, CalleePrefix + Callee->getName());
  Copy->setLinkage(GlobalValue::InternalLinkage);
  T.Clones.push_back({Copy, Callee, redirect(Call, *Copy, Caller), From});
}

/// Pays for a guess at \p Target and for what that calls, if the budget allows.
bool Follower::afford(const Function &Target) {
  SetVector<const Function *> New;
  if (!Afforded.contains(&Target))
    New.insert(&Target);
  size_t Cost = InstructionsToDispatch;
  for (size_t Next = 0; Next < New.size() && Spent + Cost <= GuessBudget; ++Next) {
    for (const Instruction &I : instructions(*New[Next])) {
      ++Cost;
      const auto *Call = dyn_cast<CallBase>(&I);
      if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
          Callee && !Afforded.contains(Callee))
        New.insert(Callee);
    }
  }
  if (Spent + Cost > GuessBudget)
    return false;
  Spent += Cost;
  Afforded.insert_range(New);
  return true;
}

void Follower::followIndirect(CallInst &Call, const Clone &Caller) {
  SmallVector<Function *> Likely = Targets.of(Call);
  Function *&Dispatcher = Dispatchers[{Caller.F,
                                       Call.getDebugLoc(),
                                       Call.getAttributes().getRawPointer(),
                                       {Likely.begin(), Likely.end()}}];
  if (Dispatcher) {
    redirect(Call, *Dispatcher, Caller);
    return;
  }
  SmallVector<Function *> Chosen;
  for (Function *Target : Likely)
    if (Chosen.size() < MaxTargets && canClone(*Target) && afford(*Target))
      Chosen.push_back(Target);
  if (Chosen.empty())
    return;
  Dispatcher = createDispatcher(Call, Chosen, Extra, CalleePrefix + "dispatch");
  T.Clones.push_back({Dispatcher, nullptr, redirect(Call, *Dispatcher, Caller), Caller.CalledFrom});
}

void Follower::follow(CallInst &Call, const Clone &Caller) {
  const Function *Callee = Call.getCalledFunction();
  // A callee could not flush the kernel's tallies, so the kernel does that before the call.
  if (Targets.mayEndThread(Call)) {
    markAsEnding(Call);
    return;
  }
  if (Callee ? !canClone(*Callee) : !Call.isIndirectCall())
    return;
  if (T.HasOpenStack)
    Call.addFnAttr(Attribute::get(Call.getContext(), OpenStackMark));
  else if (Callee)
    followDirect(Call, Caller);
  else if (Caller.Original)
    followIndirect(Call, Caller);
}

void Follower::run() {
  for (size_t Next = 0; Next < T.Clones.size(); ++Next) {
    const Clone Caller = T.Clones[Next];
    for (Instruction &I : make_early_inc_range(instructions(*Caller.F)))
      if (auto *Call = dyn_cast<CallInst>(&I))
        follow(*Call, Caller);
  }
}

void warptally::cloneCallees(Twin &T, const CallTargets &Targets, Sources &Files) {
  Follower(T, Targets, Files).run();
}

/// The name of a function of the device's cudart, without its prefix. Empty for any other.
static StringRef nameInCudart(const Function &F) {
  StringRef Name = F.getName();
  return Name.consume_front("__cudaCDP2") || Name.consume_front("cuda") ? Name : "";
}

bool warptally::isInDeviceLibrary(const Function &F) {
  return !nameInCudart(F).empty() ||
         is_contained({"vprintf", "__assertfail", "malloc", "free"}, F.getName());
}

StringRef warptally::whyNotFollowed(const CallBase &Call) {
  if (endsThread(Call))
    return "call to a function that may end the thread";
  if (Call.hasFnAttr(OpenStackMark))
    return "call in a kernel that may recurse or uses alloca, where probes could overflow the "
           "stack";
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return "indirect call to a function of another file, or to one of too many";
  if (!Callee->isDeclaration())
    return "call to a variadic or weak function";
  if (StringRef Name = nameInCudart(*Callee);
      Name.starts_with("LaunchDevice") || Name == "GraphLaunch")
    return "launch of a child kernel";
  if (isInDeviceLibrary(*Callee))
    return "call into CUDA's device library";
  return "call to a function whose code is not in this file";
}
