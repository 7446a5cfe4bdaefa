//===- Calls.cpp - What calls do with pointers ----------------------------===//

#include "early/proof/Interpreter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace warptally::early {

static uint32_t countOf(const Value *Bytes) {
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
  // Device code cannot come by a followed pointer in any other way.
  if (IsDevice && none_of(Call.args(), [&](Value *V) { return Mem.Sets.isFollowed(valueOf(V)); }))
    return false;
  return canInterpret(Callee);
}

void Interpreter::executeUnknown(CallBase &Call, Function *Callee) {
  if (Call.hasFnAttr(Attribute::ReturnsTwice))
    Steps = Given.Budget + 1; // It may be come back to from anywhere.
  escapeOperands(Escape::Call);
  if (IsDevice)
    return;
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
  } else if (Call.isAssumeLikeIntrinsic() && !carriesPointers(*Call.getType())) {
    return;
  } else {
    for (Use &Arg : Call.args()) {
      if (Arg->getType()->isPointerTy() && Call.doesNotCapture(Arg.getOperandNo()))
        passData(valueOf(Arg), ToTheEnd, /*IsRead=*/true, /*IsWritten=*/true, Escape::Integer);
      else
        escape(valueOf(Arg), Escape::Call);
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

void Interpreter::passArguments(CallBase &Call, const KnownCall &Known, uint32_t Bytes) {
  bool Queues = Known.Is == KnownCall::Work || Known.Is == KnownCall::BlockingWork;
  Escape Way = Queues ? Escape::Copy : Escape::Integer;
  for (Use &Arg : Call.args()) {
    SetId Set = valueOf(Arg);
    char Role = Known.roleOf(Arg.getOperandNo());
    if (Role == 'i' || Role == 'k' || Role == 'a')
      continue;
    if (StringRef("-nsb").contains(Role)) {
      escape(Set, Escape::Call);
      continue;
    }
    // Nothing but the device's own work may take a buffer; printf would spell out its address.
    for (Place P : Mem.Sets[Set]) {
      if (!Queues && Mem.Objects[P.Object].isBuffer())
        refuse(P.Object, Escape::Call);
      if (Role == 'R' && Mem.Objects[P.Object].hasCells())
        escape(Mem.Sets.of(P), Way);
    }
    if (Role == 'h') {
      store(Set, PointerBytes, Elsewhere, /*IsCertain=*/false);
    } else if (Role == 't' || Role == 'c') {
      for (Place P : Mem.Sets[Set]) // Such data is not an open global's pointer.
        if (P.Object >= FirstObject)
          passData(Mem.Sets.of(P), extentOf(Arg), true, Role == 't', Way);
    } else {
      passData(Set, Bytes, Role != 'w', Role == 'w', Way);
    }
  }
}

void Interpreter::allocate(CallBase &Call) {
  auto [Entry, IsNew] = ObjectAt.try_emplace({Here.In, &Call});
  if (IsNew)
    Entry->second = bufferFor(Call);
  ObjectId Newest = Entry->second;
  Mem.redirect(Now, Newest, Newest + 1);
  event().Allocates = Mem.Objects[Newest].Buffer;
  // A call that fails stores null.
  store(valueOf(Call.getArgOperand(0)), PointerBytes, Mem.Sets.of({Newest}));
}

void Interpreter::passToKernel(SetId Storage, const ParameterFacts &Facts) {
  // Bytes that are no pointer to the kernel may still hold one.
  uint32_t Done = 0;
  auto At = [&](uint32_t Offset) {
    return Mem.Sets.map(Storage, [&](Place P) { return P.shifted(Offset); });
  };
  auto PassNumbersUpTo = [&](uint32_t End) {
    if (End > Done)
      escape(load(At(Done), End - Done), Escape::Integer);
  };
  for (auto [Offset, Treatment] : Facts.Pointers) {
    PassNumbersUpTo(Offset);
    Done = Offset + PointerBytes;
    if (Treatment == Handling::Ignored)
      continue;
    SetId Set = load(At(Offset), PointerBytes);
    use(Set);
    for (Place P : Mem.Sets[Set])
      if (Treatment == Handling::Kept || !Mem.Objects[P.Object].isBuffer())
        escape(Mem.Sets.of(P), Escape::Kernel);
  }
  PassNumbersUpTo(Facts.Bytes);
}

void Interpreter::launch(CallBase &Call, const KnownCall &Known) {
  SetId Arguments = valueOf(Known.find(Call, 'a'));
  for (Place P : Mem.Sets[valueOf(Known.find(Call, 'k'))]) {
    const auto *Stub = dyn_cast_or_null<Function>(Mem.Objects[P.Object].Origin);
    const KernelFacts::Kernel *Facts = Stub ? Given.Kernels->of(*Stub) : nullptr;
    Culprit = Facts ? Facts->Symbol : StringRef();
    if (!Facts || !Facts->IsKnown) {
      escape(Arguments, Escape::UnknownKernel);
      continue;
    }
    for (auto [Index, Parameter] : enumerate(Facts->Parameters)) {
      auto Offset = static_cast<int64_t>(Index * PointerBytes);
      SetId Entry = Mem.Sets.map(Arguments, [&](Place Array) { return Array.shifted(Offset); });
      passToKernel(load(Entry, PointerBytes), Parameter);
    }
  }
}

void Interpreter::executeKnown(CallBase &Call, const KnownCall &Known) {
  uint32_t Bytes = countOf(Known.find(Call, 'n'));
  SetId Returned = Elsewhere; // Or a pointer into an argument, as from strchr.
  for (Value *Arg : Call.args())
    if (Arg->getType()->isPointerTy() && !Known.IsCuda && Call.getType()->isPointerTy())
      Returned =
          Mem.Sets.unite(Returned, Mem.Sets.map(valueOf(Arg), [](Place P) { return P.spread(1); }));
  switch (Known.Is) {
  case KnownCall::Copy:
    copy(valueOf(Call.getArgOperand(0)), valueOf(Call.getArgOperand(1)), Bytes);
    break;
  case KnownCall::Fill:
    store(valueOf(Call.getArgOperand(0)), Bytes, Nowhere);
    break;
  case KnownCall::New:
    Returned = Mem.Sets.of({objectFor(Here.In, Call, Object::Many)});
    break;
  case KnownCall::Exit:
    outlive(Nowhere);
    break;
  case KnownCall::Allocation:
    allocate(Call);
    break;
  case KnownCall::Free:
    event().MayFree = release(Now, valueOf(Call.getArgOperand(0)));
    break;
  case KnownCall::Launch:
    launch(Call, Known);
    [[fallthrough]];
  default:
    passArguments(Call, Known, Bytes);
  }
  if (carriesPointers(*Call.getType()))
    define(Returned);
  if (Known.Is < KnownCall::Allocation)
    return;
  Event &E = event();
  E.Queues = Known.Is >= KnownCall::Launch && Known.Is <= KnownCall::BlockingWork;
  E.TakesTime = Known.Is <= KnownCall::Wait && Known.Is != KnownCall::Free;
  E.LosesStreams = Known.Is >= KnownCall::StreamChange;
  E.BeginsCapture = Known.Is == KnownCall::BeginCapture;
  E.EndsCapture = Known.Is == KnownCall::EndCapture;
}

/// Returns whether the stretch goes on.
bool Interpreter::executeCall(CallBase &Call) {
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
      Intrinsic && !Call.hasFnAttr(Attribute::ReturnsTwice)) {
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
