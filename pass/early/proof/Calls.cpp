//===- Calls.cpp - What calls do with pointers ----------------------------===//

#include "early/proof/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace warptally::early {

uint32_t countOf(const Value *Bytes) {
  const auto *Fixed = dyn_cast_or_null<ConstantInt>(Bytes);
  return Fixed ? Fixed->getLimitedValue(ToTheEnd) : ToTheEnd;
}

Function *Interpreter::calleeOf(CallBase &Call) {
  if (Function *Direct = Call.getCalledFunction())
    return Direct;
  ArrayRef<Place> Targets = Mem.Sets[valueOf(Call.getCalledOperand())];
  if (Targets.size() != 1 || !Targets.front().isExact())
    return nullptr;
  auto *Only = dyn_cast_or_null<Function>(Mem.Objects[Targets.front().Object].Origin);
  return Only && Only->getFunctionType() == Call.getFunctionType() ? Only : nullptr;
}

bool Interpreter::shouldFollow(CallBase &Call, Function &Callee) {
  if (Callee.isInterposable() || Callee.isVarArg() || Call.hasOperandBundles() ||
      (Given.Followed && !Given.Followed->contains(&Callee)))
    return false;
  for (const Context *Outer = Here.In; Outer; Outer = Outer->Caller)
    if (Outer->F == &Callee)
      return false;
  // Device code can come by a followed pointer only through its arguments.
  if (IsDevice && all_of(Call.args(), [&](Value *V) { return valueOf(V) < Anywhere; }))
    return false;
  return canInterpret(Callee);
}

/// Whether a device function may get a pointer from anywhere but its arguments. Those in \p
/// Examined are passed over.
static bool mayFollowPointers(Function &F, SmallPtrSetImpl<const Function *> &Examined) {
  if (!Examined.insert(&F).second)
    return false;
  if (F.isIntrinsic() || F.isDeclaration())
    return !F.isIntrinsic() && F.getName() != "vprintf" && F.getName() != "__nvvm_reflect";
  auto IsFromOutside = [](const Value *From) {
    return !isa<AllocaInst>(getUnderlyingObject(From));
  };
  return any_of(instructions(F), [&](Instruction &I) {
    if (const auto *Transfer = dyn_cast<MemTransferInst>(&I))
      return IsFromOutside(Transfer->getRawSource());
    if (auto *Call = dyn_cast<CallBase>(&I)) {
      if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
        return Assembly->getAsmString().contains('[');
      return !Call->getCalledFunction() || mayFollowPointers(*Call->getCalledFunction(), Examined);
    }
    return isa<IntToPtrInst>(I) ||
           (isa<LoadInst>(I) && carriesPointers(*I.getType()) && IsFromOutside(I.getOperand(0)));
  });
}

void Interpreter::executeUnknown(CallBase &Call, Function *Callee) {
  if (IsDevice) {
    escapeOperands(Escape::Call);
    Result.FollowsPointers |= !Callee || mayFollowPointers(*Callee, Examined);
    return;
  }
  lendOrEscape(Call, Callee);
  if (Callee && !Callee->isDeclaration()) {
    Current->Unfollowed.push_back(Callee);
    for (GlobalVariable *G :
         IsMain ? Given.Variables->namedBy(*Callee) : ArrayRef<GlobalVariable *>())
      escape(valueOf(G), Escape::Global);
  }
  runOtherCode();
  event().TakesTime = true;
}

void Interpreter::executeIntrinsic(IntrinsicInst &Call) {
  if (auto *Transfer = dyn_cast<MemTransferInst>(&Call)) {
    copy(valueOf(Transfer->getRawDest()), valueOf(Transfer->getRawSource()),
         countOf(Transfer->getLength()));
  } else if (auto *Fill = dyn_cast<MemSetInst>(&Call)) {
    store(valueOf(Fill->getRawDest()), countOf(Fill->getLength()), Nowhere);
  } else if (Call.isLifetimeStartOrEnd()) {
    for (Place P : Mem.Sets[valueOf(Call.getArgOperand(Call.arg_size() - 1))])
      if (Mem.Objects[P.Object].Is == Object::Local)
        Memory::renew(Now, P.Object);
  } else if (Call.getIntrinsicID() == Intrinsic::threadlocal_address) {
    define(valueOf(Call.getArgOperand(0)));
  } else if (Call.getIntrinsicID() == Intrinsic::fake_use ||
             (Call.isAssumeLikeIntrinsic() && !carriesPointers(*Call.getType()))) {
    return;
  } else {
    for (Use &Arg : Call.args()) {
      if (Arg->getType()->isPointerTy() && Call.doesNotCapture(Arg.getOperandNo()))
        passData(valueOf(Arg), ToTheEnd, /*IsRead=*/true, /*IsWritten=*/true, Escape::Integer);
      else
        escape(valueOf(Arg), Escape::Call);
      Result.FollowsPointers |= is_contained(Mem.Sets[valueOf(Arg)], Place{Anywhere});
    }
    if (carriesPointers(*Call.getType()))
      define(Anywhere);
  }
}

/// Whether PTX uses operand \p Number for nothing but an address, as in [%1] or [%1+16].
static bool isOnlyAddress(StringRef Text, unsigned Number) {
  for (size_t At = Text.find('$'); At != StringRef::npos; At = Text.find('$', At + 1)) {
    StringRef Rest = Text.substr(At + 1);
    Rest.consume_front("{");
    unsigned Named = 0;
    if (!Rest.consumeInteger(10, Named) && Named == Number &&
        !Text.take_front(At).rtrim().ends_with("["))
      return false;
  }
  return true;
}

void Interpreter::executeAssembly(CallBase &Call) {
  auto *Assembly = cast<InlineAsm>(Call.getCalledOperand());
  InlineAsm::ConstraintInfoVector Constraints = Assembly->ParseConstraints();
  if (!IsDevice || any_of(Constraints, [](const auto &Each) { return Each.isIndirect; })) {
    executeUnknown(Call, nullptr);
    return;
  }
  const Use *Arg = Call.arg_begin();
  for (auto [Number, Constraint] : enumerate(Constraints)) {
    if (!Constraint.hasArg())
      continue;
    Result.FollowsPointers |=
        (*Arg)->getType()->isIntegerTy(64) && Assembly->getAsmString().contains('[');
    SetId Set = valueOf(*Arg++);
    bool IsOwn = !Constraint.Codes.empty() && !isDigit(Constraint.Codes.front().front());
    if (IsOwn && isOnlyAddress(Assembly->getAsmString(), Number))
      passData(Set, ToTheEnd, /*IsRead=*/true, /*IsWritten=*/true, Escape::Integer);
    else
      escape(Set, Escape::Call);
  }
  if (carriesPointers(*Call.getType()))
    define(Anywhere);
}

/// Bytes are taken for data, so pointers among them escape.
void Interpreter::passData(SetId Pointer, uint32_t Size, bool IsRead, bool IsWritten, Escape Way) {
  if (IsRead)
    escape(load(Pointer, Size), Way);
  if (IsWritten)
    store(Pointer, Size, Anywhere, /*IsCertain=*/false);
}

/// Returns whether the stretch goes on.
bool Interpreter::executeCall(CallBase &Call) {
  if (Call.hasFnAttr(Attribute::ReturnsTwice) || Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
    Steps = Given.Budget + 1; // It may be come back to from anywhere.
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call)) {
    executeIntrinsic(*Intrinsic);
    return true;
  }
  if (Call.isInlineAsm()) {
    executeAssembly(Call);
    return true;
  }
  Function *Callee = calleeOf(Call);
  Culprit = Callee ? Callee->getName() : "";
  std::optional<KnownCall> Known = Callee && !IsDevice ? knownCall(Call, *Callee) : std::nullopt;
  if (Known) {
    executeKnown(Call, *Known);
    if (Known->IsCuda)
      event().Callee = Callee;
  } else if (Callee && shouldFollow(Call, *Callee)) {
    enter(Call, *Callee);
    return false;
  } else {
    executeUnknown(Call, Callee);
  }
  // Of the C library's functions, only the cancellation of a thread unwinds.
  if (!IsDevice && !Call.doesNotThrow() && !(Known && Known->IsCuda))
    unwind(/*MayLeaveRoot=*/!Known || Callee->getName().starts_with("_Z"));
  return !Call.doesNotReturn();
}

} // namespace warptally::early
